#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Boards: i6500 eyeq6h-io eyeq6h
set -e

show() {
	printf '\n# %s\n' "$*"
	"$@" 2>&1
}

echo "Emulated ${BOARD:?}: every count below but cycles is of traffic that this demo injects."
show perf list mips_cm3_pmu

for path in /sys/bus/event_source/devices/mips_cm3_pmu_*; do
	pmu=${path##*/}
	cluster=${pmu##*_}
	show traffic cm3 cluster="$cluster" event=1 port=0 command=3 l2=1 rate=900000
	show traffic cm3 cluster="$cluster" event=1 port=0 command=3 l2=0 rate=70000
	show traffic cm3 cluster="$cluster" event=1 port=1 command=3 l2=0 rate=30000
	show perf stat -a -e "$pmu/cm_requests_l2_hit/,$pmu/cm_requests_l2_miss/,$pmu/cycles/" sleep 1
done

echo "L2 misses of coherent reads from core 1:"
show perf stat -a -e "$pmu/cm_requests_l2_miss,coh_read,port1/" sleep 1

echo "Each cluster now also reads 2 million lines a second from memory, and writes half as many."
for path in /sys/bus/event_source/devices/mips_cm3_pmu_*; do
	traffic cm3 cluster="${path##*_}" event=3 direction=0 rate=2000000
	traffic cm3 cluster="${path##*_}" event=3 direction=1 rate=1000000
done
show uncorestat 1 1
