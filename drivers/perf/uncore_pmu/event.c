// SPDX-License-Identifier: GPL-2.0
/* perf's callbacks for an event that is open. */

#include "internal.h"

/* About the longest that perf takes to write the counts of a group into a sample */
#define SAMPLE_DURATION	(20 * NSEC_PER_USEC)

DEFINE_PER_CPU(unsigned int, uncore_busy);

/* The group read that perf has open on this CPU. Adding a group needs no such state. */
struct uncore_txn {
	bool is_read;
	bool has_read;
	int err;
};

static DEFINE_PER_CPU(struct uncore_txn, uncore_txn);

/* An edit begins. The hardware is left alone until the whole change is known. */
static void uncore_pmu_disable(struct pmu *perf_pmu)
{
	struct uncore_pmu_core *pmu = to_uncore_core(perf_pmu);

	__this_cpu_inc(uncore_busy);
	guard(uncore)(pmu);
	pmu->nr_editors++;
	pmu->edited_at = uncore_now();
}

static int uncore_add(struct perf_event *perf, int flags)
{
	struct uncore_pmu_core *pmu = to_uncore_core(perf->pmu);
	struct uncore_event *event = perf->pmu_private;
	int err;

	guard(uncore)(pmu);
	uncore_note_enabled(event);

	/* An open that raced with CPU hotplug has missed the migration. Older events will not. */
	if (perf->cpu != pmu->cpu && !event->claim)
		return -ENODEV;

	err = uncore_schedule_event(event);
	if (err)
		return err;

	list_del_init(&event->deleted_node);
	if (uncore_sleeps(event))
		uncore_deferred_note_add(event);
	return 0;
}

static void uncore_del(struct perf_event *perf, int flags)
{
	struct uncore_pmu_core *pmu = to_uncore_core(perf->pmu);
	struct uncore_event *event = perf->pmu_private;

	guard(uncore)(pmu);
	uncore_deschedule_event(event);
	uncore_withhold_time(event);
	list_add_tail(&event->deleted_node, &pmu->deleted);
}

/* An edit ends. Make the hardware follow, and update the events that perf has taken off. */
static void uncore_pmu_enable(struct pmu *perf_pmu)
{
	struct uncore_pmu_core *pmu = to_uncore_core(perf_pmu);
	struct uncore_visit visit = { .domain = &pmu->direct };
	struct uncore_event *event, *next;
	LIST_HEAD(deleted);

	guard(uncore)(pmu);

	/* Two CPUs can edit at once during a migration, and each has locked only its own events. */
	list_for_each_entry_safe(event, next, &pmu->deleted, deleted_node)
		if (event->perf->cpu == smp_processor_id())
			list_move_tail(&event->deleted_node, &deleted);

	list_for_each_entry(event, &deleted, deleted_node)
		uncore_note_deleted(event);

	if (uncore_has_changes(&pmu->direct)) {
		uncore_visit_now(&visit);
		uncore_poll_schedule(pmu);
	}

	/* perf will read these without calling us. */
	list_for_each_entry_safe(event, next, &deleted, deleted_node) {
		list_del_init(&event->deleted_node);
		uncore_publish(event, UNCORE_NO_CURRENT_READING);
		uncore_publish_leader(event, UNCORE_NO_CURRENT_READING);
	}

	list_for_each_entry(event, &pmu->events, pmu_node)
		if (event->perf->cpu == smp_processor_id())
			uncore_note_if_waiting(event);

	pmu->nr_editors--;
	uncore_deferred_schedule(pmu);
	__this_cpu_dec(uncore_busy);
}

/* perf calls start and stop only to throttle a group. Time runs on then, so the count must too. */
static void uncore_keep_counting(struct perf_event *perf, int flags)
{
}

/* A sample reads each member of its group by itself, but the first has read them all. */
static bool was_read_for_this_sample(const struct uncore_event *event)
{
	return is_sampling_event(event->perf->group_leader) && !uncore_times_are_fresh(event) &&
	       event->needs_publishing && uncore_now() - event->since < SAMPLE_DURATION;
}

/*
 * Bring the group of @event as far up to date as is possible without sleeping.
 * Returns the time from which a reading counts as being of this moment.
 */
static ktime_t refresh_group(struct uncore_event *event)
{
	struct uncore_visit visit = { .domain = event->bank->domain };

	if (uncore_sleeps(event))
		return uncore_deferred_read(event);

	if (was_read_for_this_sample(event))
		return event->since;

	event->group->is_in_visit = true;
	uncore_visit_now(&visit);
	return visit.began;
}

/* Read all of a group at once, so that its counts are of one moment. */
static int read_group(struct uncore_pmu_core *pmu, struct uncore_event *first)
{
	struct perf_event *leader = first->perf->group_leader, *sibling;
	ktime_t current_since = refresh_group(first);

	if (to_uncore_event(pmu, leader))
		uncore_publish(leader->pmu_private, current_since);
	for_each_sibling_event(sibling, leader)
		if (to_uncore_event(pmu, sibling))
			uncore_publish(sibling->pmu_private, current_since);
	return uncore_publish_leader(first, current_since);
}

/* Linux 6.12 also reads each member of a software leader's group this way. */
static void read_one(struct uncore_event *event)
{
	ktime_t current_since = refresh_group(event);

	uncore_publish(event, current_since);
	uncore_publish_leader(event, current_since);
}

/* BPF may have interrupted code that the holder of our lock is waiting for, such as a timer's. */
static void read_from_any_context(struct uncore_pmu_core *pmu, struct uncore_event *event)
{
	if (!uncore_trylock(pmu))
		return;
	uncore_publish(event, refresh_group(event));
	uncore_unlock(pmu);
}

static void uncore_read(struct perf_event *perf)
{
	struct uncore_pmu_core *pmu = to_uncore_core(perf->pmu);
	struct uncore_txn *txn = this_cpu_ptr(&uncore_txn);
	struct uncore_event *event = perf->pmu_private;

	if (__this_cpu_read(uncore_busy))
		return;

	if (in_nmi() || (!txn->is_read && !uncore_times_are_fresh(event))) {
		read_from_any_context(pmu, event);
		return;
	}

	guard(uncore)(pmu);
	if (!txn->is_read) {
		read_one(event);
	} else if (!txn->has_read) {
		txn->has_read = true;
		txn->err = read_group(pmu, event);
	}
}

static void uncore_start_txn(struct pmu *perf_pmu, unsigned int flags)
{
	*this_cpu_ptr(&uncore_txn) = (struct uncore_txn) { .is_read = flags & PERF_PMU_TXN_READ };
}

static int uncore_commit_txn(struct pmu *perf_pmu)
{
	struct uncore_txn *txn = this_cpu_ptr(&uncore_txn);

	txn->is_read = false;
	return txn->err;
}

/* Only adds are cancelled, and perf undoes those itself. */
static void uncore_cancel_txn(struct pmu *perf_pmu)
{
}

#ifdef PERF_SYNC_READ
/*
 * An optional patch has the perf core call pmu::sync() where it can sleep: before
 * a read or a reset, and after an enable or a disable. Counts obey the same rule
 * without it, but those of a bank that sleeps then lag, and a reset cannot make
 * them start afresh.
 */

static void sync_reset(struct uncore_pmu_core *pmu, struct uncore_event *event)
{
	struct uncore_visit visit = { .domain = event->bank->domain };

	/* Zeroing the count is not enough: the hardware would show the old peak again. */
	if (event->kind == UNCORE_PEAK) {
		guard(uncore_irq)(pmu);
		uncore_restart_peak(event);
		if (!uncore_sleeps(event))
			uncore_visit_now(&visit);
	}

	if (uncore_sleeps(event) && !uncore_deferred_wait(event, true)) {
		/* Traffic from before the reset must not be credited after it. */
		guard(uncore_irq)(pmu);
		uncore_abandon_span(event, uncore_now());
	}
}

/* A member of ours in the group of @leader: one that is active, if there is any */
static struct uncore_event *find_member(struct uncore_pmu_core *pmu, struct perf_event *leader)
{
	struct uncore_event *member = to_uncore_event(pmu, leader);
	struct perf_event *sibling;

	for_each_sibling_event(sibling, leader)
		if (!member || member->perf->state != PERF_EVENT_STATE_ACTIVE)
			member = to_uncore_event(pmu, sibling) ?: member;
	return member;
}

static int uncore_sync(struct perf_event *perf, unsigned int reason)
{
	struct uncore_pmu_core *pmu = to_uncore_core(perf->pmu_ctx->pmu);
	bool is_for_group = reason == PERF_SYNC_READ_GROUP || reason == PERF_SYNC_STATE;
	struct uncore_event *event;

	/* @perf may be a software event in a group of ours. */
	event = is_for_group ? find_member(pmu, perf->group_leader) : to_uncore_event(pmu, perf);
	if (!event)
		return 0;

	if (reason == PERF_SYNC_RESET)
		sync_reset(pmu, event);
	else if (uncore_sleeps(event))
		uncore_deferred_wait(event, reason != PERF_SYNC_STATE);

	guard(raw_spinlock_irq)(&perf->ctx->lock);
	guard(uncore)(pmu);
	if (reason == PERF_SYNC_RESET)
		uncore_note_reset(event);
	uncore_publish_stopped(event->group, perf->ctx);

	/* If a member is active, its read is still to come, and can fail by itself. */
	if (reason == PERF_SYNC_READ_GROUP && event->perf->state != PERF_EVENT_STATE_ACTIVE)
		return uncore_publish_leader(event, UNCORE_NO_CURRENT_READING);
	return 0;
}
#endif

void uncore_set_callbacks(struct pmu *perf_pmu)
{
	perf_pmu->task_ctx_nr = perf_invalid_context;
	perf_pmu->capabilities = PERF_PMU_CAP_NO_EXCLUDE;
	perf_pmu->event_init = uncore_event_init;
	perf_pmu->pmu_disable = uncore_pmu_disable;
	perf_pmu->add = uncore_add;
	perf_pmu->del = uncore_del;
	perf_pmu->pmu_enable = uncore_pmu_enable;
	perf_pmu->start = uncore_keep_counting;
	perf_pmu->stop = uncore_keep_counting;
	perf_pmu->read = uncore_read;
	perf_pmu->start_txn = uncore_start_txn;
	perf_pmu->commit_txn = uncore_commit_txn;
	perf_pmu->cancel_txn = uncore_cancel_txn;
#ifdef PERF_SYNC_READ
	perf_pmu->sync = uncore_sync;
	to_uncore_core(perf_pmu)->perf_can_wait = true;
#endif
}
