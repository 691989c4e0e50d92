/* SPDX-License-Identifier: GPL-2.0 */
/* The helpers with which a PMU corrects an event's times. The patch has their rules. */
#ifndef UNCORE_COMPAT_TIME_H
#define UNCORE_COMPAT_TIME_H

#include <linux/perf_event.h>

/* Only for an active event that follows no cgroup, which is all that the core needs */
static inline void perf_event_update_time(struct perf_event *event)
{
	/* Newer kernels have a structure here, which begins with the same value. */
	u64 now = *(u64 *)&event->ctx->time;

	if (event->group_leader->state > PERF_EVENT_STATE_OFF) {
		event->total_time_enabled += now - event->tstamp;
		event->total_time_running += now - event->tstamp;
	}
	event->tstamp = now;
}

static inline void perf_event_adjust_time(struct perf_event *event, s64 enabled, s64 running)
{
	event->total_time_enabled += enabled;
	event->total_time_running += running;
}

#endif
