#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# hisi_fault_test.sh firmware|interrupt: a bad unit gives one clear message, and harms no other.
# "firmware" needs kunpeng920 with every bad TREE variant.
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
	check "none became a PMU" equal "$(echo /sys/bus/event_source/devices/hisi_* | wc -w)" 48
	check "the first of two namesakes counts" counts_exactly hisi_sccl1_l3c0 1000
	check "so does another unit" counts_exactly hisi_sccl3_l3c0 1000
	;;
interrupt)
	traffic hisi-fault unit=hisi_sccl3_ddrc0 irq=stuck
	sleep 1
	says 1 'interrupt [0-9]+ is stuck'
	check "polling sees every wrap" counts_exactly hisi_sccl3_ddrc0 10000000000
	traffic hisi-fault unit=hisi_sccl3_ddrc1 irq=stuck-status
	sleep 1
	says 2 'interrupt [0-9]+ is stuck'
	check "a count beside a stuck flag is refused" equal \
		"$(counts -e hisi_sccl3_ddrc1/event=1/ -- true)" '<not counted>'
	check "another unit counts" counts_exactly hisi_sccl3_ddrc2 10000000000
	;;
esac
finish
