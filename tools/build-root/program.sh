# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# How user-space programs are compiled, other than those that kselftest builds.

# compile_program COMPILER PROGRAM COMPILER_ARG...
compile_program() {
	# shellcheck disable=SC2086 # as in make, a compiler can be several words
	$1 -std=gnu23 -O2 -Wall -Wextra -Werror -D_GNU_SOURCE -o "${@:2}"
}
