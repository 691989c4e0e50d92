/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The core's own types. Each file calls only files further down this list:
 *
 *   pmu.c       registration and removal
 *   hotplug.c   the CPU that owns a PMU; suspend and resume
 *   event.c     perf's callbacks for an open event
 *   open.c      opening and closing an event
 *   deferred.c  the worker for banks whose access sleeps
 *   overflow.c  the timer and the interrupt that catch wraps
 *   commit.c    from the wanted state to batches, and from their results to events
 *   count.c     from readings to counts and times
 *   alloc.c     which events fit, and in which slots
 *   sysfs.c     files from the driver's tables
 *
 * Three words recur. An edit is all the adds and dels that perf makes between
 * pmu_disable and pmu_enable. A visit is one trip to the hardware. A span is an
 * event's time from one visit to the next.
 *
 * An event's life, in short: open.c has the driver decode it. perf's add makes
 * it claim a slot, and the pmu_enable that follows starts a visit to the
 * hardware, which programs that slot and gives the event a baseline. Each later
 * visit credits the event with the span of time since the last one, or drops
 * that span if it is in doubt. A read publishes the credits to perf. After del,
 * one more visit ends the last span and frees the slot.
 */
#ifndef UNCORE_PMU_INTERNAL_H
#define UNCORE_PMU_INTERNAL_H

#include <linux/cleanup.h>
#include <linux/hrtimer.h>
#include <linux/list.h>
#include <linux/notifier.h>
#include <linux/percpu.h>
#include <linux/perf/uncore_pmu.h>
#include <linux/spinlock.h>
#include <linux/timekeeping.h>

struct uncore_deferred;

/* One setting that events want a slot for. Events with equal settings share a claim. */
struct uncore_claim {
	struct uncore_request request;
	unsigned int users;
	u8 slot;			/* valid while the claim is placed */
};

/* A bank's wanted state. Each slot can have one claim that leaves and one that arrives. */
struct uncore_claims {
	unsigned long used;		/* the entries that have users */
	unsigned long placed;		/* the entries that have a slot in the hardware */
	u64 shared;			/* a setting that suits all users */
	struct uncore_claim list[];
};

/* One register that counts, extended to 64 bits */
struct uncore_counter {
	u64 mask;
	ktime_t wrap_time;		/* the least time in which it can go right round */
	u64 last;			/* its last reading */
	ktime_t read_at;		/* the earliest that this reading can have been taken */
	u64 total;			/* the sum of all its rises */
	unsigned int epoch;		/* totals of different epochs cannot be compared */
};

/*
 * Banks that are visited together, and the groups that count in them. A PMU has
 * one domain for the banks that can be reached with interrupts off, and another
 * for any that sleep.
 */
struct uncore_domain {
	struct uncore_pmu_core *pmu;
	struct list_head banks;
	struct list_head groups;	/* those that have a member that is not idle */
	ktime_t slack;			/* how late a visit may be for an edit; 0 if direct */
};

struct uncore_bank {
	struct uncore_bank_desc *desc;
	struct uncore_domain *domain;
	struct list_head node;		/* in domain->banks */
	struct uncore_claims *claims;
	struct uncore_counter *counters;

	/* What is known of the hardware */
	bool needs_reset;		/* if so, @running has the slots that may be running */
	unsigned long running;
	u64 shared;
	struct uncore_slot *slots;
	ktime_t off_since;		/* every visit since has found no power; or KTIME_MAX */

	/* The visit that is under way */
	struct uncore_batch batch;
	bool has_last_reading;		/* it reads an event that has been disabled */
	int status;			/* what the driver made of the batch */

	/* The recent rate of the bank's interrupt. Only its handler uses these. */
	ktime_t irq_window_end;
	unsigned int nr_irqs;
};

/* One trip to the hardware of a domain, with a batch for each bank */
struct uncore_visit {
	struct uncore_domain *domain;
	bool reads_all;			/* bring every group up to date, not only those that ask */
	struct uncore_bank *interrupter;
	ktime_t began;			/* no register was accessed before this */
	ktime_t ended;			/* nor after this */
	ktime_t wake_up_delay;		/* how much of that the worker probably took to wake */
	ktime_t on_time_since;		/* it is too late to be exact for an edit before this */
};

/*
 * Our members of a perf group. A group read shows only the leader's times, so
 * the members are always read together, and keep or lose a span together. If the
 * leader is closed, perf schedules them apart, but they stay together here.
 */
struct uncore_group {
	struct list_head members;
	struct list_head node;		/* in domain->groups, unless all members are idle */
	bool is_in_visit;		/* the visit under way reads and credits it */
	ktime_t abandoned_at;		/* a span that began no later than this is dropped */
	ktime_t synced_at;		/* when sync() asked for the next read's reading, or 0 */

	/* For a software leader: like the fields of struct uncore_clock */
	u64 leader_shown;
	u64 leader_withheld;
};

/*
 * perf's add and del only edit the wanted state. A visit makes the hardware
 * follow: at once in pmu_enable, or later in a worker if the bank sleeps.
 *
 *                  add
 *       IDLE ----------------> JOINING
 *        ^                      |   ^
 *        | visit          visit |   | visit, if the bank is off
 *        |                      v   | or the machine suspends
 *     LEAVING <--------------- COUNTING
 *                  del
 *
 * del also takes a JOINING event to LEAVING, and add takes a LEAVING event back
 * to where it was. So the del and add that perf makes at each rotation cancel
 * out, and an event that keeps its turn costs no access.
 */
enum uncore_event_state {
	UNCORE_IDLE,			/* not scheduled, and all its time is accounted for */
	UNCORE_JOINING,			/* scheduled, but without a counter */
	UNCORE_COUNTING,		/* scheduled, and has a counter and a baseline */
	UNCORE_LEAVING,			/* not scheduled, but its last span is still open */
};

/* What it takes to work out an event's time_running. Only count.c looks inside. */
struct uncore_clock {
	u64 shown;			/* time_running, as readers have last been shown it */
	s64 withheld;			/* what perf alone would show, less @shown */
	u64 tstamp;			/* when perf had last updated the times, as we last saw */
	u64 tstamp_seen_at;		/* the local_clock() at which we first saw that */
	u64 not_enabled;		/* @tstamp less time_enabled, as we last saw */

	/* A period is the time since a read or a disable last found the count up to date. */
	u64 enabled_at_start;
	u64 scheduled_at_start;		/* time_running, as perf alone would have it */
	u64 running_at_start;
	ktime_t counted;		/* the length of the spans credited in this period */
	bool missed_in_period;		/* some time passed without being counted */
};

/* The core's part of a perf event */
struct uncore_event {
	/* Constant after the open */
	struct perf_event *perf;
	struct uncore_request request;
	struct uncore_bank *bank;
	enum uncore_kind kind;
	struct uncore_group *group;
	bool pinned_by_core;		/* it leads a group that the user did not pin */
	struct pid *opener;		/* the process that opened it */
	int opened_on;			/* the CPU that this process named */
	bool opened_on_owner;		/* that CPU was the one in cpumask */

	struct list_head pmu_node;	/* in pmu->events */
	struct list_head group_node;	/* in group->members */
	struct list_head deleted_node;	/* in pmu->deleted */

	enum uncore_event_state state;
	struct uncore_claim *claim;	/* from its last add; it holds that claim until del */

	/* The present span, unless the event is idle */
	ktime_t since;			/* when it began */
	ktime_t left_at;		/* when perf ended it, if the event is leaving */
	bool left_for_good;		/* that was a disable, and not the end of a turn */
	struct uncore_counter *counter;	/* what counts it, or NULL */
	u64 baseline;			/* that counter's total at the beginning */
	unsigned int epoch;		/* and its epoch */

	/* The spans that have ended */
	bool needs_publishing;		/* one has changed what perf should show */
	u64 unpublished;		/* the sum, peak or level that perf does not have yet */
	bool missed_since_reset;	/* the count lacks one, and the user has not reset it */
	struct uncore_clock clock;
};

struct uncore_pmu_core {
	struct pmu perf;
	struct uncore_pmu_desc *desc;
	u64 known_bits[UNCORE_CONFIG_WORDS];
	struct list_head files;
	struct attribute_group attr_groups[3];
	const struct attribute_group *attr_group_list[5];
	struct notifier_block pm_notifier;
	bool perf_can_wait;		/* perf has pmu::sync(), from an optional patch */

	/* Changed only under the CPU hotplug lock */
	struct hlist_node hotplug_node;
	struct cpumask near_cpus;	/* those that the driver has accepted, online or not */
	bool is_registered;

	/*
	 * Guards the fields below, and all domains, banks, groups and events. It
	 * nests inside perf's context lock. The one exception is the batch of a
	 * bank that sleeps, which belongs to the worker while the driver has it.
	 */
	raw_spinlock_t lock;
	int cpu;			/* the owner, which all events are on */
	bool is_suspended;
	struct list_head events;	/* all that are open */

	unsigned int nr_editors;	/* the CPUs that are in an edit */
	ktime_t edited_at;		/* when the latest edit began */
	struct list_head deleted;	/* the events that it has deleted, and not added again */

	struct uncore_domain direct;
	struct hrtimer poll_timer;
	ktime_t poll_at;		/* when that timer expires, or KTIME_MAX */

	struct uncore_domain sleeping;
	struct uncore_deferred *deferred; /* NULL if that domain has no bank */
};

#define uncore_for_each_bank(bank, domain)	list_for_each_entry(bank, &(domain)->banks, node)
#define uncore_for_each_group(group, domain)	list_for_each_entry(group, &(domain)->groups, node)
#define uncore_for_each_member(event, group) \
	list_for_each_entry(event, &(group)->members, group_node)

static inline struct uncore_pmu_core *to_uncore_core(struct pmu *pmu)
{
	return container_of(pmu, struct uncore_pmu_core, perf);
}

/* Returns NULL for the other kind of event that a group can hold: a software event. */
static inline struct uncore_event *to_uncore_event(struct uncore_pmu_core *pmu,
						   struct perf_event *perf)
{
	return perf->pmu == &pmu->perf ? perf->pmu_private : NULL;
}

static inline bool uncore_is_scheduled(const struct uncore_event *event)
{
	return event->state == UNCORE_JOINING || event->state == UNCORE_COUNTING;
}

static inline bool uncore_sleeps(const struct uncore_event *event)
{
	return event->bank->desc->can_sleep;
}

/* The clock of all ktime_t values here. BPF can read an event in an NMI. */
static inline ktime_t uncore_now(void)
{
	return ktime_get_mono_fast_ns();
}

/* A call that sleeps can take its readings at any point, so assume the middle. */
static inline ktime_t uncore_reading_time(const struct uncore_visit *visit)
{
	return visit->began + (visit->ended - visit->wake_up_delay - visit->began) / 2;
}

/*
 * Not 0 while this CPU holds the lock of any PMU, or is editing one. BPF can
 * read an event from anywhere, and must then leave the core alone.
 */
DECLARE_PER_CPU(unsigned int, uncore_busy);

static inline void uncore_lock(struct uncore_pmu_core *pmu)
	__acquires(&pmu->lock)
{
	__this_cpu_inc(uncore_busy);
	raw_spin_lock(&pmu->lock);
}

static inline void uncore_unlock(struct uncore_pmu_core *pmu)
	__releases(&pmu->lock)
{
	raw_spin_unlock(&pmu->lock);
	__this_cpu_dec(uncore_busy);
}

static inline bool uncore_trylock(struct uncore_pmu_core *pmu)
{
	__this_cpu_inc(uncore_busy);
	if (raw_spin_trylock(&pmu->lock))
		return true;
	__this_cpu_dec(uncore_busy);
	return false;
}

/* The first is for callers that have interrupts off, and the second for those that do not. */
DEFINE_GUARD(uncore, struct uncore_pmu_core *, uncore_lock(_T), uncore_unlock(_T))
DEFINE_GUARD(uncore_irq, struct uncore_pmu_core *,
	     ({ local_irq_disable(); uncore_lock(_T); }),
	     ({ uncore_unlock(_T); local_irq_enable(); }))

/* hotplug.c */
int uncore_hotplug_init(void);
void uncore_hotplug_exit(void);
int uncore_hotplug_add(struct uncore_pmu_core *pmu);
void uncore_hotplug_remove(struct uncore_pmu_core *pmu);
void uncore_suspend(struct uncore_pmu_core *pmu);

/* event.c */
void uncore_set_callbacks(struct pmu *perf_pmu);

/* open.c */
int uncore_event_init(struct perf_event *perf);

/* deferred.c: each function needs the PMU's lock, unless it sleeps. */
int uncore_deferred_init(struct uncore_pmu_core *pmu);
void uncore_deferred_note_add(struct uncore_event *event);
void uncore_deferred_schedule(struct uncore_pmu_core *pmu);
ktime_t uncore_deferred_read(struct uncore_event *event);
bool uncore_deferred_wait(struct uncore_event *event, bool for_reading);
void uncore_deferred_stop(struct uncore_pmu_core *pmu);

/* overflow.c */
void uncore_poll_init(struct uncore_pmu_core *pmu);
void uncore_poll_schedule(struct uncore_pmu_core *pmu);
int devm_uncore_request_irq(struct uncore_bank *bank);

/* commit.c: each function needs the PMU's lock, but for uncore_access(). */
int uncore_schedule_event(struct uncore_event *event);
void uncore_deschedule_event(struct uncore_event *event);
void uncore_restart_peak(struct uncore_event *event);
void uncore_prune_group(struct uncore_group *group);
void uncore_forget_programming(struct uncore_bank *bank);
bool uncore_has_changes(struct uncore_domain *domain);
void uncore_plan(struct uncore_visit *visit);
void uncore_access(struct uncore_visit *visit);
int uncore_finish(struct uncore_visit *visit);
void uncore_visit_now(struct uncore_visit *visit);

/*
 * count.c: each function needs the PMU's lock. A reading that was taken at or
 * after @current_since counts as being of this moment.
 */
#define UNCORE_NO_CURRENT_READING	KTIME_MAX

void uncore_init_counters(struct uncore_bank *bank);
void uncore_take_readings(struct uncore_bank *bank, const struct uncore_visit *visit);
void uncore_restart_counters(struct uncore_bank *bank, const struct uncore_visit *visit);
void uncore_distrust_counters(struct uncore_bank *bank);
ktime_t uncore_next_reading_due(struct uncore_domain *domain);
bool uncore_span_predates(const struct uncore_event *event, const struct uncore_visit *visit);
bool uncore_is_last_visit(const struct uncore_event *event, const struct uncore_visit *visit);
void uncore_note_pause(struct uncore_event *event, const struct uncore_visit *visit);
void uncore_abandon_span(struct uncore_event *event, ktime_t when);
void uncore_end_span(struct uncore_group *group, const struct uncore_visit *visit);
void uncore_begin_span(struct uncore_event *event, ktime_t since, struct uncore_counter *counter);
bool uncore_times_are_fresh(const struct uncore_event *event);
void uncore_withhold_time(struct uncore_event *event);
void uncore_publish(struct uncore_event *event, ktime_t current_since);
void uncore_note_enabled(struct uncore_event *event);
void uncore_note_if_waiting(struct uncore_event *event);
void uncore_note_deleted(struct uncore_event *event);
void uncore_note_reset(struct uncore_event *event);
void uncore_note_leader_time(struct uncore_event *member);
int uncore_publish_leader(struct uncore_event *member, ktime_t current_since);
void uncore_publish_stopped(struct uncore_group *group, struct perf_event_context *ctx);

/* alloc.c */
struct uncore_claim *uncore_claim(struct uncore_claims *claims,
				  const struct uncore_request *request);
void uncore_unclaim(struct uncore_claims *claims, struct uncore_claim *claim);
bool uncore_is_placed(const struct uncore_claims *claims, const struct uncore_claim *claim);
void uncore_place_claims(struct uncore_claims *claims, struct uncore_slot *slots,
			 struct uncore_batch *batch);

/* sysfs.c */
int uncore_sysfs_init(struct uncore_pmu_core *pmu);
int uncore_sysfs_build_groups(struct uncore_pmu_core *pmu);

#endif
