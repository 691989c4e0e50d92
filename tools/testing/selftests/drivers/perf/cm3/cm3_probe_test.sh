#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# cm3_probe_test.sh [WORD]...: the CM3 driver has logged what these words stand for,
# and each PMU has as many counters as it said.
. "$(dirname "$0")/../lib/checks.sh"
need_model cm3

counters=${COUNTERS:-2}
cluster=0
for word; do
	case $word in
	unusable) echo "CPUs in several clusters: overflow interrupt not usable, polling"; continue ;;
	interrupt) word="overflow interrupt" ;;
	esac
	echo "mips_cm3_pmu_$cluster: $counters counters + cycles, $word"
	cluster=$((cluster + 1))
done >wanted

check "messages" equal "$(dmesg | sed -n 's/.*mips_cm3_pmu coherency-manager: //p')" "$(cat wanted)"
check "PMUs" equal "$(find /sys/bus/event_source/devices/ -name 'mips_cm3*' | wc -l)" $cluster

while [ $((cluster -= 1)) -ge 0 ]; do
	pmu=mips_cm3_pmu_$cluster
	group=$pmu/cycles/
	size=0
	# perf's clock may move only once a tick.
	echo "traffic cm3 cluster=$cluster event=3 count=7; sleep 0.01" >workload
	for event in mem_reads mem_writes cm_requests; do
		count=$(counts -e "{$group,$pmu/$event/}" sh workload 2>/dev/null |
			cut -d ' ' -f $((size + 2)))
		case $count in [07]) ;; *) break ;; esac
		group=$group,$pmu/$event/
		size=$((size + 1))
	done
	check "counters of $pmu" equal $size "$counters"
done

finish
