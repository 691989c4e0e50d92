#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# bench_board.sh ours|upstream [scaled]: part of "make bench", on a fresh boot with no driver.
# Lines are those of bench_cost, with the label DRIVER UNIT LOAD FILTERED.
set -e
# shellcheck disable=SC3045 # busybox has it
ulimit -n 4096
driver=$1
devices=/sys/bus/event_source/devices

# BOARD UNIT PMU SLOTS TERMS CODES FILTER
units() {
	grep "^$BOARD " <<-EOF
		kunpeng920 l3c-v1 hisi_sccl1_l3c0 8 event= 90
		kunpeng920 hha-v1 hisi_sccl1_hha2 16 event= 102
		kunpeng920 ddrc-v1 hisi_sccl1_ddrc0 8 event= 8
		kunpeng-v2 l3c-v2 hisi_sccl1_l3c0 8 event= 256 tt_core=3
		kunpeng-v2 hha-v2 hisi_sccl3_hha0 8 event= 256 srcid_cmd=1
		kunpeng-v2 ddrc-v2 hisi_sccl3_ddrc0_0 8 event= 256
		kunpeng-v2 sllc-v2 hisi_sccl3_sllc0 8 event= 256 tgtid_max=5
		kunpeng-v2 pa-v2 hisi_sicl0_pa0 8 event= 256 srcid_cmd=1
		kunpeng-v2 cpa hisi_sicl0_cpa0 8 event= 256
		kunpeng-v2 uc-v2 hisi_sccl3_uc0_0 8 event= 256 rd_req_en=1
		kunpeng-v3 l3c-v3 hisi_sccl0_l3c1_0 8 event= 256 tt_req=4
		kunpeng-v3 ddrc-v3 hisi_sccl0_ddrc0_0 8 event= 256
		kunpeng-v3 sllc-v3 hisi_sccl0_sllc0 8 event= 256 tgtid_max=5
		kunpeng-v3 pa-v3 hisi_sicl2_pa0 8 event= 256 srcid_cmd=1
		kunpeng-v3 h60pa hisi_sicl2_h60pa0 8 event= 256 srcid_cmd=1
		kunpeng-v3 uc-v3 hisi_sccl0_uc0_0 8 event= 256 rd_req_en=1
		kunpeng-v3 noc hisi_scl0_noc0_0 4 event= 32 tt_en=1
		kunpeng-v3 mn hisi_scl0_mn0 4 event= 256
		kunpeng-v3 mn-v2 hisi_scl0_mn1 4 event= 256
		kunpeng-v3 its hisi_scl2_its0 4 event= 256 int_en=1
		pi4 pi-system rpi_axi_pmu 3 counter=6,bus= 12 filter=1
		pi4 pi-vpu rpi_axi_pmu 3 monitor=1,counter=6,bus= 12 filter=1
		eyeq6h-io cm3-local mips_cm3_pmu_0 2 event=0x2 10 qual=1
		eyeq6h-io cm3-remote mips_cm3_pmu_1 2 event=0x2 10 qual=1
		i6500 cm3-irq mips_cm3_pmu_0 2 event=0x2 10 qual=1
	EOF
}

cost() {
	bench_cost "$(printf '%s\t' "$driver" "$1" "$2")$3" "$4" ${5:+"$5" "$6" "$7" "$8"} ${9:+"$9"}
}

kernel_kib() {
	echo 1 >/proc/sys/vm/stat_refresh
	awk '/^(Slab|Percpu|VmallocUsed):/ { sum += $2 } END { print sum }' /proc/meminfo
}

whole_board() {
	# Upstream's driver takes the registers as it finds them.
	[ "$driver" = ours ] || traffic hisi-reset
	sleep 1
	before=$(kernel_kib)
	line=$(cost load PMUS - "drivers $driver")
	sleep 1
	used=$(($(kernel_kib) - before))
	pmus=$(find $devices/ -name 'hisi*' -o -name 'rpi*' -o -name 'mips*' | wc -l)
	echo "$line" | sed "s/PMUS/$BOARD:$pmus/"
	printf '%s\tmemory\t%s\t-\tcommand\t0\t0\t0\t0\t%s\n' "$driver" "$BOARD:$pmus" "$used"
	cost list "$BOARD:$pmus" - "perf list >/dev/null 2>&1"
}

each_unit() {
	units | while read -r _ unit pmu slots terms codes filter; do
		[ -e "$devices/$pmu" ] || continue
		for with in "" $filter; do
			for load in 1:one "$slots:full" $((3 * slots)):3x; do
				cost "$unit:$slots" "${load#*:}" "${with:--}" "$pmu" \
					"${with:+$with,}$terms" "$codes" "$slots" "${load%:*}"
			done
		done
		[ "$unit" = l3c-v2 ] || continue
		for events in 10 100 1000; do
			cost crowd "$events" - "$pmu" "$terms" "$codes" "$slots" "$events" rotate
		done
	done
}

whole_board
[ "$2" = scaled ] || each_unit
