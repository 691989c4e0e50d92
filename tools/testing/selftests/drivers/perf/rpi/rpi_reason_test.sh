#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Each refusal gives its reason, in the way that the guide shows. This needs a kernel with tracing.
# shellcheck disable=SC2317 # check calls the functions
. "$(dirname "$0")/../lib/checks.sh"
need_pmu rpi

p=rpi_axi_pmu
T=/sys/kernel/tracing
[ -e $T/events ] || skip_all "this kernel has no tracing"

# says REGEX PERF_ARG...
says() {
	reason=$1
	shift
	echo >$T/trace
	echo 1 >$T/events/uncore_pmu/enable
	perf "$@" true >/dev/null 2>&1
	grep -m 1 refusal $T/trace | grep -q -E "uncore_pmu_refusal: $p: .*$reason" ||
		{ grep refusal $T/trace | sed 's/^/# /'; false; }
}

accepted_in_silence() {
	echo >$T/trace
	perf stat -a -e cpu_rtrans true 2>/dev/null && ! grep uncore_pmu_refusal $T/trace
}

check "no reason is recorded by default" equal "$(cat $T/events/uncore_pmu/enable)" 0
check "a bus" says 'bus=31, but monitor 1 has buses 0 to 1[34]$' stat -a -e $p/monitor=1,bus=31/
check "a counter" says 'counter=15, but this chip has counters 0 to (9|10)$' stat -a -e $p/counter=15/
check "a filter on a device" says 'filter=5, but this event is for master (11|30)' \
	stat -a -e $p/cpu_io_atrans,filter=5/
check "a device that is too wide" says 'device=127 selects master 126, but .* 0 to (31|63)$' \
	stat -a -e $p/device=127/
case $BOARD in
pi5-*) check "a filter on a bus with its own IDs" says 'filter=5, but the bus arm has one master' \
	stat -a -e $p/arm_atrans,filter=5/ ;;
*) check "a filter that is too wide" says 'filter=32 selects master 32, but .* 0 to 31$' \
	stat -a -e $p/filter=32/ ;;
esac
check "an unknown bit" says 'config1 has the bits 0x4' stat -a -e $p/config1=4/
check "sampling" says 'cannot sample' record -a -o /tmp/perf.data -e $p/cpu_rtrans/
check "a task" says 'not a task' stat -p $$ -e $p/cpu_rtrans/
check "another CPU" says 'opened on CPU 1; use CPU 0' stat -C 1 -e $p/cpu_rtrans/
check "four watchers" says 'group does not fit' stat -a -e "{$p/bus=0/,$p/bus=1/,$p/bus=2/,$p/bus=3/}"
check "both monitors in a group" says 'group mixes' stat -a -e "{$p/monitor=0/,$p/monitor=1/}"
check "a peak in a group" says 'must be pinned' stat -a -e "{$p/counter=7/,$p/counter=8/}"
check "an event that opens leaves no reason" accepted_in_silence

traffic firmware fault=dead
drivers ours
check "no VPU" says 'monitor=1 .* the firmware does not serve' stat -a -e $p/monitor=1/
traffic firmware fault=none
drivers ours
finish
