// SPDX-License-Identifier: GPL-2.0
/*
 * From readings to the counts and times that perf shows. The rule is:
 *
 *   A count is the traffic during its time_running. Time that we cannot vouch
 *   for is not reported as running, and its traffic is not in the count.
 *
 * So a count at 100% is exact, and perf marks any other as partial, just as it
 * does after multiplexing. The work has three steps:
 *
 * 1. Each reading extends a counter to 64 bits. If a wrap may be hidden, or the
 *    counter has been restarted, a new epoch begins.
 * 2. Each visit ends a span of an event's time. The span is credited if its
 *    counter stayed in one epoch, and is dropped otherwise.
 * 3. Credits reach perf only when they are published, count and time together.
 *    A timer or a worker cannot do that, as it could come between a reader's
 *    copy of the count and its copy of the times.
 */

#include <linux/export.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/sched/clock.h>

#include "internal.h"

/* A pause takes a few register accesses, unless something holds the CPU up. */
#define LONG_PAUSE	(200 * NSEC_PER_USEC)

static unsigned int nr_counters(const struct uncore_bank *bank)
{
	return bank->desc->nr_slots * bank->desc->nr_types;
}

void uncore_init_counters(struct uncore_bank *bank)
{
	const struct uncore_bank_desc *desc = bank->desc;

	for (unsigned int i = 0; i < nr_counters(bank); i++) {
		const struct uncore_counter_type *type = &desc->types[i % desc->nr_types];
		struct uncore_counter *counter = &bank->counters[i];

		counter->mask = GENMASK_ULL(type->width - 1, 0);
		if (type->kind == UNCORE_SUM && type->width < 64)
			counter->wrap_time = mul_u64_u64_div_u64(BIT_ULL(type->width), NSEC_PER_SEC,
								 desc->top_rate);
		else
			counter->wrap_time = KTIME_MAX;
	}
}

/**
 * uncore_readings_need_check() - Ask whether to confirm a bank's programming
 * @batch: the batch, with its readings filled in
 *
 * A counter that has risen was still counting, so most reads need no further
 * access. One that has fallen or stood still may have lost its programming. An
 * event's last reading is checked too, as no later one could expose it.
 *
 * This does not read the clock or take a lock.
 *
 * Return: true if the driver must check, and fail with -ESTALE if the
 * programming is gone.
 */
bool uncore_readings_need_check(const struct uncore_batch *batch)
{
	const struct uncore_bank *bank = container_of_const(batch, struct uncore_bank, batch);
	unsigned int i;

	for_each_set_bit(i, batch->read, UNCORE_MAX_COUNTERS) {
		const struct uncore_counter *counter = &bank->counters[i];

		if (bank->has_last_reading || (batch->readings[i] & counter->mask) <= counter->last)
			return true;
	}
	return false;
}
EXPORT_SYMBOL_GPL(uncore_readings_need_check);

void uncore_take_readings(struct uncore_bank *bank, const struct uncore_visit *visit)
{
	const struct uncore_batch *batch = &bank->batch;
	unsigned int i;

	for_each_set_bit(i, batch->read, UNCORE_MAX_COUNTERS) {
		struct uncore_counter *counter = &bank->counters[i];
		u64 value = batch->readings[i] & counter->mask;

		/* The difference of two readings cannot show a whole turn. */
		if (visit->ended - counter->read_at >= counter->wrap_time ||
		    test_bit(i, batch->doubtful))
			counter->epoch++;
		counter->total += (value - counter->last) & counter->mask;
		counter->last = value;
		counter->read_at = visit->began;
	}
}

/* Call this after the spans that end with the batch's readings have been credited. */
void uncore_restart_counters(struct uncore_bank *bank, const struct uncore_visit *visit)
{
	struct uncore_batch *batch = &bank->batch;
	unsigned int i;

	for_each_set_bit(i, batch->restarted, UNCORE_MAX_COUNTERS) {
		struct uncore_counter *counter = &bank->counters[i];

		counter->epoch++;
		counter->last = batch->initial[i] & counter->mask;
		counter->read_at = visit->began;
		batch->initial[i] = 0;
	}
}

void uncore_distrust_counters(struct uncore_bank *bank)
{
	for (unsigned int i = 0; i < nr_counters(bank); i++)
		bank->counters[i].epoch++;
}

/* When @domain must next be read so that no wrap can hide, or KTIME_MAX for never */
ktime_t uncore_next_reading_due(struct uncore_domain *domain)
{
	struct uncore_group *group;
	struct uncore_event *event;
	ktime_t due = KTIME_MAX;

	uncore_for_each_group(group, domain) {
		uncore_for_each_member(event, group) {
			/* Slot 0's counter has the same type as whichever the event gets. */
			ktime_t wrap_time = event->bank->counters[event->request.counter].wrap_time;

			/* The last quarter is a margin for a timer that is late. */
			if (uncore_is_scheduled(event) && wrap_time != KTIME_MAX)
				due = min(due, event->since + wrap_time - wrap_time / 4);
		}
	}
	return due;
}

/*
 * perf can edit events while a visit sleeps. That visit does nothing for an
 * event that has joined since it began, and is not the last for one that has left.
 */
bool uncore_span_predates(const struct uncore_event *event, const struct uncore_visit *visit)
{
	return event->state != UNCORE_IDLE && event->since <= visit->began;
}

bool uncore_is_last_visit(const struct uncore_event *event, const struct uncore_visit *visit)
{
	return event->state == UNCORE_LEAVING && event->left_at <= visit->began;
}

static bool was_off_throughout(const struct uncore_event *event)
{
	return event->bank->off_since <= event->since;
}

/* Do we know all the traffic of the span that @visit ends, and none from outside it? */
static bool can_vouch_for_span(const struct uncore_event *event, const struct uncore_visit *visit)
{
	if (event->since <= event->group->abandoned_at)
		return false;
	if (was_off_throughout(event))
		return true;

	/* Nothing has counted. That will do only for an empty span, or a start on time. */
	if (!event->counter && uncore_is_last_visit(event, visit))
		return event->left_at == event->since;
	if (!event->counter)
		return event->since >= visit->on_time_since;

	/* A late reading includes traffic from after the event was taken off. */
	if (event->state == UNCORE_LEAVING && event->left_at < visit->on_time_since)
		return false;
	return event->epoch == event->counter->epoch;
}

static void credit_span(struct uncore_event *event, ktime_t end)
{
	const struct uncore_counter *counter = event->counter;

	/* Time goes on for a bank that is off, or perf would scale up traffic that never was. */
	if (counter || was_off_throughout(event))
		event->clock.counted += end - event->since;
	if (!counter)
		return;

	if (event->kind == UNCORE_SUM)
		event->unpublished += counter->total - event->baseline;
	else if (event->kind == UNCORE_PEAK)
		event->unpublished = max(event->unpublished, counter->last);
	else
		event->unpublished = counter->last;
	event->needs_publishing = true;
}

static void note_loss(struct uncore_event *event)
{
	/* A peak or a level makes no claim about the time in between its readings. */
	if (event->kind != UNCORE_SUM)
		return;

	event->clock.missed_in_period = true;
	event->missed_since_reset = true;
	event->needs_publishing = true;
}

/* If its bank has stood still for long in @visit, take that time off the span of @event. */
void uncore_note_pause(struct uncore_event *event, const struct uncore_visit *visit)
{
	ktime_t length = visit->ended - visit->began;

	if (!event->bank->batch.paused || !event->counter || length <= LONG_PAUSE)
		return;
	event->clock.counted -= length;
	note_loss(event);
}

/* Drop the span of @event, and any span of its group that includes the time @when. */
void uncore_abandon_span(struct uncore_event *event, ktime_t when)
{
	event->group->abandoned_at = max(event->group->abandoned_at, when);
	note_loss(event);
}

/* Credit or drop the time of each member of @group up to the readings of @visit. */
void uncore_end_span(struct uncore_group *group, const struct uncore_visit *visit)
{
	bool all_sums_vouched = true;
	struct uncore_event *event;

	uncore_for_each_member(event, group)
		if (uncore_span_predates(event, visit) && event->kind == UNCORE_SUM)
			all_sums_vouched &= can_vouch_for_span(event, visit);

	uncore_for_each_member(event, group) {
		if (!uncore_span_predates(event, visit))
			continue;
		if (event->kind == UNCORE_SUM ? all_sums_vouched : can_vouch_for_span(event, visit))
			credit_span(event, uncore_reading_time(visit));
		else
			note_loss(event);
	}
}

/* Begin a span at the time @since, counted from the last value of @counter if there is one. */
void uncore_begin_span(struct uncore_event *event, ktime_t since, struct uncore_counter *counter)
{
	event->since = since;
	event->counter = counter;
	if (counter) {
		event->baseline = counter->total;
		event->epoch = counter->epoch;
	}
}

/*
 * Publication. The functions below need perf's context lock as well as ours,
 * unless the event is active on this CPU: nothing else changes its times then.
 */

/* As opposed to waiting for its turn, or being closed */
static bool is_disabled(const struct uncore_event *event)
{
	const struct perf_event *perf = event->perf;

	return (perf->attach_state & PERF_ATTACH_GROUP) &&
	       (perf->state == PERF_EVENT_STATE_OFF ||
		perf->group_leader->state == PERF_EVENT_STATE_OFF);
}

/*
 * read(2) brings an active event's times up to date before it calls us, and BPF
 * and samples do not. Nothing else tells these callers apart. On a coarse clock a
 * read(2) can look stale too, which publish_time() allows for.
 */
bool uncore_times_are_fresh(const struct uncore_event *event)
{
	return event->perf->state != PERF_EVENT_STATE_ACTIVE ||
	       event->perf->tstamp != event->clock.tstamp;
}

/* This changes only while the event is disabled, or when it moves to another CPU. */
static u64 time_not_enabled(const struct perf_event *perf)
{
	return perf->tstamp - perf->total_time_enabled;
}

static void note_times(struct uncore_event *event)
{
	event->clock.not_enabled = time_not_enabled(event->perf);
	if (event->clock.tstamp != event->perf->tstamp)
		event->clock.tstamp_seen_at = local_clock();
	event->clock.tstamp = event->perf->tstamp;
}

static void show_running(struct uncore_event *event, u64 running)
{
	s64 change = running - event->perf->total_time_running;

	perf_event_adjust_time(event->perf, 0, change);
	event->clock.withheld -= change;
	event->clock.shown = running;
}

/*
 * For del, after which perf adds the time that the event has just run. The
 * traffic of that time is not in the count yet, and a reader on another CPU can
 * copy both without calling us. So keep the time back until it is published.
 */
void uncore_withhold_time(struct uncore_event *event)
{
	if (event->kind != UNCORE_SUM)
		return;

	perf_event_update_time(event->perf);
	show_running(event, event->clock.shown);
}

/*
 * How much scheduled time has passed since the event's last reading. If there is
 * any lag, it is at least 1 ns, so that the count shows as partial.
 */
static ktime_t lag_of(const struct uncore_event *event, ktime_t current_since)
{
	switch (event->state) {
	case UNCORE_IDLE:
		return 0;
	case UNCORE_LEAVING:
		return max(event->left_at - event->since, 1);
	default:
		return event->since >= current_since ? 0 : max(uncore_now() - event->since, 1);
	}
}

/* A migration is all that takes time from a pinned group. No span is dropped for it. */
static bool is_in_pinned_group(const struct perf_event *perf)
{
	return (perf->attach_state & PERF_ATTACH_GROUP) && perf->group_leader->attr.pinned;
}

static bool is_waiting(const struct perf_event *perf)
{
	return (perf->attach_state & PERF_ATTACH_GROUP) &&
	       perf->state == PERF_EVENT_STATE_INACTIVE &&
	       perf->group_leader->state == PERF_EVENT_STATE_INACTIVE;
}

/*
 * How long @event has waited for a turn since perf updated its times. A read adds
 * that first, unless it has raced with the edit that ends the turn.
 */
static s64 unrecorded_wait(const struct uncore_event *event)
{
	if (!is_waiting(event->perf) || event->perf->tstamp != event->clock.tstamp ||
	    event->bank->domain->pmu->nr_editors)
		return 0;
	return local_clock() - event->clock.tstamp_seen_at;
}

static void start_period(struct uncore_event *event)
{
	struct uncore_clock *clock = &event->clock;

	clock->enabled_at_start = event->perf->total_time_enabled;
	clock->scheduled_at_start = clock->shown + clock->withheld;
	clock->running_at_start = clock->shown;
	clock->counted = 0;
	clock->missed_in_period = false;
}

/*
 * If all of a period was counted, time_running gains as much as time_enabled, so
 * perf shows 100%. Otherwise it gains the length of the spans that were credited.
 * That is measured on our clock, since perf's can move in whole ticks.
 *
 * Say that an event is read every second, and a stall spoils 0.3 s of its third.
 * The reads show 1, 2, 2.7 and 3.7 s running, so only the third interval is partial.
 */
static void publish_time(struct uncore_event *event, ktime_t lag)
{
	struct uncore_clock *clock = &event->clock;
	struct perf_event *perf = event->perf;
	/* If perf's clock moves only with the tick, a read may have had nothing to update. */
	bool is_fresh = uncore_times_are_fresh(event) || local_clock() == clock->tstamp_seen_at;

	/* These three are the lengths within the present period. */
	s64 enabled = perf->total_time_enabled - clock->enabled_at_start;
	s64 scheduled = perf->total_time_running + clock->withheld - clock->scheduled_at_start;
	s64 running = enabled;

	/* The two clocks drift apart, so keep a partial count at least 1 ns below 100%. */
	if (scheduled != enabled || clock->missed_in_period || lag)
		running = min(clock->counted, enabled + unrecorded_wait(event) - max(lag, 1));

	/* For BPF and samples, perf itself adds the time since its last update. */
	if (!is_fresh)
		running = min(running, scheduled);

	/* perf stat subtracts each interval from the next, so never take back what was shown. */
	running = max_t(s64, running, clock->shown - clock->running_at_start);
	show_running(event, clock->running_at_start + running);

	/*
	 * A loss must show even if perf's clock has not moved since the last read. So add
	 * 1 ns, and keep it out of the period, or time_running could catch up with it.
	 */
	if (clock->missed_in_period) {
		perf_event_adjust_time(perf, 1, 0);
		clock->enabled_at_start++;
	}

	if (scheduled != enabled && is_in_pinned_group(perf))
		event->missed_since_reset = true;

	/* The period of an event that waits for its turn goes on, as it is partial anyway. */
	if (is_fresh && !lag && (perf->state == PERF_EVENT_STATE_ACTIVE || is_disabled(event)))
		start_period(event);
}

/* Does a read of its group show the times of @perf for other events too? */
static bool shows_group_times(const struct perf_event *perf)
{
	return perf->nr_siblings && (perf->attr.read_format & PERF_FORMAT_GROUP);
}

static void publish_count(struct uncore_event *event)
{
	local64_t *count = &event->perf->count;

	if (!event->needs_publishing)
		return;

	if (event->kind == UNCORE_SUM)
		local64_add(event->unpublished, count);
	else if (event->kind == UNCORE_LEVEL || event->unpublished > local64_read(count))
		local64_set(count, event->unpublished);
	event->unpublished = 0;
	event->needs_publishing = false;
}

/* Give perf the spans that have ended. */
void uncore_publish(struct uncore_event *event, ktime_t current_since)
{
	struct perf_event *perf = event->perf;

	publish_count(event);

	/* An NMI may have interrupted perf's own update of the times. */
	if (in_nmi())
		return;

	if (event->kind == UNCORE_SUM) {
		publish_time(event, lag_of(event, current_since));
	} else if (!shows_group_times(perf)) {
		/* perf would scale a peak or a level up, for the time that a migration took. */
		show_running(event, perf->total_time_enabled);
	}
	note_times(event);
}

/*
 * perf wants @event on, and has updated its times for that. If the event was disabled
 * while it waited for a turn, we were not told, so its period ends only now.
 */
void uncore_note_enabled(struct uncore_event *event)
{
	if (event->clock.not_enabled != time_not_enabled(event->perf) &&
	    event->state == UNCORE_IDLE && !event->needs_publishing &&
	    !is_in_pinned_group(event->perf))
		start_period(event);
	note_times(event);
}

/*
 * An edit has ended. Note if it has left @event waiting for a turn, which perf's clock
 * may be too coarse to show. perf does not call add for each event that waits.
 */
void uncore_note_if_waiting(struct uncore_event *event)
{
	if (!is_waiting(event->perf))
		return;

	uncore_note_enabled(event);
	event->clock.missed_in_period = true;
}

/* An edit has ended, and has left @event off. */
void uncore_note_deleted(struct uncore_event *event)
{
	event->left_for_good = is_disabled(event);
	if (!event->left_for_good)
		event->clock.missed_in_period = true;
}

/* perf is about to zero the count, so what was missed until now no longer matters to it. */
void uncore_note_reset(struct uncore_event *event)
{
	event->missed_since_reset = false;
}

static bool is_sum(const struct uncore_event *event)
{
	return event && event->kind == UNCORE_SUM;
}

static bool is_peak_or_level(const struct uncore_event *event)
{
	return event && event->kind != UNCORE_SUM;
}

static bool is_partial_sum(const struct uncore_event *event, ktime_t current_since)
{
	if (!is_sum(event))
		return false;
	return event->missed_since_reset || lag_of(event, current_since) ||
	       (event->state == UNCORE_IDLE && event->needs_publishing);
}

/* A software leader has no clock of ours, so its group keeps the account. */
static void withhold_software_time(struct uncore_group *group, struct perf_event *leader,
				   bool is_partial)
{
	u64 running = leader->total_time_running + group->leader_withheld;

	if (!is_partial)
		group->leader_shown = running;
	group->leader_withheld = running - group->leader_shown;
	perf_event_adjust_time(leader, 0, group->leader_shown - leader->total_time_running);
}

/*
 * While none of our members is active, perf shows the leader's time without calling
 * us, and that must not be taken back. One that this edit has deleted was active.
 */
void uncore_note_leader_time(struct uncore_event *member)
{
	struct uncore_event *event;

	uncore_for_each_member(event, member->group)
		if (uncore_is_scheduled(event) || !list_empty(&event->deleted_node))
			return;
	member->group->leader_shown = member->perf->group_leader->total_time_running;
}

/*
 * Call this once @member and the rest of its group have been published.
 *
 * A group read shows only the leader's times, and perf scales every member by
 * them. That would spoil the count of a software leader, or a peak or a level.
 * So such a group cannot say that a sum is partial, and this returns -EIO if one is.
 */
int uncore_publish_leader(struct uncore_event *member, ktime_t current_since)
{
	struct uncore_pmu_core *pmu = member->bank->domain->pmu;
	struct perf_event *leader = member->perf->group_leader, *sibling;
	bool can_be_scaled, is_partial;
	struct uncore_event *head;

	/* An event that is being closed may outlive its leader. */
	if (!(member->perf->attach_state & PERF_ATTACH_GROUP) || !leader->nr_siblings)
		return 0;

	head = to_uncore_event(pmu, leader);
	can_be_scaled = is_sum(head);
	is_partial = is_partial_sum(head, current_since);
	for_each_sibling_event(sibling, leader) {
		can_be_scaled &= !is_peak_or_level(to_uncore_event(pmu, sibling));
		is_partial |= is_partial_sum(to_uncore_event(pmu, sibling), current_since);
	}

	/*
	 * A read cannot always be failed: perf does not call us for a group that is not
	 * active. So while a sum is partial, also keep the leader's time_running at what
	 * the last good read has shown. A leader that is a sum needs no such help.
	 */
	if (shows_group_times(leader) && !head)
		withhold_software_time(member->group, leader, is_partial);
	else if (shows_group_times(leader) && !is_sum(head))
		show_running(head, is_partial ? head->clock.shown : leader->total_time_enabled);

	return is_partial && !can_be_scaled ? -EIO : 0;
}

/* Publish the members of @group that are in @ctx and not active. perf reads those by itself. */
void uncore_publish_stopped(struct uncore_group *group, struct perf_event_context *ctx)
{
	struct uncore_event *event;

	lockdep_assert_held(&ctx->lock);
	uncore_for_each_member(event, group) {
		if (event->perf->ctx != ctx || event->perf->state == PERF_EVENT_STATE_ACTIVE)
			continue;
		uncore_publish(event, UNCORE_NO_CURRENT_READING);
		uncore_note_leader_time(event);
		uncore_publish_leader(event, UNCORE_NO_CURRENT_READING);
	}
}
