#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What a user tries first after installing. It needs none of our patches, to Linux or perf.
. "$(dirname "$0")/../lib/checks.sh"
need_pmu any

# shows EVENT COUNT TRAFFIC...
shows() {
	event=$1 count=$2
	shift 2
	check "perf lists $event" sh -c "perf list --raw-dump pmu | grep -q -F /${event#*/}"
	# A VPU count may be partial, and a single burst does not scale.
	got=$(counts --no-scale -e "$event" -- sh -c "sleep 0.2; traffic $*; sleep 0.2")
	check "perf counts $event" equal "${got%.00}" "$count"
}

case $BOARD in
pi3) shows rpi_axi_pmu/cpu_wtrans/ 1000 axi bus=14 master=30 counter=wtrans count=1000 ;;
pi4) shows rpi_axi_pmu/cpu_wtrans/ 1000 axi bus=10 master=30 counter=wtrans count=1000 ;;
pi5-d0) shows rpi_axi_pmu/sdcard_wbytes/ 16000 axi bus=7 master=48 counter=wtrans count=1000 ;;
kunpeng920) shows hisi_sccl3_ddrc0/read_bytes/ 32000 hisi unit=hisi_sccl3_ddrc0 event=1 count=1000 ;;
eyeq6h) shows mips_cm3_pmu_1/cm_requests/ 1000 cm3 cluster=1 event=0x1 count=1000 ;;
esac
case $BOARD in
pi*) shows rpi_axi_pmu/vpu_l2_in_atrans/ 77 axi monitor=1 bus=13 counter=atrans count=77 ;;
esac
finish
