#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Run those tests of the HiSilicon driver that suit this board's own firmware.
set -e
. "$(dirname "$0")/../lib/checks.sh"
need_pmu hisi

hisi_count_test
case $BOARD in
kunpeng920)
	hisi_loss_test
	hisi_filter_test -t refusal_is_einval_without_an_access
	hisi_quirk_test -f v1
	;;
*)
	hisi_loss_test -F ddrc_v1
	hisi_filter_test -T refusal_says_why
	hisi_quirk_test -f "${BOARD#kunpeng-}"
	;;
esac
hisi_topology_test.sh
hisi_load_test.sh accesses
[ "$BOARD" != kunpeng920 ] || hisi_fault_test.sh counts
