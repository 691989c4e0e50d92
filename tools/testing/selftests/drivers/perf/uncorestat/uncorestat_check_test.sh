#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# uncorestat_check_test.sh [OBSTACLE]: it names what keeps a machine from counting, and the cure.
# OBSTACLE is one that the board was booted with: no-node, old-firmware or no-firmware.
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/uncorestat.sh"
need_model any

# The emulated boards have too few CPUs for some of Linux's drivers, which is tested apart.
problems() {
	grep '^# Problem' /tmp/output | grep -c -v 'no CPU online'
}

# finds PROBLEM_REGEX CURE_REGEX [COMMAND_PREFIX]...: and no other problem
finds() {
	problem=$1 cure=$2
	shift 2
	"$@" sh -c 'uncorestat --check -- true' >/tmp/output 2>&1
	grep -A 1 "^# Problem: .*$problem" /tmp/output | grep -q "^# Cure: .*$cure" &&
		equal "$(problems)" 1 && return
	grep '^#' /tmp/output
	false
}

as_nobody() {
	mkdir -p /etc
	echo 'nobody:x:65534:65534::/:/bin/sh' >/etc/passwd
	echo 'nobody:x:65534:' >/etc/group
	su nobody -c "$3"
}

case ${1:-} in
no-node)
	check "no device tree node" finds 'no enabled node' dtparam=axiperf=on
	check "a plain run says the same" ends_with 1 '^Cure: add dtparam' uncorestat
	finish
	;;
old-firmware)
	check "old firmware" finds 'firmware is too old' 'update the firmware'
	check "the devices count all the same" ends_with 0 '^cpu ' uncorestat 1 1
	finish
	;;
no-firmware)
	check "no firmware driver" finds "firmware's driver" CONFIG_RASPBERRYPI_FIRMWARE
	finish
	;;
esac

uncorestat --check -- true >/tmp/output
check "a sound machine has no problem" equal "$(problems)" 0
check "and gets the self-check" grep -q '^ok .* events open and read' /tmp/output
check "no permission" finds 'no permission' perf_event_paranoid as_nobody
check "a plain run says the same" ends_with 1 'no permission' as_nobody sh -c uncorestat
if [ "$DRIVER" = upstream ]; then
	uncorestat --check -- true >/tmp/output
	check "Linux's driver is worth a note" grep -q "^# Note: Linux's own driver" /tmp/output
	check "so are the units that it cannot count" equal "$(units_without_cpu | wc -w)" \
		"$(awk '/no CPU online/ { nr = $7 } END { print nr + 0 }' /tmp/output)"
	finish
fi

module=$(awk 'NR == 1 { print $1 }' /proc/modules)
check "the driver unloads after a run" rmmod "$module"
check "no driver" finds 'no driver' "modprobe $module"
check "which gives no verdict" ends_with "$KSFT_SKIP" '^1\.\.0 # SKIP' uncorestat --check

case $BOARD in
pi[45]*)
	# This driver stands in for a rival, as it takes any device that it is told to.
	device=$(dirname "$(grep -l axiperf /sys/bus/platform/devices/*/modalias)")
	echo simple-pm-bus >"$device/driver_override"
	echo "${device##*/}" >/sys/bus/platform/drivers_probe
	check "a rival" finds 'rival driver, simple-pm-bus' 'as a module'
	if [ "$KERNEL" = plain ]; then
		mount -t tmpfs mock /sys/module/simple_pm_bus && touch /sys/module/simple_pm_bus/initstate
		check "a rival module" finds 'rival module, simple_pm_bus' 'modprobe -r simple_pm_bus'
	fi
	;;
kunpeng920)
	modprobe hisi_uncore skip=hisi_sccl1_ddrc2
	check "a skipped unit" finds 'skipped by hisi_uncore.skip=hisi_sccl1_ddrc2' 'name only'
	traffic hisi unit=hisi_sccl1_ddrc0 event=1 rate=1000000
	traffic hisi unit=hisi_sccl3_ddrc0 event=1 rate=2000000
	forget
	want total read_bytes_per_second null
	want die1 read_bytes_per_second null
	want die1_ddrc0 read_bytes_per_second 32e6
	want die3 read_bytes_per_second 64e6
	check "the sums that lack it are unknown" shows -v 1 1
	drivers none
	modprobe hisi_uncore skip=ddrc
	forget
	want total read_bytes_per_second null
	want die3 read_bytes_per_second null
	check "as are all, without any controller" shows 1 1
	;;
esac
finish
