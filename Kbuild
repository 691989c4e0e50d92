# SPDX-License-Identifier: GPL-2.0
# The drivers as external modules: those that the kernel's architecture can use.
obj-m += drivers/perf/uncore_pmu/
obj-$(if $(CONFIG_ARCH_BCM2835),m) += drivers/perf/rpi_axi_pmu/
obj-$(if $(and $(CONFIG_ARM64),$(CONFIG_ACPI)),m) += drivers/perf/hisilicon/uncore/
obj-$(if $(CONFIG_MIPS_CPS),m) += drivers/perf/mips_cm3_pmu/
