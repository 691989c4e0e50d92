#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# lockdep stops at its first report, so a clean log counts only if it is still on.
. "$(dirname "$0")/../lib/checks.sh"
need_model cm3

check "lockdep has seen the redirect lock" grep -q cm_core_lock /proc/lockdep
check "lockdep is still on" equal "$(awk '$1 == "debug_locks:" { print $2 }' /proc/lockdep_stats)" 1
finish
