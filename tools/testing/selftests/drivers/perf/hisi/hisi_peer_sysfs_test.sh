#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Every sysfs file of the kernel's own HiSilicon driver is the same under ours.
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/hisi_peer.sh"
need_model hisi

cd /sys/bus/event_source/devices || exit

# Each file as "path:text" and "path mode", and each PMU's parent; "type" is dynamic.
snapshot() {
	set -- hisi_*/format/* hisi_*/events/* hisi_*/cpumask hisi_*/associated_cpus hisi_*/identifier
	{
		grep '' "$@"
		stat -c '%n %a' "$@"
		stat -c %N hisi_*
	} | sort
}

# The formats and events that the table gives to the board's units. An HHA follows its VERSION.
from_table() {
	index=0
	while unit=$(traffic hisi-unit index=$index) && [ -n "$unit" ]; do
		echo "$unit"
		index=$((index + 1))
	done | awk 'NR == FNR { rows[$1] = rows[$1] " " $3 ($3 == "event" ? "s/" : "/") $4 ":" $5; next }
		$2 == "hha-v2" { $3 = "HISI0244" }
		{ for (n = split(rows[$3], row); n; n--) print $1 "/" row[n] }' \
		"$(dirname "$0")/hisi-abi.tsv" - | sort
}

# within PART WHOLE: every line of one file is in the other
within() {
	[ -s "$1" ] && ! comm -23 "$1" "$2" | head | sed "s|^|# not in $2: |" | grep .
}

for driver in upstream ours; do
	use_driver $driver
	snapshot >/tmp/$driver
done
from_table >/tmp/table
grep -E '/(format|events)/.*:' /tmp/upstream >/tmp/upstream-abi

check "upstream has every row of the table" within /tmp/table /tmp/upstream
check "the table has every format and event of upstream" within /tmp/upstream-abi /tmp/table
check "we have every file of upstream, with its text and mode" within /tmp/upstream /tmp/ours

# The CPUs are in pairs: two clusters of one die, then another die.
case $BOARD in
kunpeng920) wanted='sccl1_l3c0=0-1 sccl1_l3c1=2-3 sccl1_ddrc0=0-3 sccl3_l3c0=4-5 sccl3_l3c1=' ;;
kunpeng-v2) wanted='sccl1_l3c0=0-1 sccl1_l3c1=2-3 sccl3_hha0=4-5 sicl0_pa0=' ;;
kunpeng-v3) wanted='sccl0_l3c0_0=0-1 sccl0_l3c1_0=2-3 sccl0_hha0=0-3 sccl1_l3c0_0=4-5 sicl2_pa0=' ;;
esac
for pair in $wanted; do
	echo "hisi_${pair%=*}/associated_cpus:${pair#*=}"
done | sort >/tmp/places
check "upstream finds the CPUs where the board put them" within /tmp/places /tmp/upstream
finish
