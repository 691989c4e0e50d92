# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# For tests that compare our HiSilicon driver with the kernel's own.

# use_driver ours|upstream: on hardware that is fresh from reset
use_driver() {
	drivers none && traffic hisi-reset && drivers "$1"
}
