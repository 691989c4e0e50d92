#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# selfcheck_test.sh [CHIP]: the board self-check, with the traffic that a copy would make.
# CHIP is the Pi whose model the board has been given in place of its own.
. "$(dirname "$0")/../lib/checks.sh"
need_pmu any

LINES=$((256 * 1024 * 1024 / 64))

# pi_copy CPU_BUS ARM_ID PERIPHERAL_BUS [READ_BURSTS]
pi_copy() {
	for beats in rtrans wtrans; do
		echo "axi bus=$1 master=$2 counter=$beats count=$((2 * LINES))"
	done
	echo "axi bus=$1 master=$2 counter=atrans count=$((2 * LINES))"
	[ -z "$4" ] || echo "axi bus=$1 master=$2 counter=ratrans count=$LINES"
	echo "axi bus=$3 master=$2 count=900"
	echo "axi bus=$3 master=1 count=2000"
	echo "axi monitor=1 bus=3 master=2 count=5000"
}

cm3_copy() {
	echo "cm3 event=1 l2=0 count=$((2 * LINES))"
	echo "cm3 event=1 l2=1 count=$LINES"
	echo "cm3 event=1 target=1 count=50"
	for way in direction=0 direction=1; do echo "cm3 event=3 $way count=$LINES"; done
	for channel in 0 1 4; do echo "cm3 event=7 channel=$channel count=$LINES"; done
	for channel in 2 3; do echo "cm3 event=7 channel=$channel count=$((4 * LINES))"; done
}

# hisi_copy L3C HHA DDRC DDRC_READ_CODE DDRC_WRITE_CODE L3C_CODE:EIGHTHS_OF_THE_LINES...
hisi_copy() {
	for code in "$4" "$5"; do echo "hisi unit=hisi_$3 event=$code count=$((2 * LINES))"; done
	echo "hisi unit=hisi_$2 event=0 srcid=0x20 count=$((2 * LINES))"
	echo "hisi unit=hisi_$2 event=2 count=$LINES"
	l3c=$1
	shift 5
	for part; do
		for request in 4 5; do
			echo "hisi unit=hisi_$l3c event=${part%:*} req=$request" \
				"count=$((LINES * ${part#*:} / 16))"
		done
	done
}

grep -q -a brcm,bcm2835 /sys/firmware/devicetree/base/compatible 2>/dev/null && BOARD=pi1
case ${1:-$BOARD} in
pi1) pi_copy 15 30 13 ;;
pi2 | pi3) pi_copy 14 30 13 ;;
pi4) pi_copy 10 30 9 ;;
pi5-c0) pi_copy 3 11 11 yes ;;
pi5-d0) pi_copy 3 11 8 yes ;;
i6500 | eyeq6h*) cm3_copy ;;
kunpeng920) hisi_copy sccl1_l3c0 sccl1_hha2 sccl1_ddrc0 1 0 0:8 1:8 2:1 ;;
kunpeng-v2) hisi_copy sccl1_l3c0 sccl3_hha0 sccl3_ddrc0_0 0x84 0x83 0xb8:16 0x48:1 0xb9:8 ;;
kunpeng-v3) hisi_copy sccl0_l3c0_0 sccl0_hha0 sccl0_ddrc0_0 0x84 0x83 0xbc:16 0x18:8 0x19:1 ;;
esac | sed 's/^/traffic /' >/tmp/copy

# verdict STATUS REPORT_REGEX CPU [OPTION] [-- COMMAND...]
verdict() {
	wanted=$1 line=$2 cpu=$3
	shift 3
	taskset -c "$cpu" uncorestat --check "$@" >/tmp/report 2>&1
	equal $? "$wanted" && grep -q -E "$line" /tmp/report && return
	sed 's/^/# /' /tmp/report
	false
}

# no_verdict COMMAND...
no_verdict() {
	verdict "$KSFT_SKIP" 'cpu_rtrans rises .* SKIP a count is partial' 0 -- "$@"
}

# long_run STATUS REPORT_REGEX TRAFFIC [COPIES [SECONDS]]
# Each copy takes SECONDS, and the first COPIES of them have that traffic too.
long_run() {
	: >/tmp/copies
	verdict "$1" "$2" 0 --long -- sh -e -c ". /tmp/copy; echo >>/tmp/copies
		[ \$(wc -l </tmp/copies) -gt ${4:-1000} ] || traffic $3; sleep ${5:-0.5}"
}

if [ $# != 0 ]; then
	check "another chip fails" verdict 1 '^not ok .* cpu_rtrans rises' 0 -- sh -e /tmp/copy
	# The driver may have picked buses that this chip does not have.
	traffic forgive >/dev/null
	finish
fi

check "the board passes" verdict 0 ' passed, 0 failed, 0 skipped$' 0 -- sh -e /tmp/copy
case $BOARD in
pi*)
	busy=$(sed -n -E '1s/^traffic (.*) counter=.*/\1 counter=wwait count=30000000/p' /tmp/copy)
	check "the long run passes" long_run 0 '^ok .*_wwait .* \(600000000, 600000000\)' "$busy"
	;;
kunpeng920)
	check "the long run passes" long_run 0 '^ok .* flux_rd over a wrap.* \([0-9]{11}, ' \
		'hisi unit=hisi_sccl1_ddrc0 event=1 count=500000000'
	;;
eyeq6h-io)
	check "the long run passes" long_run 0 '^ok .* cycles over a wrap.* \([0-9]{10,}, ' stop
	;;
esac

case $BOARD in
pi5-d0)
	# The last nine copies of the long run above make a little over one wrap.
	check "it fails if the unread count lacks a wrap" \
		long_run 1 '^not ok .*_wwait .* \(330000000, 600000000\)' "$busy" \
		$(($(wc -l </tmp/copies) - 9))
	check "it is skipped if nothing wraps" long_run 0 'wwait .* SKIP there was too little' stop 0 10
	check "a mistyped option is refused" verdict 2 'unknown option' 0 --lnog
	# It is long enough to hide a wrap. The traffic is right, but the check cannot know that.
	check "partial counts do not pass" no_verdict sh -e -c '. /tmp/copy; traffic stall ms=5000'
	check "nor do they fail" no_verdict traffic stall ms=5000
	# The model sees nothing of what the guest's CPUs do.
	check "a copy that moves nothing fails" verdict 1 '^not ok .* cpu_wtrans rises .*\(0, 0\)' 0
	echo "traffic axi bus=8 master=7 count=1" >>/tmp/copy
	check "traffic from a master that does not exist fails" \
		verdict 1 '^not ok .*filter=7 <= 0 \(1, 0\)' 0 -- sh -e /tmp/copy
	traffic axi bus=3 counter=rtrans rate=100000000
	check "traffic that is there anyway is no copy" \
		verdict 1 '^not ok .* cpu_rtrans rises' 0 -- sleep 0.1
	drivers none
	check "no driver is a skip" verdict "$KSFT_SKIP" 'is its driver loaded' 0
	;;
kunpeng*)
	check "a copy that moves another cluster's cache fails" \
		verdict 1 '^not ok .*_l3c.* rises' 2 -- sh -e /tmp/copy
	;;
eyeq6h-io)
	traffic cm3-power cluster=1 state=off
	check "a cluster that is down is skipped" \
		verdict 0 'pmu_1 # SKIP it is powered down' 0 -- sh -e /tmp/copy
	echo "traffic cm3 event=7 channel=1 count=$((LINES / 10))" >>/tmp/copy
	check "writes without a response fail" verdict 1 '^not ok .*mem_axi_b ==' 0 -- sh -e /tmp/copy
	;;
esac
finish
