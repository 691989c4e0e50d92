/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the drivers need of a patched Linux 7.3, for unpatched kernels back to 6.12.
 * Kbuild includes this first, and defines LACKS_<name> for each name that the kernel's
 * headers lack: version numbers would not do, as stable kernels gain such helpers.
 */
#ifndef UNCORE_COMPAT_H
#define UNCORE_COMPAT_H

#ifdef LACKS_config4
/* So that attr->config4 reads as 0: the perf core refuses any other value in either. */
#define config4 __reserved_2
#endif

#ifdef LACKS_hrtimer_setup
#include <linux/hrtimer.h>

static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#ifdef LACKS_kzalloc_obj
#define kzalloc_obj(object) kzalloc(sizeof(object), GFP_KERNEL)
#endif

/* That is, all of our patches to the perf core */
#ifdef LACKS_PERF_SYNC_READ
#include <linux/delay.h>
#include <linux/perf_event.h>

static inline bool uncore_context_in_use(struct pmu *pmu)
{
	/* Newer kernels keep a pointer for each CPU, which holds one reference. */
	bool indirect = sizeof(*pmu->cpu_pmu_context) == sizeof(void *);
	int cpu;

	for_each_possible_cpu(cpu) {
		void *slot = per_cpu_ptr(pmu->cpu_pmu_context, cpu);
		struct perf_cpu_pmu_context *context = indirect ? *(void **)slot : slot;

		if (READ_ONCE(context->epc.ctx) && atomic_read(&context->epc.refcount) > indirect)
			return true;
	}
	return false;
}

/*
 * A software event that was grouped with one of ours stays in our context, and
 * nothing holds the module for it. perf would call the PMU after it is freed.
 */
static inline void uncore_unregister_when_unused(struct pmu *pmu)
{
	if (uncore_context_in_use(pmu))
		pr_notice("%s: unloading waits for software events that were in its groups\n",
			  pmu->name);
	while (uncore_context_in_use(pmu))
		msleep(100);
	perf_pmu_unregister(pmu);
}

#define perf_pmu_unregister uncore_unregister_when_unused
#endif

#endif
