#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Unload the drivers, and look for memory that earlier tests made them lose.
# Needs KERNEL=debug and APPEND=kmemleak=on.
. "$(dirname "$0")/../lib/checks.sh"
need_model any

# MIPS frees memory early in a CPU's boot, where kmemleak must not use RCU yet.
case $BOARD in
i6500 | eyeq6h*) expect_in_log '\[ +0\.[0-9]+\] WARNING: suspicious RCU usage' ;;
esac

kmemleak=/sys/kernel/debug/kmemleak

nothing_leaked() {
	# kmemleak reports an object that is 5 s old, and unchanged between two scans.
	drivers none && sleep 6 && echo scan >"$kmemleak" && echo scan >"$kmemleak" &&
		equal "$(head -n 60 "$kmemleak")" ""
}

check "no memory is leaked" nothing_leaked
finish
