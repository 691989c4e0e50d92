#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# 480 PMUs, and many intervals. Needs kunpeng920 with TREE=scaled.
. "$(dirname "$0")/../lib/checks.sh"
. "$(dirname "$0")/../lib/uncorestat.sh"
need_pmu hisi

memory() {
	awk '/^(VmData|RssAnon)/ { print $2 }' "/proc/$1/status" | xargs
}

traffic hisi unit=hisi_sccl79_ddrc3 event=1 rate=2000000
forget
want total read_bytes_per_second 64e6
want total seen 1
want die79 read_bytes_per_second 64e6
# shellcheck disable=SC3045 # busybox has it
ulimit -n 1024
check "more events than the file limit allows" shows 1 1
check "a row for each die" equal "$(rows | wc -w)" 41

uncorestat -v --json --only 'die79*' --prometheus /tmp/a.prom 0.01 >/dev/null &
sleep 0.1
before=$(memory $!)
sleep 20
check "2,000 intervals take no more memory" equal "$(memory $!)" "$before"
kill $!
finish
