#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# bench_board.sh ours|upstream [scaled]: the guest's part of "make bench". Each line is
#	KERNEL DRIVER SUBJECT JOB ACCESSES CALLS WAKE-UPS INSTRUCTIONS KIB [MEAN_ERROR WORST_ERROR]
set -e
# shellcheck disable=SC3045 # busybox has it
ulimit -n 4096
driver=$1
devices=/sys/bus/event_source/devices
rate=100000000

# BOARD UNIT PMU COUNTERS CODES TERMS [TRAFFIC]
# Event n has TERMS followed by n % CODES, and so has its traffic unless that is given.
# On a Pi it is rwait, which wraps soonest and so costs the most polls.
units() {
	grep "^$BOARD " <<-EOF
		kunpeng920 l3c-v1 hisi_sccl1_l3c0 8 90 event=
		kunpeng920 hha-v1 hisi_sccl1_hha2 16 102 event=
		kunpeng920 ddrc-v1 hisi_sccl1_ddrc0 8 8 event=
		kunpeng-v2 l3c-v2 hisi_sccl1_l3c0 8 256 event=
		kunpeng-v2 l3c-filter hisi_sccl1_l3c1 8 256 tt_core=3,event=
		kunpeng-v2 hha-v2 hisi_sccl3_hha0 8 256 event=
		kunpeng-v2 ddrc-v2 hisi_sccl3_ddrc0_0 8 256 event=
		kunpeng-v2 sllc-v2 hisi_sccl3_sllc0 8 256 event=
		kunpeng-v2 pa-v2 hisi_sicl0_pa0 8 256 event=
		kunpeng-v2 cpa hisi_sicl0_cpa0 8 256 event=
		kunpeng-v2 uc hisi_sccl3_uc0_0 8 256 event=
		kunpeng-v3 l3c-v3 hisi_sccl0_l3c1_0 8 256 event=
		kunpeng-v3 noc hisi_scl0_noc0_0 4 32 event=
		kunpeng-v3 mn hisi_scl0_mn0 4 256 event=
		pi5-d0 pi-system rpi_axi_pmu 3 10 counter=6,bus= axi counter=rwait bus=
		pi5-d0 pi-vpu rpi_axi_pmu 3 10 monitor=1,counter=6,bus= axi monitor=1 counter=rwait bus=
		eyeq6h-io cm3-own mips_cm3_pmu_0 2 10 event=0x2 cm3 cluster=0 event=0x2
		eyeq6h-io cm3-remote mips_cm3_pmu_1 2 10 event=0x2 cm3 cluster=1 event=0x2
		i6500 cm3-irq mips_cm3_pmu_0 2 10 event=0x2 cm3 cluster=0 event=0x2
	EOF
}

# report JOB COMMAND...: the figures that the command prints, which stay in $figures
report() {
	job=$1
	shift
	figures=$("$@")
	echo "$KERNEL $driver $subject $job $figures"
}

# combine EXPRESSION A B: apply it to each of the first four figures, as a and b
combine() {
	echo "$2" | awk -v others="$3" "{
		split(others, other)
		for (i = 1; i <= 4; i++) { a = \$i; b = other[i]; printf \"%.2f \", $1 }
		print \$5
	}"
}

# perf_stat EVENTS PERF_ARG...: its cost, and the errors of its counts once they are scaled.
# The scaling is done here, as the CSV has neither the time enabled nor a precise percentage.
perf_stat() {
	events=$(seq 0 $(($1 - 1)) |
		awk -v codes="$codes" "{ print \"$pmu/$terms\" \$1 % codes \"/\" }" | paste -s -d ,)
	shift
	cost=$(bench_cost perf stat -a --no-scale -x ';' -o /tmp/counts -e "$events" "$@")
	awk -F ';' -v cost="$cost" -v rate=$rate '/\// {
		first = $3 ~ /\// ? 1 : 2
		count = $first; running = $(first + 3)
		error = running > 0 ? 100 * count / (rate * running / 1e9) - 100 : 100
		if (error < 0) error = -error
		if (error > worst) worst = error
		sum += error; counts++
	}
	END { print cost, sum / counts, worst + 0 }' /tmp/counts
}

# What one more interval costs, without the start and the stop
one_read() {
	short=$(perf_stat 1 -I 10 --interval-count 10)
	long=$(perf_stat 1 -I 10 --interval-count 110)
	combine '(a - b) / 100' "$long" "$short"
}

# start_traffic EVENTS
start_traffic() {
	traffic stop
	for code in $(seq 0 $(($1 < codes ? $1 - 1 : codes - 1))); do
		# shellcheck disable=SC2086 # it is several words
		traffic ${source:-hisi unit=$pmu event=}$code rate=$rate
	done
}

unit_jobs() {
	start_traffic $((3 * counters))
	# The first use after a load also clears the unit.
	perf_stat 1 true >/dev/null

	report one perf_stat 1 sleep 1
	report full perf_stat "$counters" sleep 1
	full=$figures
	[ "$subject" != pi-vpu ] || report 2x perf_stat $((2 * counters)) sleep 1
	report 3x perf_stat $((3 * counters)) sleep 1
	report monitor perf_stat "$counters" -I 1000 --interval-count 10
	report fast perf_stat 1 -I 10 --interval-count 100
	report unread perf_stat "$counters" sleep 100
	report polls combine '(a - b) / 99' "$figures" "$full"
	report read one_read
	traffic stop
	report idle-read one_read

	[ "$subject" = l3c-v2 ] || return 0
	start_traffic "$codes"
	report 100 perf_stat 100 sleep 1
	report 1000 perf_stat 1000 sleep 5
	traffic stop
}

kernel_kib() {
	sleep 1
	echo 1 >/proc/sys/vm/stat_refresh
	awk '/^(Slab|Percpu|VmallocUsed):/ { sum += $2 } END { print sum }' /proc/meminfo
}

# The memory here is what the kernel keeps, not what modprobe takes.
load() {
	# Upstream's driver takes the registers as it finds them.
	[ "$driver" = ours ] || traffic hisi-reset
	before=$(kernel_kib)
	cost=$(bench_cost drivers "$driver")
	echo "${cost% *} $(($(kernel_kib) - before))"
}

# monitor NAME COMMAND...: the command takes its number of intervals last.
monitor() {
	name=$1
	shift
	bench_cost "$@" 1 >/dev/null
	short=$(bench_cost "$@" 1)
	long=$(bench_cost "$@" 21)
	report "$name-interval" combine '(a - b) / 20' "$long" "$short"
	report "$name-start" combine 'a - b' "$short" "$figures"
}

# Each event of the monitors below has traffic, but for the Pi's devices that share a bus.
make_board_busy() {
	if [ "$FAMILY" = rpi ]; then
		for bus in $(seq 0 9); do
			traffic axi bus="$bus" counter=rtrans rate=$rate
			traffic axi bus="$bus" counter=wtrans rate=$rate
		done
		return
	fi
	for unit in "$devices"/hisi_*; do
		for code in 0 1 2 3; do
			traffic hisi unit="${unit##*/}" event=$code rate=$((rate / (code + 1)))
		done
	done
}

# monitors METRICS
monitors() {
	make_board_busy
	# Debian's perf does not have our metrics.
	[ "$KERNEL" != plain ] ||
		monitor perf perf stat -a -A -o /dev/null -M "$1" -I 1000 --interval-count
	monitor uncorestat uncorestat 1
	traffic stop
	[ "$subject-$KERNEL-$driver" != kunpeng920-plain-ours ] ||
		report uncorestat-day bench_cost uncorestat --only die1_l3c0 10 8640
}

subject=$BOARD${2:+-$2}
[ "${DRIVER:?}" != none ] || report load load
report list bench_cost perf list
case $BOARD in
kunpeng920) monitors HisiMemory,HisiCache,HisiLocality ;;
pi5-d0) monitors AxiDevices ;;
esac
[ -z "$2" ] || exit 0

units | while read -r _ subject pmu counters codes terms source; do
	unit_jobs
done
