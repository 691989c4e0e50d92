/* SPDX-License-Identifier: GPL-2.0 */
/* A perf_pmu_unregister() that does not free what the perf core still uses. */
#ifndef UNCORE_COMPAT_UNREGISTER_H
#define UNCORE_COMPAT_UNREGISTER_H

#include <linux/delay.h>

#include "context.h"

static inline bool uncore_context_in_use(struct pmu *pmu)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct perf_event_pmu_context *epc = &uncore_cpu_context(pmu, cpu)->epc;

		if (READ_ONCE(epc->ctx) &&
		    atomic_read(&epc->refcount) > uncore_context_is_indirect(pmu))
			return true;
	}
	return false;
}

static inline void uncore_unregister_when_unused(struct pmu *pmu)
{
	int cpu;

	/*
	 * A software event that was grouped with one of ours stays in our context, and
	 * nothing holds the module for it. perf would call the PMU after it is freed.
	 */
	if (uncore_context_in_use(pmu))
		pr_notice("%s: unloading waits for software events that were in its groups\n",
			  pmu->name);
	while (uncore_context_in_use(pmu))
		msleep(100);

	/* The rotation timer outlives the events. Before 6.12.123 and 7.3.10, perf forgot it. */
	for_each_possible_cpu(cpu)
		hrtimer_cancel(&uncore_cpu_context(pmu, cpu)->hrtimer);

	perf_pmu_unregister(pmu);
}

#define perf_pmu_unregister uncore_unregister_when_unused

#endif
