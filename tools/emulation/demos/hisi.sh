#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Boards: kunpeng920 kunpeng-v2 kunpeng-v3
set -e

case $BOARD in
kunpeng920) l3c=hisi_sccl3_l3c0 ddrc=hisi_sccl3_ddrc0 read=0x01 write=0x00 ;;
kunpeng-v2) l3c=hisi_sccl3_l3c0 ddrc=hisi_sccl3_ddrc0_0 read=0x84 write=0x83 code=0xb8 ;;
kunpeng-v3) l3c=hisi_sccl0_l3c1_0 ddrc=hisi_sccl0_ddrc0_0 read=0x84 write=0x83 code=0xbc ;;
esac

show() {
	printf '\n# %s\n' "$*"
	"$@" 2>&1
}

echo "The PMUs of an emulated $BOARD:"
(cd /sys/bus/event_source/devices && echo hisi_* | fold -s -w 78)
show perf list --no-desc --unit "$ddrc" pmu | grep -v -E 'descriptor|breakpoint|^Metrics'

printf '\nOne memory controller now reads 8 GB and writes 2 GB a second, 32 bytes at a time.\n'
traffic hisi unit="$ddrc" event="$read" rate=250000000
traffic hisi unit="$ddrc" event="$write" rate=62500000
events=$ddrc/flux_rd/,$ddrc/flux_wr/
[ "$DRIVER" = upstream ] || events=$events,$ddrc/read_bytes/,$ddrc/write_bytes/
show perf stat -a -e "$events" sleep 1

if [ "$BOARD" = kunpeng920 ]; then
	echo "One L3 cache now takes 50 million reads a second, of which 40 million hit."
	traffic hisi unit="$l3c" event=0x00 rate=50000000
	traffic hisi unit="$l3c" event=0x02 rate=40000000
	show perf stat -a -e "$l3c/rd_cpipe/,$l3c/rd_hit_cpipe/" sleep 1
else
	echo "Cores 0 and 1 now make 10 and 30 million references a second to one L3 cache."
	echo "It has one core filter, so these events must take turns."
	traffic hisi unit="$l3c" event="$code" core=0 rate=10000000
	traffic hisi unit="$l3c" event="$code" core=1 rate=30000000
	show perf stat -a -e "$l3c/l3c_ref,tt_core=1/,$l3c/l3c_ref,tt_core=2/,$l3c/l3c_ref/" sleep 1
fi

echo "The same traffic, for the whole machine. The home agents have none, and so no shares."
show uncorestat 1 1
