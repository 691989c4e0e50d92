# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# What test scripts need on top of kselftest's helpers. A script ends with "finish".
# One that is not in a folder of selftests sets KSELFTEST to the folder of those helpers.
# shellcheck source=/dev/null
. "${KSELFTEST:-$(dirname "$0")/../../../kselftest}/ktap_helpers.sh"

ktap_print_header

skip_all() {
	ktap_skip_all "$1"
	exit "$KSFT_SKIP"
}

# need_model rpi|cm3|hisi|any: skip the script, unless it runs on such an emulated board.
need_model() {
	[ -n "${FAMILY:-}" ] || skip_all "this needs an emulated board"
	[ "$1" = any ] || [ "$1" = "$FAMILY" ] || skip_all "this needs an emulated board with $1 counters"
}

# need_pmu rpi|cm3|hisi|any: the same, and the board's PMU must be there.
need_pmu() {
	need_model "$1"
	set -- /sys/bus/event_source/devices/*"$FAMILY"_*
	[ -e "$1" ] || skip_all "there is no $FAMILY PMU: is its driver loaded?"
}

# check NAME COMMAND...
# Unlike ktap_test_result, this keeps an argument that is empty or has spaces as it is.
check() {
	check_name=$1
	shift
	if "$@"; then
		ktap_test_pass "$check_name"
	else
		ktap_test_fail "$check_name"
	fi
}

# equal GOT WANTED
equal() {
	[ "$1" = "$2" ] || { echo "# got '$1', wanted '$2'"; false; }
}

# near GOT WANTED PERCENT
near() {
	awk -v got="$1" -v wanted="$2" -v percent="$3" 'BEGIN {
		exit !(got ~ /^[0-9.]+$/ && (got - wanted) ^ 2 <= (wanted * percent / 100) ^ 2) }' ||
		{ echo "# got '$1', wanted $2 within $3%"; false; }
}

# counts PERF_STAT_ARG...: what "perf stat -a" shows for each event, on one line
counts() {
	perf stat -a -x ';' -o /tmp/counts "$@" >&2 &&
		awk -F ';' '/^[^#]/ { printf "%s%s", gap, $1; gap = " " }' /tmp/counts
}

# expect_in_log REGEX: let the kernel's warnings that match pass
expect_in_log() {
	echo "$1" >>/expected-log
}

finish() {
	ktap_set_plan $((KTAP_TESTNO - 1))
	ktap_finished
}
