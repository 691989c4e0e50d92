#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What the real perf stat shows for the VPU monitor, and how many firmware calls that takes.
# shellcheck disable=SC2317 # check calls the functions
. "$(dirname "$0")/../lib/checks.sh"
need_pmu rpi

expect_in_log 'Request 0x0003[08]045 returned status'

beats=rpi_axi_pmu/vpu_l2_in_rtrans/
waits=rpi_axi_pmu/vpu_l2_in_rwait/
bus='axi monitor=1 bus=13'
rate=100000000

calls_so_far() {
	traffic accesses | sed 's/.*mailbox=//'
}

# run PERF_STAT_ARG...: leaves perf's lines in /tmp/shown, and the firmware calls in $calls
run() {
	calls=$(calls_so_far)
	perf stat -a -x ';' -o /tmp/output "$@"
	status=$?
	traffic firmware fault=none
	sleep 1
	calls=$(($(calls_so_far) - calls))
	grep '^[^#]' /tmp/output >/tmp/shown && return $status
}

# judge AWK_PROGRAM: of those lines. It fails if it sets "bad".
judge() {
	awk -F ';' -v rate=$rate -v calls="$calls" "
		function off(got, wanted) { return 100 * (got > wanted ? got - wanted : wanted - got) / wanted }
		$1
		END { exit bad }" /tmp/shown || { head -n 20 /tmp/shown | sed 's/^/# /'; false; }
}

# exact_or_marked COUNT PERF_STAT_ARG...
exact_or_marked() {
	wanted=$1
	shift
	run "$@" && judge "{ print \"# \" \$1 \" at \" \$5 \"%\"; bad = \$1 != $wanted && \$5 >= 100 }"
}

# shellcheck disable=SC2016 # these are awk's variables
{
	# steady_run SECONDS MAX_CALLS
	steady_run() {
		run -e $beats,duration_time sleep "$1" && judge '
		NR == 1 { count = $1; running = $4 }
		NR == 2 {
			error = off(count, rate * $1 / 1e9); unseen = ($1 - running) / 1e6
			printf "# %.2f%% off, %.0f ms unseen, %d calls\n", error, unseen, calls
		}
		END { bad = NR != 2 || error > 1 || unseen > 100 || calls > '"$2"' }'
	}

	# steady_intervals MS INTERVALS MAX_CALLS
	steady_intervals() {
		run -e $beats -I "$1" --interval-count "$2" && judge '
		NR > 3 { error = off($2 + 0, rate * ($1 - last)); if (error > worst) worst = error }
		error > 5 { print "# " $0 }
		{ last = $1 }
		END {
			printf "# at worst %.2f%% off, %.2f calls each\n", worst, calls / NR
			bad = NR != '"$2"' || worst > 5 || calls > '"$3"'
		}'
	}

	# fault_under_intervals FIRST LAST COMMAND: only those intervals of 100 ms may be off
	fault_under_intervals() {
		run -e $beats -I 100 -- sh -c "$3; sleep 1.55" && judge '
		NR > 3 && NR < 16 && (NR < '"$1"' || NR > '"$2"') &&
			off($2 + 0, rate * ($1 - last)) > 5 { bad = 1 }
		{ last = $1 }
		END { bad = bad || NR != 16 }'
	}

	# The first of three runs meets the outage.
	outage_under_repeats() {
		traffic later ms=200 firmware fault=status
		traffic later ms=400 firmware fault=none
		run -r 3 -e $beats,duration_time sleep 1 && judge '
		NR == 1 { count = $1 + 0 }
		NR == 2 { error = off(count, rate * $1 / 1e9) }
		END { bad = NR != 2 || error > 1 }'
	}

	# right_or_not_counted PERF_STAT_ARG...: of a steady load, which perf can scale
	right_or_not_counted() {
		run -e duration_time "$@" && judge '
		NR == 1 { wanted = rate * $1 / 1e9 }
		NR == 2 { print "# " $1 " at " $5 "%"; bad = $1 != "<not counted>" && off($1, wanted) > 1 }
		END { bad = bad || NR != 2 }'
	}
}

check "a burst as the command ends" exact_or_marked 1000000 -e $beats -- \
	sh -c "sleep 6; traffic $bus counter=rtrans count=1000000"
traffic firmware fault=status
check "a burst in an outage across the start" exact_or_marked 1000000 -e $beats -- \
	sh -c "traffic $bus counter=rtrans count=1000000; sleep 0.2; traffic firmware fault=none; sleep 1"
check "a burst in an outage across the stop" exact_or_marked 1000000 -e $beats -- \
	sh -c "sleep 1; traffic firmware fault=status; traffic $bus counter=rtrans count=1000000; sleep 0.2"

# shellcheck disable=SC2086 # $bus is several words
for counter in rtrans rwait; do
	traffic $bus counter=$counter rate=$rate
done
check "a steady run of 100 ms" steady_run 0.1 17
check "a steady run of 1 s" steady_run 1 17
# The first second takes 17 calls, and each later one ten polls and the call for its read.
check "-I 1000" steady_intervals 1000 6 $((17 + 5 * 11))
check "-I 100" steady_intervals 100 100 210
check "-I 50" steady_intervals 50 200 220
check "-I 10" steady_intervals 10 1000 1100
for fault in status dead; do
	check "one call fails under -I: $fault" fault_under_intervals 7 8 \
		"traffic later ms=650 firmware fault=$fault calls=1"
done
check "an outage under -I" fault_under_intervals 7 10 \
	"traffic later ms=650 firmware fault=status; traffic later ms=750 firmware fault=none"
check "an outage under -r" outage_under_repeats
check "an outage that hides a wrap" right_or_not_counted -e $waits -- \
	sh -c "sleep 1; traffic firmware fault=status; sleep 3; traffic firmware fault=none; sleep 1"
check "a lost monitor" right_or_not_counted -e $beats -- sh -c "sleep 1; traffic axi-reset; sleep 1"
traffic stop
finish
