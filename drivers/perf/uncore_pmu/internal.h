/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UNCORE_PMU_INTERNAL_H
#define UNCORE_PMU_INTERNAL_H

#include <linux/cleanup.h>
#include <linux/percpu.h>

#include "uncore_pmu.h"

/* How long perf has scheduled an event, and how long it has really had a counter */
struct uncore_times {
	ktime_t wanted;
	ktime_t counted;
};

/* The core's part of a perf event */
struct uncore_event {
	struct uncore_request request;
	bool wanted;			/* between add and del */
	u8 claim;			/* while wanted, and until the next arrival */
	s8 planned;			/* its counter after the batch under way, or -1 */
	s8 counter;			/* its counter now, or -1 */
	bool new_peak;			/* the next plan must restart its slot */
	bool lost;			/* its count is wrong, until it is reset */
	bool pinned_by_us;
	bool caught_up;			/* the next read follows a catch_up() */
	struct uncore_times times;	/* on a sleeping bank */
	struct uncore_times times_read;	/* the same, at the last read that succeeded */
	u64 left_at;			/* the bank's arrivals at its last del */
	u64 baseline;
	local64_t *count;
	struct list_head node;		/* on its bank's list until its last credit */
};

/* A slot's worth of wanted state, not yet tied to a slot */
struct uncore_claim {
	struct uncore_request request;
	unsigned int users;
	u8 slot;
};

/* alloc.c */
int uncore_claim(struct uncore_claim *claims, const struct uncore_request *request);
void uncore_assign_slots(struct uncore_bank *bank, struct uncore_batch *batch);

/* batch.c */
int uncore_want(struct uncore_event *event);
void uncore_unwant(struct uncore_event *event);
void uncore_credit(struct uncore_event *event);
void uncore_plan(struct uncore_bank *bank, struct uncore_batch *batch);
void uncore_extend(struct uncore_bank *bank, const struct uncore_batch *batch);
void uncore_settle(struct uncore_bank *bank, const struct uncore_batch *batch, int err);

/* bank.c */
void uncore_visit(struct uncore_bank *bank, u64 read);
void uncore_poll_init(struct uncore_pmu *pmu);
int uncore_request_irq(struct uncore_bank *bank);

/* event.c */
void uncore_set_callbacks(struct pmu *pmu);

/* sync.c */
void uncore_set_sync(struct pmu *pmu);

/* sysfs.c */
int uncore_sysfs_init(struct uncore_pmu *pmu);
int uncore_sysfs_build_groups(struct uncore_pmu *pmu);

static inline struct uncore_event *to_uncore_event(struct perf_event *event)
{
	return event->pmu_private;
}

static inline const struct uncore_counter_type *uncore_type(const struct uncore_request *request)
{
	return &request->bank->types[request->counter];
}

/* perf scales by the time wanted. A constant delay cancels out; a missed turn does not. */
static inline bool uncore_is_skewed(ktime_t wanted, ktime_t counted)
{
	return abs(wanted - counted) > (wanted >> 6) + NSEC_PER_MSEC;
}

/* Set while this CPU may hold a PMU's lock: BPF can call read from anywhere. */
DECLARE_PER_CPU(bool, uncore_busy);

/* With interrupts off */
static inline void uncore_lock(struct uncore_pmu *pmu)
	__acquires(&pmu->lock)
{
	__this_cpu_write(uncore_busy, true);
	raw_spin_lock(&pmu->lock);
}

static inline void uncore_unlock(struct uncore_pmu *pmu)
	__releases(&pmu->lock)
{
	raw_spin_unlock(&pmu->lock);
	__this_cpu_write(uncore_busy, false);
}

DEFINE_GUARD(uncore, struct uncore_pmu *, uncore_lock(_T), uncore_unlock(_T))

#endif
