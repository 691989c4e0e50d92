#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Boards: pi2 pi3 pi4 pi5-c0 pi5-d0
# The amounts are readings that were published for real boards.
set -e

show() {
	printf '\n# %s\n' "$*"
	"$@" 2>&1
}

# workload NAME MILLISECONDS FLOW...: a command that spreads each "TERMS COUNT" over that time
workload() {
	name=$1 ms=$2
	shift 2
	{
		for flow; do
			count=${flow##* }
			echo "traffic axi ${flow% *} count=$count rate=$((count * 1000 / ms + 1))"
		done
		echo "usleep ${ms}000"
	} >"/bin/$name"
	chmod +x "/bin/$name"
}

case $BOARD in
pi2 | pi3) cpu='bus=14 master=30' stem=cpu_uc ;;
pi4) cpu='bus=10 master=30' stem=arm_uc ;;
pi5-c0) cpu='bus=3' stem=arm per=11 ;;
pi5-d0) cpu='bus=3' stem=arm per=8 ;;
esac

workload modelled-dd 209 "$cpu counter=atrans 21789405" "$cpu counter=wtrans 43482567" \
	"$cpu counter=rtrans 96264" "$cpu counter=wwait 39623624"
echo "traffic axi $cpu counter=wmax count=2197" >>/bin/modelled-dd
workload modelled-memtest 2000 "monitor=1 bus=1 master=3 82000000" "monitor=1 bus=13 master=3 82400000" \
	"monitor=1 bus=7 master=1 10000"

pmu=/sys/bus/event_source/devices/rpi_axi_pmu
echo "This is an emulated $BOARD ($(cat $pmu/identifier)) with Linux $(uname -r), our driver and perf."
echo "Its bus traffic is modelled: it replays readings from real boards, and is not the guest's own."

show perf list --no-desc "${stem}_" | grep -v -E '^$|Tracepoint'
echo "That is one bus; the PMU has $(find $pmu/events/ -type f ! -name '*.*' | wc -l) events."

printf '\nThe CPU clears memory, as a Pi 5 did in dd: 43482567 write beats in 0.209 s.\n'
show perf stat -a -e "cpu_atrans,cpu_wtrans,cpu_rtrans,${stem}_wwait,${stem}_wmax" modelled-dd

if [ -n "${per:-}" ]; then
	workload modelled-idle 1000 "bus=$per master=1 19934" "bus=$per master=11 9452" \
		"bus=$per master=12 7"
	echo "Who uses the peripherals of an idle Pi 5? All masters, the VPU, then the CPU."
	show perf stat -a -e per_atrans,rpi_axi_pmu/per_atrans,filter=1/,cpu_io_atrans modelled-idle
fi

echo "The VPU tests cached memory, as on a Pi 4. These counts come through the firmware."
show perf stat -a -e vpu_vpu0_d_l2_atrans,vpu_l2_in_atrans,vpu_vpu0_d_uc_atrans modelled-memtest

echo "Which device is busy? The CPU goes on clearing memory, at a tenth of that pace."
# shellcheck disable=SC2086 # its terms
{
	traffic axi $cpu counter=wtrans rate=20805056
	traffic axi $cpu counter=rtrans rate=46059
}
show uncorestat 1 1
