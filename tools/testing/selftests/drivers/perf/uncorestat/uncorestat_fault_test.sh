#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# While the machine misbehaves, a figure is right, or marked, or unknown.
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/uncorestat.sh"
. "$(dirname "$0")/../lib/loads.sh"
need_pmu any

PMUS=/sys/bus/event_source/devices
expect_in_log 'no longer affine to'

# during COMMAND...: run that half way through the second of four intervals.
during() {
	uncorestat --json -v ${only:+--only "$only"} 1 4 >/tmp/shown &
	watcher=$!
	sleep 1.5
	"$@"
	wait $watcher
}

# beside EVENTS: two intervals, while perf has those events open
beside() {
	perf stat -a -o /dev/null -e "$1" -- sh -c 'uncorestat --json -v 1 2 >/tmp/shown'
}

# Whether the first and the last interval are as wanted
recovers() {
	has 1 && has 4
}

second_is_marked() {
	sed -n 2p /tmp/shown | grep -q "\"name\":\"$row\"[^}]*\"seen\":0"
}

move_owner() {
	owner=$(cat "$PMUS/$1/cpumask")
	cpu "$owner" 0 && cpu "$owner" 1
}

# Under Linux's driver, the events stay on a CPU that it no longer knows of, and stop with it.
strand_events() {
	cpu 4 0 && cpu 5 0
	outsider=$(cat "$PMUS/$1/cpumask")
	cpu 4 1 && cpu 5 1
	[ "$outsider" = -1 ] || { cpu "$outsider" 0 && cpu "$outsider" 1; }
}

refuses_to_unload() {
	! rmmod "$(awk 'NR == 1 { print $1 }' /proc/modules)" 2>/dev/null
}

forget
case $FAMILY in
rpi)
	only=cpu row=cpu pmu=rpi_axi_pmu key=read_beats_per_second
	# shellcheck disable=SC2046 # its terms
	traffic axi $(cpu_bus) counter=rtrans rate=3000000
	want cpu "$key" 3e6
	want cpu seen 1
	;;
cm3)
	row=total pmu=mips_cm3_pmu_0 key=requests_per_second
	load_cm3 0 1
	want total "$key" 5e6
	;;
hisi)
	[ "$BOARD" = kunpeng920 ] && pmu=hisi_sccl3_ddrc0 code=1 || pmu=hisi_sccl3_ddrc0_0 code=0x84
	row=die3 key=read_bytes_per_second
	traffic hisi unit="$pmu" event="$code" rate=2000000
	want die3 "$key" 64e6
	want die3 seen 1
	;;
esac

if [ -e /sys/devices/system/cpu/cpu0/online ] && [ "$FAMILY" != cm3 ]; then
	check "it goes on when the PMU's CPU goes offline" during move_owner "$pmu"
	check "and is exact before and after" recovers
	check "the interval with the move is marked" second_is_marked
fi
if grep -q . /proc/modules && [ "$DRIVER" = ours ]; then
	check "it goes on when root tries to unload the driver" during refuses_to_unload
	check "and loses nothing" has
fi

case $FAMILY in
rpi)
	during traffic axi-reset
	check "it is exact before and after a reset" recovers
	check "the interval with the reset is marked" second_is_marked

	forget && want cpu seen 0 && want cpu "$key" null
	beside '{rpi_axi_pmu/bus=0/,rpi_axi_pmu/bus=1/,rpi_axi_pmu/bus=2/}:D'
	check "pinned events leave it unknown" has
	;;
cm3)
	forget
	want cluster0 "$key" 5e6
	want cluster1 "$key" null
	want total "$key" null
	want total hit_rate null
	beside '{mips_cm3_pmu_1/mem_axi_r/,mips_cm3_pmu_1/mem_axi_w/}:D'
	check "pinned events leave one cluster, and the total, unknown" has

	if [ "$BOARD" = eyeq6h-io ]; then
		load_cm3 1 3
		during traffic cm3-power cluster=1 state=off
		forget && want total "$key" 20e6
		check "a cluster goes down" has 1
		forget && want total "$key" 5e6 && want cluster1 "$key" 0 && want cluster1 hit_rate null
		check "and then has no traffic" has 4

		during traffic cm3-power cluster=1 state=on 2>/tmp/said
		forget && want total "$key" null && want cluster0 "$key" 5e6
		check "one that is down from the start is unknown" has 1
		check "it says so" grep -q 'mips_cm3_pmu_1 .*powered down' /tmp/said
		forget && want total "$key" 20e6
		check "until it comes up" has 4
	fi
	;;
hisi)
	load_hisi
	forget
	want die3 hit_rate null
	want die3_l3c0 seen 0
	want total hit_rate null
	want "$(cd $PMUS && echo hisi_sccl1_l3c[08] | sed s/hisi_sccl/die/)" hit_rate partial
	want "$row" seen 1
	beside "{$(seq -s , 0 7 | sed -E 's|[0-9]|hisi_sccl3_l3c0/event=0x2&/|g')}:D"
	check "pinned events leave one cache, its die and the total unknown" has

	if [ "$BOARD" = kunpeng-v2 ]; then
		# Core 1 adds hits to core 0's rate, so a count that is narrowed to either one shows.
		traffic stop
		for core in 0 1; do
			traffic hisi unit=hisi_sccl3_l3c0 event=0xb8 core=$core rate=4000000
			traffic hisi unit=hisi_sccl3_l3c0 event=0x48 core=$core rate=$((1000000 + core * 2000000))
		done
		forget && want die3_l3c0 hit_rate 0.5 && want die3_l3c0 seen partial
		beside hisi_sccl3_l3c0/event=2,tt_core=1/
		check "another user's filter does not narrow it" has
		forget && want die3_l3c0 hit_rate null
		beside hisi_sccl3_l3c0/event=2,tt_core=1/D
		check "nor does a pinned one" has
	fi

	if [ "$BOARD" = kunpeng920 ]; then
		traffic stop
		traffic hisi unit=hisi_sccl3_ddrc0 event=1 rate=2000000
		forget && want die3 "$key" 64e6 && want die3 seen 1
		during strand_events hisi_sccl3_ddrc0
		check "it is exact before and after a die loses all its CPUs" recovers
	fi
	;;
esac
finish
