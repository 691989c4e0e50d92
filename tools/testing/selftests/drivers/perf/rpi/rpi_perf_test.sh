#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The real perf on a Raspberry Pi: the posted driver's published command lines, and ours.
# shellcheck disable=SC2317 # check calls the functions
. "$(dirname "$0")/../lib/checks.sh"
need_pmu rpi

p=rpi_axi_pmu

# bursts BUS MASTER:COUNTER:COUNT...: a command that injects them
bursts() {
	bus=$1
	shift
	printf '%s\n' "$@" | sed -E "s/(.*):(.*):(.*)/traffic axi bus=$bus master=\1 counter=\2 count=\3/"
}

# shows NAME WANTED WORKLOAD PERF_STAT_ARG...
shows() {
	name=$1 wanted=$2 workload=$3
	shift 3
	check "$name" equal "$(counts "$@" -- sh -ec "$workload")" "$wanted"
	traffic stop
}

# intervals EVENT PERF_STAT_ARG...: that event's count in each
intervals() {
	event=$1
	shift
	perf stat -a -x ';' -o /tmp/intervals "$@" &&
		awk -F ';' -v event="$p/$event/" '$4 == event { print $2 }' /tmp/intervals
}

# refused PERF_STAT_ARG...: perf shows no count
refused() {
	perf stat -x ';' "$@" true 2>/tmp/refused
	! grep '^[0-9]' /tmp/refused && grep -q -E 'Invalid argument|not supported' /tmp/refused
}

total() {
	awk '{ sum += $1 } END { printf "%.0f", sum }'
}

# even_across_wraps SUFFIX NUMBER: 10 s at full rate, in which 32 bits wrap too
even_across_wraps() {
	intervals "bus=1,counter=$2" -I 200 -e "$p/bus=1,counter=$2/" -- sh -c \
		"traffic axi bus=1 counter=$1 rate=500000000 count=5000000000; sleep 10.1" >/tmp/each
	equal "$(total </tmp/each)" 5000000000 &&
		equal "$(sed -n 2,49p /tmp/each | awk '$1 > 99e6 && $1 < 101e6' | wc -l)" 48
}

overlapping_runs_share_a_peak() {
	perf stat -a -x ';' -o /tmp/first -e "$p/${1}_rmax/" -- sleep 2 &
	sleep 1
	second=$(counts -e "$p/${1}_rmax/" -- sh -c "traffic axi bus=$2 counter=rmax count=4321; sleep 2")
	wait
	equal "$(awk -F ';' '/^[^#]/ { print $1 }' /tmp/first) $second" "4321 4321"
}

intervals_show_the_peak_so_far() {
	equal "$(intervals "${1}_wmax" -I 1000 -e "$p/${1}_wmax/" -- sh -c \
		"for n in 50 900 70; do traffic axi bus=$2 counter=wmax count=\$n; sleep 1.1; done" |
		xargs)" "50 900 900 900"
}

up_to_pi4() {
	check "peripheral_atrans by interval" equal "$(intervals peripheral_atrans,filter=30 -I 1000 \
		-e $p/peripheral_atrans/ -e $p/peripheral_atrans,filter=30/ -- \
		sh -c "$(bursts "$1" 30:atrans:300 1:atrans:10); sleep 5" | total)" 300
	shows "h264" "11 22" "$(bursts "$2" 22:rtrans:11 13:wtrans:22)" \
		-e $p/h264_rtrans/,$p/h264_wtrans/
}

pi4() {
	shows "arm_uc" "1 2 3 4 5" \
		"$(bursts 10 30:atrans:1 30:wtrans:2 30:rtrans:3 30:wmax:4 30:rpend:5)" \
		-e $p/arm_uc_atrans/ -e $p/arm_uc_wtrans/ -e $p/arm_uc_rtrans/ -e $p/arm_uc_wmax/ \
		-e $p/arm_uc_rpend/
	shows "bytes" "16777216 32 16777232" \
		"$(bursts 10 30:rtrans:1048576 30:wtrans:2 1:rtrans:1)" \
		-e cpu_rbytes,cpu_wbytes,arm_uc_rbytes
	shows "master 0" "500 0 70" "$(bursts 6 0:rtrans:500; bursts 10 30:rtrans:70)" \
		-e $p/hvs_rtrans,filter=0,filter_en=1/ -e $p/arm_uc_rtrans,filter=0,filter_en=1/ \
		-e $p/arm_uc_rtrans,filter=0/
}

# pi5 PER SD_DMA NVME: the numbers of those buses
pi5() {
	per=$(bursts "$1" 1:atrans:19934 11:atrans:9452 12:atrans:7)
	shows "per by master" "29393 19934 9452" "$per" \
		-e $p/per_atrans/ -e $p/per_atrans,filter=1/ -e $p/per_atrans,filter=11/
	shows "absent master" 0 "$per" -e $p/per_atrans,filter=7/
	shows "display" "640 640 0" "$(bursts 1 32:rtrans:640)" \
		-e $p/display_rtrans/ -e $p/display_rtrans,filter=32/ -e $p/display_rtrans,filter=22/
	shows "bytes" "1600 80 1920" "$(bursts "$2" 48:wtrans:100 48:rtrans:5 12:wtrans:20)" \
		-e $p/sdcard_wbytes/,$p/sdcard_rbytes/,$p/sd_dma_wbytes/
	shows "nvme" 77 "$(bursts "$3" 19:wtrans:77; bursts 5 42:wtrans:9)" -e nvme_wtrans

	events='' workload='' n=0
	for suffix in atrans ratrans wtrans rtrans atwait wwait rwait amax wmax rmax rpend; do
		n=$((n + 1))
		events=$events,$p/arm_$suffix/ workload="$workload$(bursts 3 17:$suffix:$n);"
	done
	shows "all of arm" "$(seq 11 | xargs)" "$workload sleep 1" -e "${events#,}"
	check "all of arm: not multiplexed" equal "$(grep -c ';100.00;' /tmp/counts)" 11
}

case $BOARD in
pi2 | pi3) cpu=cpu_uc cpu_bus=14; up_to_pi4 13 10 ;;
pi4) cpu=arm_uc cpu_bus=10; up_to_pi4 9 8; pi4 ;;
pi5-c0) cpu=arm cpu_bus=3; pi5 11 9 6 ;;
pi5-d0) cpu=arm cpu_bus=3; pi5 8 7 5 ;;
esac

check "perf list shows every event" equal "$(perf list --raw-dump pmu | xargs -n 1 | grep -c "^$p/")" \
	"$(find /sys/bus/event_source/devices/$p/events/ -type f ! -name '*.*' | wc -l)"
check "several CPUs cannot multiply a count" refused -C 0-3 -e $p/cpu_rtrans/
check "waits wrap under -I" even_across_wraps wwait 3
check "beats wrap under -I" even_across_wraps wtrans 4
check "overlapping runs share a peak" overlapping_runs_share_a_peak "$cpu" "$cpu_bus"
check "-I shows the peak so far" intervals_show_the_peak_so_far "$cpu" "$cpu_bus"
finish
