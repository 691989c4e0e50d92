#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The CM3 PMU through the perf tool, on a board with two clusters.
. "$(dirname "$0")/../lib/checks.sh"
need_pmu cm3

pmu=/sys/bus/event_source/devices/mips_cm3_pmu_1

# The published run of an EyeQ6H, with its amounts injected
cat >workload <<'END'
traffic cm3 cluster=0 event=1 l2=1 count=505821
traffic cm3 cluster=0 event=1 l2=0 count=49083
traffic cm3 cluster=1 event=1 l2=3 count=184893
traffic cm3 cluster=1 event=1 l2=0 count=37760
sleep 1
END
events=
for cluster in 0 1; do
	for event in cm_requests_l2_hit cm_requests_l2_miss cycles; do
		events="$events -e mips_cm3_pmu_$cluster/$event/"
	done
done
# shellcheck disable=SC2086 # a list of options
counts $events sh workload >result
read -r hit0 miss0 cycles0 hit1 miss1 cycles1 <result
check "hits and misses" equal "$hit0 $miss0 $hit1 $miss1" "505821 49083 184893 37760"
check "cycles of cluster 0" near "$cycles0" 1800000000 10
check "cycles of cluster 1" near "$cycles1" "$cycles0" 1
check "the name without a number sums the clusters" \
	equal "$(counts -e mips_cm3_pmu/cm_requests_l2_miss/ sh workload)" 86843

cat >workload <<'END'
traffic cm3 cluster=1 event=1 port=1 command=3 count=1000
traffic cm3 cluster=1 event=1 port=0 command=3 count=200
traffic cm3 cluster=1 event=1 port=1 command=8 count=30
traffic cm3 cluster=1 event=1 port=1 command=3 l2=1 count=4
traffic cm3 cluster=1 event=2 iocu=0 count=50
traffic cm3 cluster=1 event=2 iocu=1 count=600
sleep 0.01
END
check "L2 misses of coherent reads from core 1, and requests at IOCU 1" equal "$(counts \
	-e mips_cm3_pmu_1/cm_requests_l2_miss,coh_read,port1/ \
	-e mips_cm3_pmu_1/iocu_requests,iocu1/ sh workload)" "1000 600"

# perf opens an event once for each CPU that -C names, and adds the counts up.
on_cpus() {
	perf stat -C "$1" -x ';' -e mips_cm3_pmu_0/mem_reads/ \
		sh -c 'traffic cm3 event=3 count=1000; sleep 0.01' 2>&1
}
check "one CPU other than that in cpumask counts" equal "$(on_cpus 2 | cut -d ';' -f 1)" 1000
on_cpus 0-3 >result
check "four CPUs are refused" grep -q -i -e 'not supported' -e 'invalid argument' result
check "and give no count" eval '! grep "^[0-9]" result'

# perf's parser has words of its own. It prints the attribute only if it takes them all.
terms=$(cd $pmu/format && grep -l '^config[23]' -- * | tr '\n' ,)
perf stat -vv -a -e "mips_cm3_pmu_1/${terms}event=1/" true >attr 2>&1
check "perf parses every term" \
	equal "$(awk '/config2 }/ { print $NF; exit }' attr)" 0x3fffffffffffffff

if [ "${BOARD:?}" = eyeq6h ]; then
	cat >workload <<'END'
traffic cm3 cluster=1 event=3 count=1000
for cpu in 4 5 6 7; do echo 0 >/sys/devices/system/cpu/cpu$cpu/online; done
sleep 2
echo 1 >/sys/devices/system/cpu/cpu4/online
sleep 1
traffic cm3 cluster=1 event=3 count=20
sleep 1
END
	perf stat -a -I 500 --no-scale -x ';' -o raw -e mips_cm3_pmu_1/mem_reads/ sh workload
	check "intervals across the loss of the last CPU" \
		equal "$(awk -F ';' '$2 + 0 { printf "%s ", $2 }' raw)" "1000 20 "

	for cpu in 5 6 7; do echo 1 >/sys/devices/system/cpu/cpu$cpu/online; done
	perf stat -a -I 500 -x ';' -o intervals -e mips_cm3_pmu_1/mem_reads/ sh workload
	awk -F ';' '/mem_reads/ { print $6 == 100 ? "exact" : "marked" }' intervals | xargs >result
	read -r first second third _ <result
	check "only that in which the power went is marked" \
		equal "$first $second $third" "marked exact exact"
fi

finish
