#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The CM3 driver gives the reason for each refusal. For eyeq6h-io, on a kernel with tracing.
. "$(dirname "$0")/../lib/checks.sh"
need_pmu cm3

tracing=/sys/kernel/tracing
echo 1 >$tracing/events/uncore_pmu/enable || skip_all "this needs a kernel with tracing"

# gives_reason TERMS REASON. After the first refusal, perf tries other opens to guess its cause.
gives_reason() {
	: >$tracing/trace
	perf stat -a -e "mips_cm3_pmu_1/$1/" true >/dev/null 2>&1
	equal "$(grep -m 1 refusal $tracing/trace | sed 's/.* mips_cm3_pmu_1: //')" "$2"
}

refuses() {
	check "$1" gives_reason "$@"
}

if [ "${COUNTERS:-2}" = 0 ]; then
	refuses mem_reads \
		"event=0x3 needs a programmable counter, and this CM has none; it can count only cycles"
	finish
fi

refuses event=0x101 "there is no event=0x101; use 0x1 to 0xff, or 0x100 for cycles"
refuses cm_requests,reads "the term reads does not apply to event=0x1; it is for event 0x3 or 0x2"
refuses cycles,bank0 "the term bank0 does not apply to event=0x100; it is for event 0x1"
refuses mem_reads,axi_r "the term axi_r does not apply to event=0x3; it is for event 0x7 to 0xf"
refuses mem_axi_r,axi_w "the term axi_w contradicts qual=0x3a; give it to event=0x7 without a qual"
refuses iocu_requests,iocu0,iocu1 "a counter cannot watch both iocu0 and iocu1; give each its own event"
refuses event=0x7,qual=0x32 \
	"qual=0x32 lets nothing pass, as its group for READY is empty; set one of bits 2 to 3"
refuses mem_reads,writes \
	"the term writes selects nothing, as qual=0x3ffffffffffd leaves out that direction; give it to event=0x3 without a qual"

traffic cm3-power cluster=1 state=off
refuses cycles "cluster 1 is powered down; bring one of its CPUs online, or have firmware power it up"
traffic cm3-power cluster=1 state=on
finish
