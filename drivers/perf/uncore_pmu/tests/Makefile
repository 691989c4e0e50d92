# SPDX-License-Identifier: GPL-2.0
# Each test includes the file of the core that it tests, so nothing is exported for it.
ccflags-y += -I$(src)/..

obj-$(CONFIG_KUNIT) += uncore_pmu_kunit.o
uncore_pmu_kunit-y := alloc_test.o batch_test.o
