# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_UNCORE_PMU) += uncore_pmu.o
uncore_pmu-y := alloc.o commit.o count.o deferred.o event.o hotplug.o open.o overflow.o pmu.o sysfs.o

# For trace.h
CFLAGS_open.o := -I$(src)

obj-$(CONFIG_UNCORE_PMU_KUNIT_TEST) += tests/
