/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UNCORE_PMU_INTERNAL_H
#define UNCORE_PMU_INTERNAL_H

#include <linux/cleanup.h>
#include <linux/percpu.h>
#include <linux/perf/uncore_pmu.h>

/* How long perf has scheduled an event, and how long it has really had a counter */
struct uncore_times {
	ktime_t wanted;
	ktime_t counted;
};

/* The core's part of a perf event */
struct uncore_event {
	struct uncore_request request;
	enum uncore_kind kind;
	bool wanted;			/* between add and del */
	bool new_peak;			/* the next plan must restart its slot */
	bool lost;			/* its count is wrong, until it is reset */
	bool pinned_by_us;
	bool caught_up;			/* the next read follows a catch_up() */
	struct uncore_claim *claim;	/* while wanted, and until the next arrival */
	u64 counter;			/* the bit of its counter, if it has one */
	u64 planned;			/* the same, after the batch under way */
	struct uncore_times times;	/* on a sleeping bank */
	struct uncore_times times_read;	/* the same, at the last read that succeeded */
	u64 left_at;			/* the bank's arrivals at its last del */
	u64 baseline;
	local64_t *count;
	struct list_head node;		/* on its bank's list until its last credit */
};

/* A bank's wanted state. Each slot can have one claim that leaves and one that arrives. */
struct uncore_claims {
	unsigned long used;		/* entries that have users */
	unsigned long placed;		/* entries that have a slot */
	int nr;				/* entries ever filled; no two are alike */
	u64 shared;			/* a setting that suits all users */
	struct uncore_claim {
		struct uncore_request request;
		unsigned long bit;	/* its own, in those masks */
		unsigned int users;
		u8 slot;
	} list[];
};

/* alloc.c */
struct uncore_claim *uncore_claim(struct uncore_claims *claims,
				  const struct uncore_request *request);
void uncore_assign_slots(struct uncore_bank *bank, struct uncore_batch *batch);
void uncore_forget_slots(struct uncore_bank *bank, unsigned long slots);

/* bank.c */
void uncore_finish(struct uncore_bank *bank, struct uncore_batch *batch, int err);
void uncore_poll_init(struct uncore_pmu *pmu);
int uncore_request_irq(struct uncore_bank *bank);

/* event.c */
void uncore_set_callbacks(struct pmu *pmu);

/* sleeping.c */
void uncore_note_edit(struct perf_event *event);
void uncore_time_hand_over(struct uncore_event *event);
bool uncore_is_misscaled(struct perf_event *event);

/* sync.c */
int uncore_sync(struct perf_event *event, unsigned int reason);

/* sysfs.c */
int uncore_sysfs_init(struct uncore_pmu *pmu);
int uncore_sysfs_build_groups(struct uncore_pmu *pmu);

static inline struct uncore_event *to_uncore_event(struct perf_event *event)
{
	return event->pmu_private;
}

static inline void uncore_hold(struct uncore_claims *claims, struct uncore_claim *claim)
{
	claim->users++;
	claims->used |= claim->bit;
}

static inline void uncore_release(struct uncore_claims *claims, struct uncore_claim *claim)
{
	if (!--claim->users)
		claims->used &= ~claim->bit;
}

/* Without pmu::sync(), the log is the only way to tell of a wrong count. */
static inline void uncore_warn_of_loss(struct uncore_bank *bank)
{
	if (!UNCORE_PERF_WAITS)
		uncore_bank_report(bank, "counts may be wrong, after a fault or a long delay");
}

/*
 * Not 0 while this CPU may hold a PMU's lock: BPF can call read from anywhere. All of
 * pmu_disable to pmu_enable counts, so that add and del need only the lock itself.
 */
DECLARE_PER_CPU(unsigned int, uncore_busy);

/* With interrupts off */
static inline void uncore_lock(struct uncore_pmu *pmu)
	__acquires(&pmu->lock)
{
	__this_cpu_inc(uncore_busy);
	raw_spin_lock(&pmu->lock);
}

static inline void uncore_unlock(struct uncore_pmu *pmu)
	__releases(&pmu->lock)
{
	raw_spin_unlock(&pmu->lock);
	__this_cpu_dec(uncore_busy);
}

DEFINE_GUARD(uncore, struct uncore_pmu *, uncore_lock(_T), uncore_unlock(_T))

#endif
