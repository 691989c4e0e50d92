/* SPDX-License-Identifier: GPL-2.0 */
/* The perf core's state for one PMU on one CPU, whose layout depends on the kernel. */
#ifndef UNCORE_COMPAT_CONTEXT_H
#define UNCORE_COMPAT_CONTEXT_H

#include <linux/perf_event.h>

/* Newer kernels keep a pointer for each CPU, and that pointer holds one reference. */
static inline bool uncore_context_is_indirect(struct pmu *pmu)
{
	return sizeof(*pmu->cpu_pmu_context) == sizeof(void *);
}

static inline struct perf_cpu_pmu_context *uncore_cpu_context(struct pmu *pmu, int cpu)
{
	void *slot = per_cpu_ptr(pmu->cpu_pmu_context, cpu);

	return uncore_context_is_indirect(pmu) ? *(void **)slot : slot;
}

#endif
