#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Bus traffic comes back from a perf.data file as it went in.
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/metrics.sh"
need_pmu rpi

EVENT=rpi_axi_pmu/monitor=0,bus=3,counter=7,name=beats/
BURST='traffic axi bus=3 counter=rtrans count'

# reported: the counts that perf stat report shows, on one line
reported() {
	perf stat report -i perf.data 2>&1 | awk '/ beats/ { print $(NF - 1) }' | xargs
}

perf stat record -o perf.data -a -e $EVENT -- sh -c "$BURST=12345" 2>said
check "perf stat record reports no error" eval '! grep -i error said'
check "perf stat report reads its file" equal "$(reported)" 12345

perf stat record -o perf.data -a -e $EVENT -I 200 -- sh -c "$BURST=100; sleep 0.3; $BURST=7; sleep 0.2" 2>said
check "and shows each interval by itself" equal "$(reported)" '100 7 0'

# Each sample has the traffic since the one before, so they add up to all of it.
perf record -q -o perf.data -C "$(cat /sys/bus/event_source/devices/rpi_axi_pmu/cpumask)" -F 100 \
	-e "{cpu-clock,$EVENT}:S" -- sh -c "$BURST=1000; sleep 0.2; $BURST=234; sleep 0.2"
check "the samples of a profile carry the traffic" \
	equal "$(perf script -i perf.data -F period,event | awk '/beats/ { print $1 }' | xargs)" '1000 234'
finish
