# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_MIPS_CM3_PMU) += mips_cm3_pmu.o
mips_cm3_pmu-y := counters.o events.o power.o probe.o
