#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Run the core's KUnit tests, and pass on their results.
set -e
. "$(dirname "$0")/../lib/checks.sh"
need_model any

modprobe kunit enable=1 autorun=1
modprobe uncore_pmu_kunit
# A suite's own line repeats those of its cases, which are indented.
dmesg | sed -n -E 's/^\[[^]]*\]  +((not )?ok )/\1/p'
