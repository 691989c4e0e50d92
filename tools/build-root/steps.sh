# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For checks that are a row of steps, which they report as the selftests do.
. /src/tools/build-root/check.sh

KSELFTEST=$(need linux-source 7.3)/tools/testing/selftests/kselftest
. /src/tools/testing/selftests/drivers/perf/lib/checks.sh

# A failed step must not end the script.
set +e
