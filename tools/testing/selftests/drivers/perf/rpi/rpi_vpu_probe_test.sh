#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Whatever the firmware does at probe: true VPU counts, or no VPU events and one log line.
. "$(dirname "$0")/../lib/checks.sh"
need_model rpi

expect_in_log 'Request 0x0003[08]045 returned status'

# counts_burst MONITOR
counts_burst() {
	equal "$(counts --no-scale -e "rpi_axi_pmu/monitor=$1,bus=1,counter=7/" -- sh -c \
		"sleep 0.1; traffic axi monitor=$1 bus=1 counter=rtrans count=1234; sleep 0.2")" 1234
}

vpu_listed() {
	[ -e /sys/bus/event_source/devices/rpi_axi_pmu/events/vpu_l2_in_rtrans ]
}

log_lines() {
	dmesg | grep -c "no VPU events.*$1"
}

reload() {
	drivers none && check-log && dmesg -c >/dev/null && drivers ours
}

both_count() {
	vpu_listed && counts_burst 0 && counts_burst 1 && equal "$(log_lines)" "${1:-0}"
}

# system_alone ADVICE
system_alone() {
	! vpu_listed && counts_burst 0 && equal "$(log_lines "$1")/$(log_lines)" 1/1 &&
		! perf stat -a -e rpi_axi_pmu/monitor=1/ -- true 2>&1 | grep -q '^ *[0-9].*monitor=1'
}

if [ $# = 1 ]; then
	reload
	check "the System monitor counts alone" system_alone "$1"
	finish
fi

for tags in first fail short all; do
	traffic firmware tags=$tags
	traffic dirty
	reload
	check "firmware that takes tags=$tags" both_count
done

for fault in status dead refused unknown; do
	traffic firmware fault=$fault
	reload
	check "fault=$fault at probe" system_alone 'update the firmware'
done
traffic firmware fault=none

traffic firmware generation=old
reload
case $BOARD in
pi2 | pi3) check "old firmware" both_count ;;
*) check "old firmware" system_alone 'update the firmware' ;;
esac
traffic firmware generation=fixed

drivers none
rpi-firmware unbind
reload
check "before a late firmware driver" system_alone 'driver binds'
rpi-firmware bind
check "after a late firmware driver" both_count 1
finish
