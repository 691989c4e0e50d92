/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the drivers need of a patched Linux 7.3, for unpatched kernels back to 6.12.
 * Kbuild includes this first, and defines LACKS_<name> for each name that the kernel's
 * headers lack. Version numbers would not do, as stable kernels gain such names.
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

/* Each of these stands in for our patches to the perf core. */
#ifdef LACKS_perf_event_adjust_time
#include "time.h"
#endif
#ifdef LACKS_migrate_tstamp
#include "migrate.h"
#include "unregister.h"
#endif

#endif
