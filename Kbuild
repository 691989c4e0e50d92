# SPDX-License-Identifier: GPL-2.0
# The drivers as external modules: those that the kernel's architecture can use.
ifneq ($(firstword $(shell printf '%s\n' 6.12 $(VERSION).$(PATCHLEVEL) | sort -V)),6.12)
$(error This is Linux $(VERSION).$(PATCHLEVEL), and the suite needs Linux 6.12 or later)
endif

obj-m += drivers/perf/uncore_pmu/
obj-$(if $(CONFIG_ARCH_BCM2835),m) += drivers/perf/rpi_axi_pmu/
obj-$(if $(and $(CONFIG_ARM64),$(CONFIG_ACPI)),m) += drivers/perf/hisilicon/uncore/
obj-$(if $(CONFIG_MIPS_CPS),m) += drivers/perf/mips_cm3_pmu/

# As overrides, since the kernel's own configuration may have other values for them
MAKEOVERRIDES += $(foreach name,UNCORE RPI_AXI HISI MIPS_CM3,CONFIG_$(name)_PMU=m)

# First, as a kernel with the series has its own version of our headers
LINUXINCLUDE := $(addprefix -I,$(wildcard $(src)/include $(src)/arch/$(SRCARCH)/include)) \
		$(LINUXINCLUDE)

# $(call lacks,NAME,HEADER): tell compat.h if this kernel's HEADER does not have NAME.
lacks = $(if $(shell grep -lw $1 $(srctree)/include/$2),,-DLACKS_$1)

subdir-ccflags-y := -include $(src)/tools/packaging/compat/compat.h
subdir-ccflags-y += $(call lacks,config4,uapi/linux/perf_event.h)
subdir-ccflags-y += $(call lacks,hrtimer_setup,linux/hrtimer.h)
subdir-ccflags-y += $(call lacks,kzalloc_obj,linux/slab.h)
subdir-ccflags-y += $(call lacks,perf_event_adjust_time,linux/perf_event.h)
subdir-ccflags-y += $(call lacks,migrate_tstamp,linux/perf_event.h)

ifdef CONFIG_MIPS_CPS
$(if $(shell grep -sLw mips_cm_lock_other $(objtree)/Module.symvers), \
	$(error The CM3 driver needs a patched kernel: use "make apply" or "make patches"))
endif
