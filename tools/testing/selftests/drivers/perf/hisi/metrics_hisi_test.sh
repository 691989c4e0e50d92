#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# HiSilicon's metrics and descriptions in perf. Units of a kind differ in rates and in ratios.
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/loads.sh"
. "$(dirname "$0")/../lib/metrics.sh"
need_pmu hisi

load_hisi
want hisi_ddr_read_bandwidth "3 * 32 * $ddrc_sum"
want hisi_ddr_write_bandwidth "2 * 32 * $ddrc_sum"
want hisi_l3_hit_rate "100 * 4 * $l3c_sum / (6 * $l3c_sum + 3 * $l3c)"
want hisi_cross_die_share "100 * 2 * $hha_sum / (5 * $hha_sum + 4 * $hha)"
want hisi_cross_socket_share "100 * $hha_sum / (5 * $hha_sum + 4 * $hha)"

check "every metric that is listed is tested" lists_wanted hisi_
check "every event is described" describes_events hisi_
check "all metrics at once, by interval" \
	shows '.*' -M HisiMemory,HisiCache,HisiLocality -I 2000 --interval-count 2
check "which needs no multiplexing" eval '! took_turns'

if [ "$BOARD" != kunpeng920 ]; then
	check "the hit rate beside a filter that it cannot share" \
		shows hisi_l3_hit_rate -M HisiCache -e 'hisi_sccl*_l3c*/event=2,tt_core=1/' sleep 1
	check "which does" took_turns
fi

: >/tmp/wanted
want hisi_ddr_read_bandwidth "3 * 32 * $ddrc"
check "one controller" shows '.*' --pmu-filter "$last_ddrc" -M hisi_ddr_read_bandwidth sleep 2
check "each controller" equal "$(perf stat -a -A -x ';' -M hisi_ddr_read_bandwidth sleep 2 2>&1 |
	awk -F ';' '/hisi_ddr/ { printf "%.0f\n", $(NF - 1) / 96 }' | sort -n | xargs)" \
	"$(seq $ddrc | xargs)"
check "a described byte event keeps its scale" \
	near "$(counts -e "$last_ddrc/read_bytes/" sleep 2)" $((2 * 3000000 * 32 * ddrc)) 1

# perf's own tables
case $BOARD in
kunpeng920)
	check "Hip08 events keep their description" \
		eval 'perf list flux_rd | grep -q "DDRC total read operations"'
	check "Hip08 events count" near "$(counts -e "$last_ddrc/flux_wr/" sleep 2)" \
		$((4000000 * ddrc)) 1
	;;
kunpeng-v2)
	for unit in hisi_sicl0_cpa0 hisi_sicl2_cpa0; do
		hisi_stream 0 100; hisi_stream 0xe1 30; hisi_stream 0x83 20; hisi_stream 0x84 10
	done
	want cpa_p0_avg_bw "(64 * 30 + 64 * 20 + 32 * 10) / 100"
	check "a Hip09 metric" shows cpa_p0_avg_bw -M cpa_p0_avg_bw sleep 1
	check "which still has a line for each unit" equal "$(grep -c _avg_bw /tmp/shown)" 2
	;;
esac
finish
