#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The Raspberry Pi's metrics and descriptions in perf. Every bus and device has its own rates.
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/loads.sh"
. "$(dirname "$0")/../lib/metrics.sh"
need_pmu rpi

load_rpi

runs_all_the_time() {
	shows "$@" && ! took_turns
}

multiplexes() {
	shows "$@" && took_turns
}

# A peak is not subtracted from that of the interval before.
keeps_snapshot() {
	perf stat -a -x ';' -I 100 -o /tmp/shown -e rpi_axi_pmu/system_l2_rmax/ -- sh -c \
		"traffic axi bus=$1 counter=rmax count=77; sleep 0.25" &&
		equal "$(cut -s -d ';' -f 2 /tmp/shown | xargs)" '77 77 77'
}

check "every metric that is listed is tested" lists_wanted axi_
check "every event is described" describes_events rpi_axi_pmu
check "an event is still listed as pmu/name/" \
	equal "$(perf list --raw-dump pmu | tr ' ' '\n' | grep '\<cpu_rtrans')" rpi_axi_pmu/cpu_rtrans/
check "a described peak is still a snapshot" \
	keeps_snapshot "$(echo "$buses" | xargs -n 1 | awk '/system_l2/ { print NR - 1 }')"
check "a bus's metrics share a watcher" runs_all_the_time 'axi_bus_system_l2_.*|axi_dev_cpu_.*' \
	-M axi_bus_system_l2,axi_dev_cpu,axi_dev_cpu_io sleep 1
check "devices" multiplexes 'axi_dev_.*_beats' -M AxiDevices sleep 1
check "all metrics at once" multiplexes '.*' -M \
	"AxiBuses,AxiDevices,AxiWaits,AxiVpuBuses,AxiVpuWaits$(grep -q _bandwidth /tmp/wanted &&
		echo ,AxiBytes)" sleep 5
# On an unpatched kernel, a VPU count lags and so is partial.
if [ "$KERNEL" = plain ]; then
	check "a VPU bus, by interval" runs_all_the_time 'axi_bus_vpu_l2_in_.*' \
		-M axi_bus_vpu_l2_in -I 500 --interval-count 3
	check "both monitors at once" runs_all_the_time 'axi_bus_(vpu_)?system_l2_.*' \
		-M axi_bus_system_l2,axi_bus_vpu_system_l2 sleep 1
fi
case $BOARD in
pi5-*)
	traffic stop
	check "a described byte event keeps its scale" equal "$(counts -e rpi_axi_pmu/sdcard_rbytes/ \
		traffic axi bus="$(echo "$devices" | xargs -n 1 | awk -F : '/sdcard/ { print $2 }')" \
		master=48 counter=rtrans count=1000)" 16000
	;;
esac
finish
