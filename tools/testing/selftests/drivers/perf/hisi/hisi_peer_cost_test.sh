#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# hisi_peer_cost_test.sh L3C [metrics]: register accesses of "perf stat" under both drivers.
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/hisi_peer.sh"
need_model hisi

pmu=${1:?name an L3C}
rate=10000000

accesses() {
	traffic accesses | awk -F '[ =]' '{ print $2 + $4 }'
}

# stat_second EVENTS: leaves the counts of codes 1 to EVENTS in $got, and the accesses in $cost
stat_second() {
	cost=$(accesses)
	got=$(counts -e "$(seq "$1" | sed "s|.*|$pmu/event=&/|" | paste -s -d ,)" -- sleep 1)
	cost=$(($(accesses) - cost))
}

# all_near EVENTS: code N has N times the rate
all_near() {
	code=0
	for count in $got; do
		code=$((code + 1))
		near "$count" $((code * rate)) 1 || return
	done
	equal "$code" "$1"
}

for code in $(seq 12); do
	traffic hisi unit="$pmu" event="$code" rate=$((code * rate))
done
for driver in upstream ours; do
	use_driver $driver
	echo 4 >"/sys/bus/event_source/devices/$pmu/perf_event_mux_interval_ms"
	# Ours clears the unit at its first use, once for each load.
	counts -e "$pmu/event=1/" true >/dev/null
	for events in 1 8 12; do
		stat_second $events
		echo "$cost" >/tmp/cost-$driver-$events
		check "$driver: each of $events counts is within 1%" all_near $events
	done
done
traffic stop

# The accesses of ten intervals of the three metric groups, while every unit is busy
ten_intervals() {
	for intervals in 2 12; do
		before=$(accesses)
		perf stat -a -I 100 --interval-count $intervals -M HisiMemory,HisiCache,HisiLocality \
			2>/dev/null || return
		echo $(($(accesses) - before))
	done | awk 'NR == 1 { short = $1 } NR == 2 { print $1 - short }'
}

if [ "${2:-}" = metrics ]; then
	for driver in upstream ours; do
		use_driver $driver
		for unit in /sys/bus/event_source/devices/hisi_*; do
			for code in 0 1 2 3; do
				traffic hisi unit="${unit##*/}" event=$code rate=$rate
			done
		done
		ten_intervals >/dev/null
		ten_intervals >/tmp/cost-$driver-metric
		traffic stop
	done
fi

# cheaper EVENTS FACTOR
cheaper() {
	read -r ours <"/tmp/cost-ours-$1"
	read -r upstream <"/tmp/cost-upstream-$1"
	echo "# $pmu, $1 event(s) for 1 s: $ours accesses, upstream $upstream (emulated)"
	[ "$ours" -gt 0 ] && [ $((ours * $2)) -le "$upstream" ]
}

check "one event costs no more than upstream" cheaper 1 1
check "eight events cost at most a third" cheaper 8 3
check "twelve events, multiplexed, cost at most a third" cheaper 12 3
[ "${2:-}" != metrics ] || check "the metrics cost no more an interval" cheaper metric 1
finish
