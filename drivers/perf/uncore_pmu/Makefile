# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_UNCORE_PMU) += uncore_pmu.o
uncore_pmu-y := alloc.o bank.o batch.o event.o pmu.o sleeping.o sync.o sysfs.o

obj-$(CONFIG_UNCORE_PMU_KUNIT_TEST) += tests/
