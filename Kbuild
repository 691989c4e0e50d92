# SPDX-License-Identifier: GPL-2.0
# The drivers as external modules: those that the kernel's architecture can use.
obj-m += drivers/perf/uncore_pmu/
