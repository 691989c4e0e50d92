#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# metrics_perf_test.sh PART...: tests from perf's own suite. The parts are "sysfs", "parse",
# "json", "sums", and, with TESTS=perf, "events" and "metrics".
. "$(dirname "$0")/../lib/checks.sh"
need_pmu any

OUR_METRICS='(axi|cm3|hisi|cpa)_'

shown_on_failure() {
	"$@" && return
	tail -n 40 /tmp/log | sed 's/^/# /'
	false
}

# Two of Ampere's tables parse only on a CPU that reports #slots, which QEMU's do not.
NEEDS_SLOTS='metric parsing: ampere_ampereonex? '

# suite NAME [REGEX_OF_WHAT_NEED_NOT_PASS]
suite() {
	perf test "$1" >/tmp/log 2>&1
	grep -q ': Ok$' /tmp/log && grep -q 'Test Summary' /tmp/log &&
		! grep -E ': (FAILED|Skip)' /tmp/log | grep -v -E "${2:-^$}"
}

# Three of its cases are wildcards over tracepoints, which only the debug kernels have.
parsing() {
	set -- 'Parse event definition strings' 'no aliases in sysfs'
	if [ "$KERNEL" = debug ]; then
		suite "$1" "$2|Test event parsing +: Skip"
	else
		suite "$1" "$2|Test event parsing" &&
			equal "$(perf test -vv "$1" 2>&1 | sed -n 's/^Event test failure: test [0-9]* //p' |
				sort -u | xargs)" '*:* syscalls:* syscalls:*:u'
	fi
}

# The script is content with "not supported", so each event in sysfs is looked up in its log.
all_events() {
	stat_all_pmu.sh >/tmp/log 2>&1 || return
	find /sys/bus/event_source/devices/*/identifier | sed 's/identifier$/events/' |
		xargs -I {} find {} -type f ! -name '*.*' | sed 's,.*/,,' | sort -u >/tmp/named
	sed -n -E 's,^Testing ((rpi|mips|hisi)_[^/]*/)?([^/ ]*)/? -- supported$,\3,p' /tmp/log |
		sort -u >/tmp/supported
	[ -s /tmp/named ] && equal "$(comm -23 /tmp/named /tmp/supported | xargs)" '' &&
		! grep -E '^Testing (rpi|mips|hisi)_' /tmp/log | grep -v -e '-- supported$'
}

# The same for a metric that it skips
all_metrics() {
	# Hip08's metrics for its cores need events that QEMU's CPUs lack.
	stat_all_metrics.sh >/tmp/log 2>&1 || [ "$BOARD" = kunpeng920 ] || return
	grep -q -E "^Testing $OUR_METRICS" /tmp/log &&
		! grep -E "^\[[A-Za-z]+ $OUR_METRICS" /tmp/log
}

# One case needs CPUs that share a die, and Arm's sysfs names no dies.
on_one_die() (
	for cpu in 0 1; do
		folder=/tmp/sysfs/devices/system/cpu/cpu$cpu/topology
		mkdir -p $folder && echo 0 | tee $folder/die_id >$folder/physical_package_id
	done
	export SYSFS_PATH=/tmp/sysfs
	"$@"
)

for part; do
	case $part in
	sysfs) check "sysfs PMU tests" shown_on_failure suite 'Sysfs PMU tests' ;;
	parse) check "event parsing" shown_on_failure parsing ;;
	json) check "JSON tests" shown_on_failure suite 'PMU JSON event tests' "$NEEDS_SLOTS" ;;
	sums)
		check "sums and averages" shown_on_failure on_one_die suite 'Stat aggregation'
		check "formulas" shown_on_failure suite 'Simple expression parser'
		;;
	events) check stat_all_pmu.sh shown_on_failure all_events ;;
	metrics) check stat_all_metrics.sh shown_on_failure all_metrics ;;
	*) check "a part called $part" false ;;
	esac
done
finish
