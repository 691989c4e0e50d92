#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The CM3's metrics and descriptions in perf. The clusters differ in rates and in ratios.
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/loads.sh"
. "$(dirname "$0")/../lib/metrics.sh"
need_pmu cm3

# want_sum K CLUSTERS: the metrics of so many clusters, whose values of K add up to that
want_sum() {
	: >/tmp/wanted
	want cm3_l2_hit_rate "100 * 20 * $1 / (20 * $1 + 10 * $2)"
	want cm3_mem_request_rate "5e6 * $1"
	want cm3_mem_read_bandwidth_estimate "3 * 64 * $1"
	want cm3_mem_write_bandwidth_estimate "2 * 64 * $1"
	channel=0
	for name in ar aw w r b; do
		want cm3_axi_${name}_utilization "100 * (60 + 6 * $channel) * $1 / (600 * $2)"
		want cm3_axi_${name}_stall_rate "100 * (42 + 3 * $channel) * $1 / (600 * $2)"
		channel=$((channel + 1))
	done
}

load_cm3 0 1
want_sum 1 1
if [ "$BOARD" != i6500 ]; then
	load_cm3 1 3
	want_sum 3 1
	check "one cluster" shows 'cm3_l2_.*|cm3_mem_.*' \
		--pmu-filter mips_cm3_pmu_1 -M Cm3Cache,Cm3Memory sleep 4
	want_sum 4 2
fi

check "every metric that is listed is tested" lists_wanted cm3_
check "every event is described" describes_events mips_cm3_pmu
check "the hit rate, by interval" shows cm3_l2_hit_rate -M Cm3Cache -I 500 --interval-count 3
check "which needs no multiplexing" eval '! took_turns'
check "all metrics at once" shows '.*' -M Cm3Cache,Cm3Memory,Cm3Axi sleep 4
check "which do" took_turns
finish
