// SPDX-License-Identifier: GPL-2.0
/*
 * From the state that perf wants to batches for the driver, and from their
 * results back to the events. Every change of an event's state is in this file.
 *
 * A visit has three steps: uncore_plan(), uncore_access() and uncore_finish().
 * If its banks sleep, the lock is dropped for the second, so events can be
 * added, deleted and closed in between the other two.
 */

#include "internal.h"

/* perf's add. Returns -EAGAIN if the event does not fit. */
int uncore_schedule_event(struct uncore_event *event)
{
	struct uncore_domain *domain = event->bank->domain;
	struct uncore_group *group = event->group;
	ktime_t now = domain->pmu->edited_at;
	struct uncore_claim *claim;

	claim = uncore_claim(event->bank->claims, &event->request);
	if (!claim)
		return -EAGAIN;
	event->claim = claim;
	uncore_note_leader_time(event);

	if (event->state == UNCORE_LEAVING) {
		if (now - event->left_at <= domain->slack) {
			event->state = event->counter ? UNCORE_COUNTING : UNCORE_JOINING;
			return 0;
		}
		/* No visit has come since it left, so its counter has counted the break too. */
		uncore_abandon_span(event, event->left_at);
	}

	event->state = UNCORE_JOINING;
	uncore_begin_span(event, now, NULL);
	if (list_empty(&group->node))
		list_add_tail(&group->node, &domain->groups);
	return 0;
}

/* perf's del */
void uncore_deschedule_event(struct uncore_event *event)
{
	uncore_unclaim(event->bank->claims, event->claim);
	event->state = UNCORE_LEAVING;
	event->left_at = event->bank->domain->pmu->edited_at;
}

/* Have the next visit restart the slot of a peak, as it does when the peak joins. */
void uncore_restart_peak(struct uncore_event *event)
{
	if (event->state != UNCORE_COUNTING)
		return;

	event->state = UNCORE_JOINING;
	uncore_begin_span(event, uncore_now(), NULL);
}

/* Leave @group out of later visits, if they could do nothing for it. */
void uncore_prune_group(struct uncore_group *group)
{
	struct uncore_event *event;

	uncore_for_each_member(event, group)
		if (event->state != UNCORE_IDLE)
			return;
	list_del_init(&group->node);
	group->is_in_visit = false;
}

/* Nothing is known of the registers any more. The next batch begins by resetting them. */
void uncore_forget_programming(struct uncore_bank *bank)
{
	bank->needs_reset = true;
	bank->claims->placed = 0;
	bank->off_since = KTIME_MAX;
	uncore_distrust_counters(bank);
}

static bool bank_has_changes(const struct uncore_bank *bank)
{
	return bank->claims->used != bank->claims->placed || (bank->needs_reset && bank->running);
}

static bool group_has_changes(struct uncore_group *group)
{
	struct uncore_event *event;

	uncore_for_each_member(event, group)
		if (event->state == UNCORE_JOINING || event->state == UNCORE_LEAVING)
			return true;
	return false;
}

/* Does the hardware of @domain have to catch up with the wanted state? */
bool uncore_has_changes(struct uncore_domain *domain)
{
	struct uncore_group *group;
	struct uncore_bank *bank;

	uncore_for_each_bank(bank, domain)
		if (bank_has_changes(bank))
			return true;
	uncore_for_each_group(group, domain)
		if (group_has_changes(group))
			return true;
	return false;
}

static void plan_slots(struct uncore_bank *bank, struct uncore_visit *visit)
{
	struct uncore_batch *batch = &bank->batch;

	*batch = (struct uncore_batch) {
		.interrupt = bank == visit->interrupter,
		.was_running = bank->needs_reset ? 0 : bank->running,
		.was_shared = bank->needs_reset ? 0 : bank->shared,
		.slots = bank->slots,
		.readings = batch->readings,
		.initial = batch->initial,
	};
	bank->has_last_reading = false;

	if (visit->domain->pmu->is_suspended) {
		batch->stop = batch->was_running;
		bank->claims->placed = 0;
	} else {
		uncore_place_claims(bank->claims, bank->slots, batch);
	}

	/* A bank that nobody uses is not touched, even to reset it. */
	batch->reset = bank->needs_reset && (bank->running || batch->running || batch->interrupt);

	/* Events that were counting in it have to find their new counters. */
	if (batch->reset)
		visit->reads_all = true;
}

/* Only a restart of its slot makes a peak forget what came before the event. */
static void plan_peak_restart(struct uncore_event *event, struct uncore_visit *visit)
{
	struct uncore_batch *batch = &event->bank->batch;
	unsigned long slot = BIT(event->claim->slot);

	if (!(batch->running & ~batch->start & slot))
		return;

	batch->stop |= slot;
	batch->start |= slot;
	/* That wipes the counters of all who share the slot. */
	visit->reads_all = true;
}

/* The counter that the claim of @event leads to, or -1 if the claim has no slot */
static int placed_counter(const struct uncore_event *event)
{
	if (!uncore_is_placed(event->bank->claims, event->claim))
		return -1;
	return event->claim->slot * event->bank->desc->nr_types + event->request.counter;
}

/* Read the counter that ends the event's span, and the one that begins the next. */
static void plan_readings(struct uncore_event *event)
{
	struct uncore_bank *bank = event->bank;
	struct uncore_batch *batch = &bank->batch;
	int next = uncore_is_scheduled(event) ? placed_counter(event) : -1;

	if (event->counter && event->epoch == event->counter->epoch)
		__set_bit(event->counter - bank->counters, batch->read);
	if (next >= 0 && !(batch->start & BIT(event->claim->slot)))
		__set_bit(next, batch->read);

	if (event->state == UNCORE_LEAVING && event->left_for_good)
		bank->has_last_reading = true;

	/* A bank that was off has no counter to read. Trying to reset it shows if it still is. */
	if (event->state != UNCORE_IDLE && bank->off_since != KTIME_MAX)
		batch->reset = true;
}

static void complete_batch(struct uncore_bank *bank)
{
	struct uncore_batch *batch = &bank->batch;
	unsigned int slot, nr_types = bank->desc->nr_types;

	for_each_set_bit(slot, &batch->start, UNCORE_MAX_SLOTS)
		bitmap_set(batch->restarted, slot * nr_types, nr_types);
	batch->reprogram = batch->reset || batch->stop || batch->start ||
			   batch->shared != batch->was_shared;
}

/*
 * Make each bank's batch. It has the difference between the wanted state and the
 * hardware, and the readings for the groups that ask or have changed.
 */
void uncore_plan(struct uncore_visit *visit)
{
	struct uncore_domain *domain = visit->domain;
	struct uncore_group *group;
	struct uncore_event *event;
	struct uncore_bank *bank;

	lockdep_assert_held(&domain->pmu->lock);
	uncore_for_each_bank(bank, domain)
		plan_slots(bank, visit);

	uncore_for_each_group(group, domain)
		uncore_for_each_member(event, group)
			if (event->state == UNCORE_JOINING && event->kind == UNCORE_PEAK)
				plan_peak_restart(event, visit);

	uncore_for_each_group(group, domain) {
		group->is_in_visit |= visit->reads_all || group_has_changes(group);
		if (group->is_in_visit)
			uncore_for_each_member(event, group)
				plan_readings(event);
	}

	uncore_for_each_bank(bank, domain)
		complete_batch(bank);
	visit->began = uncore_now();
}

static bool is_empty(const struct uncore_batch *batch)
{
	return !batch->reprogram && !batch->interrupt &&
	       bitmap_empty(batch->read, UNCORE_MAX_COUNTERS);
}

/* Have the driver carry out the batches. */
void uncore_access(struct uncore_visit *visit)
{
	const struct uncore_pmu_ops *ops = visit->domain->pmu->desc->ops;
	struct uncore_bank *bank;

	uncore_for_each_bank(bank, visit->domain)
		bank->status = is_empty(&bank->batch) ? 0 : ops->access(bank->desc, &bank->batch);
	visit->ended = uncore_now();
}

/* The transport of a bank that sleeps could return this error for reasons of its own. */
static bool is_off(const struct uncore_bank *bank)
{
	return bank->status == -ENODEV && !bank->desc->can_sleep;
}

/* A bank that is off has not failed: its events learn that there is no traffic. */
static bool has_failed(const struct uncore_bank *bank)
{
	return bank->status && !is_off(bank);
}

static void record_result(struct uncore_bank *bank, const struct uncore_visit *visit)
{
	const struct uncore_batch *batch = &bank->batch;
	ktime_t off_since = bank->off_since;

	if (is_empty(batch))
		return;

	if (!bank->status) {
		uncore_take_readings(bank, visit);
		bank->needs_reset &= !batch->reset;
		bank->running = batch->running;
		bank->shared = batch->shared;
		bank->off_since = KTIME_MAX;
	} else if (is_off(bank)) {
		uncore_forget_programming(bank);
		bank->running = 0;
		bank->off_since = min(off_since, visit->began);
	} else if (bank->status == -ESTALE || batch->reprogram) {
		/* A failed change may have been made in part. A failed reading does no harm. */
		uncore_forget_programming(bank);
		bank->running |= batch->running;
	}
}

/* If a bank has failed, the spans of its groups stay open for a later visit to judge. */
static bool was_reached(struct uncore_group *group)
{
	struct uncore_event *event;

	uncore_for_each_member(event, group)
		if (event->state != UNCORE_IDLE && has_failed(event->bank))
			return false;
	return true;
}

/* The counter that counts for @event after its bank's batch, and has a value from it; or NULL */
static struct uncore_counter *next_counter(const struct uncore_event *event)
{
	const struct uncore_batch *batch = &event->bank->batch;
	const struct uncore_request *request = &event->request;
	int index = placed_counter(event);

	if (index < 0 || !(test_bit(index, batch->read) || test_bit(index, batch->restarted)))
		return NULL;

	/* If it was put back while the visit slept, the setting may be another event's. */
	if ((batch->shared ^ request->shared) & ~request->shared_ignore)
		return NULL;
	return &event->bank->counters[index];
}

/* Give @event the state and the counter that it has after @visit. */
static void begin_next_span(struct uncore_event *event, const struct uncore_visit *visit)
{
	if (uncore_is_last_visit(event, visit)) {
		event->state = UNCORE_IDLE;
		event->counter = NULL;
		return;
	}

	uncore_begin_span(event, uncore_reading_time(visit), next_counter(event));

	if (event->state != UNCORE_LEAVING)
		event->state = event->counter ? UNCORE_COUNTING : UNCORE_JOINING;
}

/*
 * End the spans of the groups in the visit, and begin their next ones. Returns
 * 0, or the error of a bank that has failed.
 */
int uncore_finish(struct uncore_visit *visit)
{
	struct uncore_domain *domain = visit->domain;
	struct uncore_group *group, *next;
	struct uncore_event *event;
	struct uncore_bank *bank;
	int err = 0;

	lockdep_assert_held(&domain->pmu->lock);
	uncore_for_each_bank(bank, domain)
		record_result(bank, visit);

	uncore_for_each_group(group, domain) {
		uncore_for_each_member(event, group)
			uncore_note_pause(event, visit);
		group->is_in_visit &= was_reached(group);
		if (group->is_in_visit)
			uncore_end_span(group, visit);
	}

	uncore_for_each_bank(bank, domain) {
		if (has_failed(bank))
			err = bank->status;
		else if (!bank->status)
			uncore_restart_counters(bank, visit);
	}

	list_for_each_entry_safe(group, next, &domain->groups, node) {
		uncore_for_each_member(event, group)
			if (group->is_in_visit && uncore_span_predates(event, visit))
				begin_next_span(event, visit);
		group->is_in_visit = false;
		uncore_prune_group(group);
	}
	return err;
}

/* Make a whole visit to banks that do not sleep. */
void uncore_visit_now(struct uncore_visit *visit)
{
	struct uncore_pmu_core *pmu = visit->domain->pmu;

	/* These banks follow an edit in its own pmu_enable, so any later visit is late for it. */
	visit->on_time_since = pmu->nr_editors ? pmu->edited_at : KTIME_MAX;

	/* If the registers turn out to be lost, a second round programs them again. */
	for (int round = 0; round < 2; round++) {
		uncore_plan(visit);
		uncore_access(visit);
		if (uncore_finish(visit) != -ESTALE)
			break;
	}
}
