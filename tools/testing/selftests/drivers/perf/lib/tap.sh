# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Results for test scripts. A script ends with "finish".

tap_count=0
tap_status=0

# check NAME COMMAND...
check() {
	tap_name=$1
	shift
	tap_count=$((tap_count + 1))
	if "$@"; then
		echo "ok $tap_count $tap_name"
	else
		echo "not ok $tap_count $tap_name"
		tap_status=1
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
	echo "1..$tap_count"
	exit "$tap_status"
}
