#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Our perf's sums over PMUs, and averages over runs, are right or marked.
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/metrics.sh"
need_pmu hisi

case $BOARD in
kunpeng920) read=1 access=0 hit=2 event=rd_cpipe ;;
kunpeng-v2) read=0x84 access=0xb8 hit=0x48 event=l3c_ref ;;
*) skip_all "this knows the event codes of kunpeng920 and kunpeng-v2 only" ;;
esac

cd /sys/bus/event_source/devices || exit
ddrcs=$(echo hisi_*_ddrc*) l3cs=$(echo hisi_*_l3c*)
first=${l3cs%% *} last=${l3cs##* }
cd /tmp || exit

for unit in $ddrcs; do
	traffic hisi unit="$unit" event=$read rate=4000000 || exit
done
# Only the first cache has hits, so a sum without any one cache gives another hit rate.
for unit in $l3cs; do
	traffic hisi unit="$unit" event=$access rate=1000000 || exit
done
traffic hisi unit="$first" event=$hit rate=900000 || exit
want hisi_ddr_read_bandwidth "128 * $(echo "$ddrcs" | wc -w)"
want hisi_l3_hit_rate "90 / $(echo "$l3cs" | wc -w)"

# not_counted PERF_STAT_ARG...: a sum is shown as that, and so is the hit rate
not_counted() {
	perf stat -a -o shown -M hisi_l3_hit_rate "$@" sleep 0.3 &&
		grep -q "<not counted> *$event" shown &&
		grep -q '# <not counted> *% *hisi_l3_hit_rate' shown && return
	sed 's/^/# /' shown
	false
}

# average COUNT PERCENT PERF_STAT_ARG...: of three runs on the last cache, to within 2%
average() {
	count=$1 percent=$2
	shift 2
	counts -r 3 -e "$last/$event/" "$@" >/dev/null &&
		near "$(awk -F ';' '/^[^#]/ { print $(NF - 7) }' /tmp/counts)" "$count" 2 &&
		near "$(awk -F ';' '/^[^#]/ { print $(NF - 2) }' /tmp/counts)" "$percent" 2
}

check "repeated runs give what one gives" \
	shows hisi_ddr_read_bandwidth -r 3 -M hisi_ddr_read_bandwidth sleep 1

for mode in --scale -A; do
	hold "$last"
	check "a run that was not counted marks the average, with $mode" \
		average 2000000 66 $mode --post "$RELEASE" sleep 2
done
# The first run is released half way through.
hold "$last"
check "so does a partial run" average 2000000 83 -- sh -c 'sleep 1; rm -f /tmp/held; sleep 1'

hold "$first"
check "a sum without its first unit is not counted" not_counted
release
hold "$last"
check "nor is one without its last" not_counted
check "nor by interval" not_counted -I 100
check "nor by socket" not_counted --per-socket
check "nor over repeated runs" not_counted -r 2
check "CSV has no value for the metric" equal \
	"$(counts -M hisi_l3_hit_rate sleep 0.3 >/dev/null && column 6 _hit_rate)" ''
check "other sums are still counted" \
	shows hisi_ddr_read_bandwidth -M hisi_ddr_read_bandwidth sleep 1
: >/tmp/wanted
want hisi_l3_hit_rate 90
check "a unit that was not asked is no missing part" \
	shows hisi_l3_hit_rate --pmu-filter "$first" -M hisi_l3_hit_rate sleep 1
release

# The first interval has a part of that CPU's time, and the second has none.
cpus=$(nproc)
counts -e cpu-clock -I 1000 --interval-count 2 -- sh -c \
	"echo 0 >/sys/devices/system/cpu/cpu$((cpus - 1))/online; sleep 2.1" >/dev/null
check "nor is a CPU that has gone offline" \
	near "$(column 2 cpu-clock | cut -d ' ' -f 2)" $((1000 * (cpus - 1))) 2
echo 1 >/sys/devices/system/cpu/cpu$((cpus - 1))/online
finish
