#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# hisi_fault_test.sh firmware|counts: what perf and the log show of a bad unit, on kunpeng920.
# "firmware" needs every bad TREE variant.
. "$(dirname "$0")/../lib/checks.sh"
need_pmu hisi

# says TIMES REGEX
says() {
	expect_in_log "$2"
	check "$1 times: $2" equal "$(dmesg | grep -c -E "$2")" "$1"
}

# counts_exactly PMU COUNT
counts_exactly() {
	equal "$(counts -e "$1/event=1/" -- sh -c \
		"traffic hisi unit=$1 event=1 rate=1000000000 count=$2; sleep $(($2 / 1000000000 + 1))")" "$2"
}

# A stream of a million a second, in intervals of 1 s. The unit is reset during the second,
# and another user comes during the third.
intervals_over_a_reset() {
	traffic hisi unit="$1" event=1 rate=1000000
	traffic later ms=1500 hisi-reset unit="$1"
	(sleep 2.5; counts -e "$1/flux_rd/" sleep 1 >/tmp/newcomer) &
	perf stat -a -x ';' -o /tmp/intervals -I 1000 --interval-count 4 -e "$1/flux_rd/"
	wait
	traffic stop
	awk -F ';' '/^ *[0-9]/ { print $6 < 100 ? "marked" : sprintf("%.2f", $2 / 1e6) }' /tmp/intervals |
		xargs
}

# Debian's perf shows a refusal as a failure, and a later one as an event without a count.
never_multiplies() {
	shown=$(counts -C 0-3 -e "$1/event=1/" -- traffic hisi unit="$1" event=1 count=1000 2>/dev/null)
	case $shown in
	'' | '<not '*) ;;
	*) equal "$shown" refused ;;
	esac
}

case $1 in
firmware)
	says 1 'firmware describes another device as hisi_sccl1_l3c0'
	says 3 'firmware gives no valid hisilicon,scl-id'
	says 1 'firmware gives no valid hisilicon,ccl-id'
	says 1 'firmware gives no valid hisilicon,sub-id'
	says 1 'IRQ index 0 not found'
	says 2 'memory window 0 is missing or shorter than 0x2000 bytes'
	says 1 'memory window 2 is missing'
	says 1 'firmware gives 1 interrupts, not 2 to 3'
	says 1 'firmware gives 5 interrupts, not 2 to 3'
	# The driver core's own line
	expect_in_log 'probe with driver hisi_uncore failed'
	check "a unit without ids is not touched" equal "$(traffic forgive)" complaints=0
	check "none became a PMU" equal "$(echo /sys/bus/event_source/devices/hisi_* | wc -w)" 48
	check "the first of two namesakes counts" counts_exactly hisi_sccl1_l3c0 1000
	check "so does another unit" counts_exactly hisi_sccl3_l3c0 1000
	;;
counts)
	check "a reset marks one interval" equal "$(intervals_over_a_reset hisi_sccl3_ddrc3)" \
		'1.00 marked 1.00 1.00'
	check "a new user counts after it" near "$(cat /tmp/newcomer)" 1000000 2
	check "-C 0-3 is refused" never_multiplies hisi_sccl3_l3c0
	check "-C with one CPU counts" equal "$(counts -C 1 -e hisi_sccl3_l3c0/event=1/ -- \
		traffic hisi unit=hisi_sccl3_l3c0 event=1 count=1000)" 1000

	traffic hisi-fault unit=hisi_sccl3_ddrc0 irq=stuck
	sleep 1
	says 1 'interrupt [0-9]+ is stuck'
	check "polling sees every wrap" counts_exactly hisi_sccl3_ddrc0 10000000000
	traffic hisi-fault unit=hisi_sccl3_ddrc1 irq=stuck-status
	sleep 1
	says 2 'interrupt [0-9]+ is stuck'
	check "stuck flags do no harm" counts_exactly hisi_sccl3_ddrc1 10000000000
	check "another unit counts" counts_exactly hisi_sccl3_ddrc2 10000000000
	;;
esac
finish
