# SPDX-License-Identifier: GPL-2.0
obj-$(CONFIG_RPI_AXI_PMU) += rpi_axi_pmu.o
rpi_axi_pmu-y := chips.o events.o mailbox.o monitor.o probe.o system.o \
		 vpu_access.o vpu_probe.o
