#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The driver that is built into Debian's kernel runs. Needs kunpeng920 and DRIVER=upstream.
. "$(dirname "$0")/../lib/checks.sh"
need_pmu hisi

check "no module of ours is loaded" equal "$(cat /proc/modules)" ""
check "it counts" equal "$(counts -e hisi_sccl3_l3c0/rd_cpipe/ -- \
	traffic hisi unit=hisi_sccl3_l3c0 event=0 count=1000)" 1000
finish
