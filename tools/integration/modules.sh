# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# How recipes build the drivers and their KUnit tests. Warnings are errors.

module_sources=(/src/Kbuild /src/drivers /src/tools/testing/kunit)
# shellcheck disable=SC2034 # for the recipes
module_inputs=("${module_sources[@]}" "${BASH_SOURCE[0]}")

# make_modules KERNEL_HEADERS [MAKE_ARG]...: in the current folder
make_modules() {
	sync_files --relative --delete --exclude='.*' --exclude='*.'{o,ko,mod,mod.c,order} \
		"${module_sources[@]/\/src/\/src\/.}" .
	echo 'obj-m += tools/testing/kunit/' >>Kbuild
	make -C "$1" M="$PWD" -j"$JOBS" W=1 KCFLAGS=-Werror \
		CONFIG_{UNCORE,RPI_AXI,HISI,MIPS_CM3}_PMU=m "${@:2}" modules
}
