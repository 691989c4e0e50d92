#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A selftest skips when what it needs is absent. Needs a Pi, and unloads its driver.
. "$(dirname "$0")/../lib/checks.sh"
need_model rpi

tests=$(dirname "$0")/..

# skips REASON COMMAND...
skips() {
	reason=$1
	shift
	"$@" >/tmp/output 2>&1
	equal $? "$KSFT_SKIP" && grep -q "^1\.\.0 # SKIP .*$reason" /tmp/output && return
	echo "# $* did not skip for '$reason':"
	tail -n 5 /tmp/output | sed 's/^/#   /'
	false
}

all_skip_outside_the_rig() {
	for test in "$tests"/*/*_test "$tests"/*/*_test.sh; do
		skips 'emulated board' env -u FAMILY "$test" || return
	done
}

others_skip() {
	for test in "$tests"/cm3/*_test* "$tests"/hisi/*_test*; do
		skips 'emulated board' "$test" || return
	done
}

check "every test skips outside the rig" all_skip_outside_the_rig
check "the tests of other hardware skip" others_skip
drivers none
for test in rpi_events_test rpi_perf_test.sh common_open_test "$tests/selfcheck/selfcheck.sh"; do
	check "${test##*/} skips without its PMU" skips 'is its driver loaded' "$test"
done
finish
