#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# hisi_load_test.sh accesses|skip|desktop|server: which units loading and unloading touch.
# The last three need kunpeng920 with DRIVER=none and TREE=dead-ddrc, whose dead unit
# fails the run at any access. "desktop" needs a desktop's DMI too.
. "$(dirname "$0")/../lib/checks.sh"
need_model hisi

devices=/sys/bus/event_source/devices
dead=hisi_sccl1_ddrc2

# pmus [PATTERN]: how many there are
pmus() {
	find $devices/ -name "hisi_*${1:-}*" | wc -l
}

# costs 'READS WRITES' COMMAND...
costs() {
	wanted=$1
	shift
	before=$(traffic accesses)
	"$@" && equal "$(echo "$before $(traffic accesses)" |
		awk -F '[ =]' '{ print $8 - $2, $10 - $4 }')" "$wanted"
}

load() {
	drivers none && dmesg -c >/dev/null && modprobe hisi_uncore "$@"
}

# leaves 'L3CS HHAS DDRCS' [PARAMETER]
leaves() {
	wanted=$1
	shift
	load "$@" && equal "$(pmus l3c) $(pmus hha) $(pmus ddrc)" "$wanted"
}

# logged TIMES REGEX
logged() {
	equal "$(dmesg | grep -c -E "$2")" "$1"
}

counts_burst() {
	equal "$(counts -e "$1/event=1/" -- traffic hisi unit="$1" event=1 count=1000)" 1000
}

# complained LINES REGEX: busybox tries a load that fails twice, so a repeated line counts once.
complained() {
	equal "$(dmesg | grep -o -E "$2.*" | sort -u | wc -l)" "$1"
}

refuses() {
	! load "skip=$1" 2>/dev/null && equal "$(pmus)" 0 && complained 1 "'$2' is neither"
}

case $1 in
accesses)
	all=$(pmus) l3c=$(basename "$(find $devices/ -name 'hisi_*l3c*' | sort | head -n 1)")
	drivers none
	traffic hisi-reset
	check "loading reads each VERSION, and writes nothing" costs "$all 0" drivers ours
	check "unloading leaves unused units alone" costs '0 0' drivers none
	drivers ours
	check "a unit counts at its first use" counts_burst "$l3c"
	drivers none
	check "and is left stopped and masked" equal \
		"$(traffic hisi-state unit="$l3c" | cut -d ' ' -f 1-3)" 'enabled=0 counters=0x0 unmasked=0x0'
	check "every unit can be skipped by the name of Linux's module" \
		costs '0 0' load skip=l3c,hha,ddrc,sllc,pa,cpa,uc,noc,mn,its
	check "which leaves no PMU" equal "$(pmus)" 0
	drivers ours
	;;
skip)
	expect_in_log 'hisi_uncore.skip: '
	check "a unit is skipped" leaves '24 8 0' skip=ddrc
	check "a PMU is skipped" leaves '24 8 15' skip=$dead
	check "its neighbour counts" counts_burst hisi_sccl1_ddrc1
	check "a loose list works" leaves '23 0 15' skip=HHA,,$dead,hisi_sccl3_l3c0,noc,
	check "a misspelt unit fails the load" costs '0 0' refuses l3c,ddr ddr
	check "the log lists the units" complained 1 'units l3c mn ddrc hha sllc pa h60pa cpa uc noc its$'
	check "and the PMUs" complained 48 'this machine has hisi_sccl'
	check "so does a PMU that is not there" refuses hisi_sccl2_ddrc2 hisi_sccl2_ddrc2
	;;
desktop)
	check "the DDRCs are skipped by default" leaves '24 8 0'
	check "one line says how to choose" logged 1 'skipping all DDRCs.*hisi_uncore.skip='
	check "the other units count" counts_burst hisi_sccl1_l3c0
	check "skip= replaces the default" leaves '24 8 15' skip=$dead
	check "without that line" logged 0 skipping
	check "or adds to it" leaves '0 8 0' skip=default,l3c
	# The model does not hang, but gives nonsense for VERSION.
	expect_in_log 'hisi_uncore HISI0233:02: '
	check "an empty skip= skips nothing" leaves '24 8 15' skip=
	check "so the dead unit is read" equal "$(traffic forgive)" complaints=1
	;;
server)
	check "another machine has no default" leaves '24 8 15' skip=default,$dead
	check "and no line about it" logged 0 skipping
	;;
esac
finish
