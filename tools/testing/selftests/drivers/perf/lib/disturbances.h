/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When a bank's counts had a reason to be partial. The test notes what it does to
 * the machine here, and never asks the driver. Safe across threads.
 */
#ifndef LIB_DISTURBANCES_H
#define LIB_DISTURBANCES_H

#include "reference.h"

enum disturbance {
	CROWDED = 0x1,		/* its PMU's events may have to take turns */
	MOVED = 0x2,		/* its owner CPU goes offline */
	PAUSED = 0x4,		/* by a suspend, or by a stall that is long for its counters */
	BROKEN = 0x8,		/* it has lost its registers or its firmware */
	POWERED_OFF = 0x10,
};

/* Those after which a driver may drop a span */
constexpr unsigned int FAULTS = MOVED | PAUSED | BROKEN | POWERED_OFF;

/* These apply to all banks that can be in a group with @bank. */
void disturbance_begin(const struct bank *bank, enum disturbance what);
/* Does nothing unless it has begun. The driver has @grace_ms more to notice the end. */
void disturbance_end(const struct bank *bank, enum disturbance what, int grace_ms);
/* If it is not over yet, it lasts for at least @ms more. */
void disturbance_prolong(const struct bank *bank, enum disturbance what, uint64_t ms);
/* Those that were going on at @time or after it */
unsigned int disturbances_since(const struct bank *bank, uint64_t time);

/*
 * A count may be off by one pause or firmware call at an edge. This is the sum
 * of those allowances, in nanoseconds, for all edges so far.
 */
uint64_t allowance(const struct bank *bank);
void allowance_add(const struct bank *bank, uint64_t ns);

/* Call the first before an event is opened, and the second once it is closed or refused. */
void crowd_add(const struct bank *bank, const struct perf_event_attr *attr);
void crowd_remove(const struct perf_event_attr *attr);

#endif
