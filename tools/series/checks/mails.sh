# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Treat the output of "make patches" as a maintainer would.

# files_in MAILBOX...
files_in() {
	lsdiff --no-filename --strip=1 "$@" | sort -u
}

# in_repository TREE GIT_ARG...: other copies of a tree change the ctime of its hard links.
in_repository() {
	git -C "$1" -c user.name=check -c user.email=check -c core.trustctime=false "${@:2}"
}

# start_repository TREE MAILBOX...: with just the files that the mails touch, as the tag "base"
start_repository() {
	in_repository "$1" init -q &&
		files_in "${@:2}" | in_repository "$1" update-index --add --remove --stdin &&
		in_repository "$1" commit -q -m base && in_repository "$1" tag base
}

# git_am TREE COPY MAILBOX...: make COPY of those files of TREE, and apply the mails there.
git_am() {
	files_in "${@:3}" | rsync --archive --ignore-missing-args --files-from=- "$1" "$2" &&
		start_repository "$2" "${@:3}" && in_repository "$2" am -q "${@:3}"
}

# state TREE MAILBOX...: a checksum of the files that the mails touch
state() {
	files_in "${@:2}" | (cd "$1" && xargs sha256sum 2>&1) | sha256sum
}

# checkpatch_in TREE PATCH: whoever sends a patch signs it off.
checkpatch_in() {
	GIT_DIR=/none "$1/scripts/checkpatch.pl" --root="$1" --strict --no-signoff --terse \
		--no-summary --show-types "$2"
}

# configure_compile_test TREE FOLDER: the smallest configuration with perf and the Pi's driver
configure_compile_test() {
	mkdir -p "$2"
	printf 'CONFIG_%s=y\n' COMPILE_TEST OF PERF_EVENTS KUNIT UNCORE_PMU{,_KUNIT_TEST} RPI_AXI_PMU \
		>"$2/wanted.config"
	make -s -C "$1" O="$2" KCONFIG_ALLCONFIG="$2/wanted.config" allnoconfig
}
