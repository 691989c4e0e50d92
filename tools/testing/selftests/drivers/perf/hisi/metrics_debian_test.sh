#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Debian's perf has the faults that the metrics guide lists. If one goes, so must its row there.
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/metrics.sh"
need_pmu hisi
[ "$BOARD-$KERNEL" = kunpeng-v2-6.12 ] || skip_all "this needs kunpeng-v2 and Debian 13's perf"

# Two halves of one memory controller, which every perf adds up
SUM=hisi_sccl3_ddrc0/flux_rd/
for half in 0 1; do
	traffic hisi unit=hisi_sccl3_ddrc0_$half event=0x84 rate=1000000 || exit
done

check "one run shows the sum" near "$(counts -e $SUM sleep 2)" 4000000 2
check "repeated runs show the first PMU" near "$(counts -r 3 -e $SUM sleep 2)" 2000000 2

hold hisi_sccl3_ddrc0_1
check "a sum leaves out a PMU that was not counted" near "$(counts -e $SUM sleep 2)" 2000000 2
check "which -A shows" equal "$(counts -A -e $SUM sleep 1 >/dev/null && column 2 'not counted')" \
	'<not counted>'
check "a run that was not counted is averaged in as 0" \
	near "$(counts -r 2 --post "$RELEASE" -e hisi_sccl3_ddrc0_1/flux_rd/ sleep 2)" 1000000 2
check "at 100%" equal "$(column 6 flux_rd)" 100.00

check "a Hip09 metric fails" eval '! perf stat -a -M cpa_p0_avg_bw true'
finish
