#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# hisi_topology_test.sh [TREE]: the names of HiSilicon PMUs, their CPUs, and their byte events.
. "$(dirname "$0")/../lib/checks.sh"
need_pmu hisi

cd /sys/bus/event_source/devices || exit

# counts_burst PMU [COMMAND]: COMMAND runs between two bursts
counts_burst() {
	burst="traffic hisi unit=$1 event=1 count=500"
	equal "$(counts -e "$1/event=1/" -- sh -c "$burst; ${2:-:}; $burst")" 1000
}

# placed PMU ASSOCIATED_CPUS OWNER
placed() {
	check "$1 has CPUs '$2'" equal "$(cat "$1/associated_cpus")/$(cat "$1/cpumask")" "$2/$3"
	check "$1 counts" counts_burst "$1"
}

# bytes PMU READ_CODE WRITE_CODE
bytes() {
	perf stat -a -x ';' -o /tmp/bytes -e "$1/read_bytes/,$1/write_bytes/,$1/flux_rd/" -- sh -c \
		"traffic hisi unit=$1 event=$2 count=1000; traffic hisi unit=$1 event=$3 count=3"
	check "$1 shows bytes, and flux_rd unscaled" equal \
		"$(awk -F ';' '/^[^#]/ { printf "%d %s,", $1, $2 }' /tmp/bytes)" '32000 Bytes,96 Bytes,1000 ,'
}

# owner_and_interrupt PMU
owner_and_interrupt() {
	device=$(basename "$(readlink -f "$1/..")")
	irq=$(awk -v name="$device" '$NF == name { print $1 + 0 }' /proc/interrupts)
	echo "$(cat "$1/cpumask") $(cat "/proc/irq/$irq/effective_affinity_list")"
}

# follows_cpus PMU WIDTH FIRST SECOND OUTSIDER: its two CPUs go, and the second comes back first.
# An open event moves only when it must. Each step adds a quarter of a turn, unread.
follows_cpus() {
	mkfifo /tmp/done
	perf stat -a --no-scale -x ';' -o /tmp/total -e "$1/event=1/" -- cat /tmp/done &
	exec 3>/tmp/done
	places=''
	for step in "$3=0" "$4=0" "$4=1" "$5=0" "$5=1" "$3=1"; do
		echo "${step#*=}" >"/sys/devices/system/cpu/cpu${step%=*}/online"
		places="$places$(owner_and_interrupt "$1"), "
		traffic hisi unit="$1" event=1 count=$((1 << ($2 - 2)))
		sleep 0.02
	done
	exec 3>&-
	wait
	rm /tmp/done
	check "$1 and its interrupt move together" equal "$places" \
		"$4 $4, $5 $5, $5 $5, $4 $4, $4 $4, $4 $4, "
	check "$1 loses no wrap on the way" equal "$(awk -F ';' '/^[0-9]/ { print $1 }' /tmp/total)" \
		$((6 << ($2 - 2)))
}

case $BOARD/$1 in
kunpeng920/ | kunpeng920/d06)
	check "there are 48 PMUs" equal "$(echo hisi_* | wc -w)" 48
	check "HHAs are named by _UID" equal "$(echo hisi_sccl[13]_hha*)" \
		'hisi_sccl1_hha2 hisi_sccl1_hha3 hisi_sccl3_hha0 hisi_sccl3_hha1'
	placed hisi_sccl1_l3c0 0-1 0
	placed hisi_sccl1_l3c1 2-3 2
	placed hisi_sccl1_hha2 0-3 0
	placed hisi_sccl3_ddrc1 4-5 4
	placed hisi_sccl3_l3c1 '' 0
	bytes hisi_sccl3_ddrc0 1 0
	follows_cpus hisi_sccl3_ddrc0 32 4 5 0
	;;
kunpeng920/hha-idx)
	check "idx-id wins over _UID" equal "$(echo hisi_sccl3_hha*)" 'hisi_sccl3_hha10 hisi_sccl3_hha11'
	placed hisi_sccl3_hha10 4-5 4
	;;
kunpeng-v2/)
	placed hisi_sccl1_l3c1 2-3 2
	placed hisi_sccl3_uc0_1 4-5 4
	placed hisi_sccl11_ddrc0_1 '' 0
	placed hisi_sicl0_cpa0 '' 0
	placed hisi_sicl2_cpa0 '' 4
	bytes hisi_sccl3_ddrc0_1 0x84 0x83
	follows_cpus hisi_sccl3_ddrc0_0 48 4 5 0
	;;
kunpeng-v2/crossed)
	placed hisi_sccl1_hha7 0-3 0
	check "VERSION decides an HHA's generation" test -e hisi_sccl1_hha7/format/srcid_cmd
	placed hisi_sccl1_ddrc1 0-3 0
	placed hisi_sccl1_l3c1_2 2-3 2
	;;
kunpeng-v3/)
	placed hisi_sccl0_l3c1_1 2-3 2
	placed hisi_sccl1_l3c0_0 4-5 4
	placed hisi_scl0_mn1 0-3 0
	placed hisi_scl2_its0 '' 4
	placed hisi_sicl2_h60pa0 '' 4
	bytes hisi_sccl0_ddrc0_0 0x84 0x83
	;;
esac
finish
