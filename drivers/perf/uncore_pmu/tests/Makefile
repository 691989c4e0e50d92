# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_UNCORE_PMU_KUNIT_TEST) += uncore_pmu_kunit.o
uncore_pmu_kunit-y := alloc_test.o count_test.o fake_pmu.o
