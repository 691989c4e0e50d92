/* SPDX-License-Identifier: GPL-2.0 */
/* What the kernel shows of a PMU's device, module, interrupts and timers. */
#ifndef LIB_KERNEL_STATE_H
#define LIB_KERNEL_STATE_H

#include <stdint.h>

#define CORE_MODULE	"uncore_pmu"

struct pmu_origin {
	char device[64];
	char driver[64];
	char module[64];
};

struct pmu_origin pmu_origin(const char *pmu);

bool kernel_is_patched(void);
/* If not, the host can hold up any CPU of the guest at any time. */
bool clock_is_virtual(void);

/* Returns 0 or -errno. */
[[nodiscard]] int module_remove(const char *module);

/* Bitmaps of the CPUs that take a device's interrupts, and that hold a module's hrtimers */
uint64_t interrupt_cpus(const char *device);
uint64_t timer_cpus(const char *module);

bool cpu_can_go_offline(int cpu);

#endif
