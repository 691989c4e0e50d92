#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The CPU and the CM3 both have an event called "cycles". Our perf says whose each line is.
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/metrics.sh"
need_pmu cm3
[ "$BOARD" = eyeq6h ] || skip_all "this needs two clusters with CPUs"

CM_HZ=1800000000

counts -e cycles sleep 1 >/dev/null
check "the CPU's and the sum of the clusters'" \
	equal "$(column 3 cycles)" 'cpu/cycles/ mips_cm3_pmu/cycles/'
check "which is that sum" near "$(column 1 mips_cm3_pmu/cycles/)" $((2 * CM_HZ)) 2

counts -A -e cycles sleep 1 >/dev/null
check "each by itself" equal "$(column 4 cycles | xargs -n 1 | uniq | xargs)" \
	'cpu/cycles/ mips_cm3_pmu_0/cycles/ mips_cm3_pmu_1/cycles/'
finish
