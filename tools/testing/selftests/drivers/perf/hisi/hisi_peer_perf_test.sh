#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The documented perf commands, and perf's own HiSilicon tables, under both drivers.
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/hisi_peer.sh"
need_model hisi

# bursts ARGUMENTS...: a script that sends one burst for each
bursts() {
	printf 'traffic hisi unit=hisi_%s\n' "$@"
}

# shows WANTED EVENTS BURST...
shows() {
	wanted=$1 events=$2
	shift 2
	equal "$(counts -e "$events" -- sh -ec "$(bursts "$@")")" "$wanted"
}

# Only perf's Hip08 table has a description for these.
described() {
	perf list --long-desc "$1" | tr -s ' \n' ' ' | grep -q "$2"
}

# (64 * 100 + 64 * 200 + 32 * 400) / 1000, from events that only perf's Hip09 table names
cpa_metric() {
	perf stat -a -M cpa_p0_avg_bw -- sh -ec "$(bursts 'sicl0_cpa0 event=0xe1 count=100' \
		'sicl0_cpa0 event=0x83 count=200' 'sicl0_cpa0 event=0x84 count=400' \
		'sicl0_cpa0 event=0 count=1000')" 2>&1 | grep -q -E '# +32\.0+ +cpa_p0_avg_bw'
}

kunpeng920() {
	check "$1: by name and by code" shows '11 11' \
		hisi_sccl3_l3c0/rd_hit_cpipe/,hisi_sccl3_l3c0/config=0x02/ \
		'sccl3_l3c0 event=2 count=11' 'sccl1_l3c0 event=2 count=500'
	check "$1: Hip08 table" described rd_hit_cpipe 'Total read hits'
	check "$1: Hip08 events" shows '12 13' \
		hisi_sccl7_ddrc3/flux_rcmd/,hisi_sccl5_hha6/edir-hit/ \
		'sccl7_ddrc3 event=3 count=12' 'sccl5_hha6 event=0x43 count=13'
}

kunpeng_v2() {
	l3c=hisi_sccl3_l3c0
	check "$1: tt_core" shows 3 $l3c/config=0x02,tt_core=0x3/ 'sccl3_l3c0 event=2 count=1' \
		'sccl3_l3c0 event=2 core=1 count=2' 'sccl3_l3c0 event=2 core=2 count=4'
	check "$1: tt_req" shows 5 $l3c/config=0x02,tt_req=0x4/ \
		'sccl3_l3c0 event=2 req=4 count=5' 'sccl3_l3c0 event=2 req=5 count=60'
	check "$1: two data sources" shows '7 8' \
		$l3c/config=0xb9,datasrc_cfg=0xE/,$l3c/config=0xb9,datasrc_cfg=0xF/ \
		'sccl3_l3c0 event=0xb9 datasrc=0xe count=7' 'sccl3_l3c0 event=0xb9 datasrc=0xf count=8'
	check "$1: three events with one filter" shows '1 2 3' \
		$l3c/event=0x80,tt_core=0xff/,$l3c/event=0xb8,tt_core=0xff/,$l3c/event=0xce,tt_core=0xff/ \
		'sccl3_l3c0 event=0x80 count=1' 'sccl3_l3c0 event=0xb8 count=2' \
		'sccl3_l3c0 event=0xce count=3' 'sccl3_l3c0 event=0xce core=8 count=40'
	check "$1: a tag from the L3C, at the HHA" shows '0 9' \
		$l3c/l3c_ref,tt_core=0x2/,hisi_sccl3_hha0/rx_ops_num,tracetag_en=1/ \
		"sccl3_hha0 event=0 from=$l3c core=1 count=9" "sccl3_hha0 event=0 from=$l3c count=90"
	check "$1: Hip09 metric" cpa_metric
}

kunpeng_v3() {
	check "$1: by name, and in an ext region" shows '21 22' \
		hisi_sccl0_l3c1_0/rd_spipe/,hisi_sccl0_l3c1_0/event=0x1,ext=1/ \
		'sccl0_l3c1_0 event=0x18 count=21' 'sccl0_l3c1_0 event=1 region=1 count=22' \
		'sccl0_l3c1_0 event=1 count=300' 'sccl0_l3c1_0 event=0x18 region=2 count=400'
}

for driver in upstream ours; do
	use_driver $driver
	case $BOARD in
	kunpeng920) kunpeng920 $driver ;;
	kunpeng-v2) kunpeng_v2 $driver ;;
	kunpeng-v3) kunpeng_v3 $driver ;;
	esac
done
finish
