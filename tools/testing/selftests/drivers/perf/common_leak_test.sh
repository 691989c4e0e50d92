#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Unload the drivers, and look for memory that earlier tests made them lose.
# Needs KERNEL=debug and APPEND=kmemleak=on.
# shellcheck source=lib/tap.sh
. /tests/tap.sh

kmemleak=/sys/kernel/debug/kmemleak

nothing_leaked() {
	# kmemleak reports an object that is 5 s old, and unchanged between two scans.
	drivers none && sleep 6 && echo scan >"$kmemleak" && echo scan >"$kmemleak" &&
		equal "$(head -n 60 "$kmemleak")" ""
}

check "no memory is leaked" nothing_leaked
finish
