# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# How recipes build the drivers and their KUnit tests. Warnings are errors.

module_sources=(/src/Kbuild /src/arch/*/include /src/drivers /src/include
	/src/tools/packaging/compat)
# shellcheck disable=SC2034 # for the recipes
module_inputs=("${module_sources[@]}" "${BASH_SOURCE[0]}")

# make_modules KERNEL_HEADERS [MAKE_ARG]...: in the current folder
make_modules() {
	sync_files --relative --delete --exclude='.*' --exclude='*.'{o,ko,mod,mod.c,order} \
		"${module_sources[@]/\/src/\/src\/.}" .
	make -C "$1" M="$PWD" -j"$JOBS" W=1 KCFLAGS=-Werror "${@:2}" modules
}

# index_modules KERNEL ROOT NAME MODULE...: make ROOT/modules/NAME, to serve as /lib/modules.
index_modules() {
	local release folder

	release=$(cat "$1/headers/include/config/kernel.release")
	folder=$2/lib/modules/$release
	mkdir -p "$folder" "$2/modules"
	[ $# = 3 ] || cp "${@:4}" "$folder"
	touch "$folder"/modules.{order,builtin,builtin.modinfo}
	depmod -b "$2" "$release"
	mv "$2/lib/modules" "$2/modules/$3"
}
