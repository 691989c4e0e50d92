# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_HISI_PMU) += hisi_uncore.o
hisi_uncore-y := access.o probe.o registers.o skip.o topology.o
hisi_uncore-y += cpa.o ddrc.o hha.o its.o l3c.o mn.o noc.o pa.o sllc.o uc.o
