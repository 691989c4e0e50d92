#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# lockdep stops at its first report, so a clean log counts only if it is still on.
# shellcheck source=tools/testing/selftests/drivers/perf/lib/tap.sh
. /tests/tap.sh

check "lockdep has seen the redirect lock" grep -q cm_core_lock /proc/lockdep
check "lockdep is still on" equal "$(awk '$1 == "debug_locks:" { print $2 }' /proc/lockdep_stats)" 1
finish
