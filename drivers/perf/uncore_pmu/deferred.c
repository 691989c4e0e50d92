// SPDX-License-Identifier: GPL-2.0
/*
 * Banks whose access sleeps, such as those behind a firmware mailbox.
 *
 * perf calls us with interrupts off, so a worker makes all visits to these banks,
 * and their hardware lags behind what perf has scheduled. A read shows the count
 * as of the last visit, with time_running to match. Where perf has pmu::sync(),
 * the reader first waits for a new visit, and so sees no lag.
 */

#include <linux/irq_work.h>
#include <linux/kthread.h>
#include <linux/minmax.h>
#include <linux/sched.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "internal.h"

/* An edit that the hardware follows within two calls and a wake-up counts as exact. */
#define WAKE_UP_SLACK		ms_to_ktime(1)
#define MAX_CALL_SLACK		ms_to_ktime(20)

/* If a call is slower than the last by up to this much, blame the wake-up after its readings. */
#define MAX_WAKE_UP_DELAY	ms_to_ktime(4)

/*
 * For readers that cannot wait, polls begin close together, so that a short run
 * gets a reading too. The longest gap is no round number, as a poll would then
 * race with each read of a monitor.
 */
#define MIN_POLL_GAP		ms_to_ktime(2)
#define MAX_POLL_GAP		ms_to_ktime(97)

/*
 * A read that cannot wait asks for a new reading, so that a monitor sees the same lag
 * in every interval. The delay lets it read all its events first.
 */
#define READ_DELAY		ms_to_ktime(1)
#define MIN_READ_GAP		ms_to_ktime(5)

/* A transport may log each failed call, so these limit the log too. */
#define MIN_BACKOFF		ms_to_ktime(10)
#define MAX_BACKOFF		ms_to_ktime(640)

/* A waiter holds perf's context mutex, and so holds up every other user of that CPU. */
#define MAX_WAIT		ms_to_ktime(40)

/* The PMU's lock guards all but the timer, the work items and the wait queue. */
struct uncore_deferred {
	struct uncore_pmu_core *pmu;
	struct kthread_worker *worker;
	struct kthread_work visit_work;
	struct work_struct publish_work;
	struct hrtimer timer;		/* queues visit_work, which perf's callbacks may not do */
	ktime_t timer_at;		/* when it expires, or KTIME_MAX */
	struct irq_work reschedule;	/* starts the timer, which BPF's reads may not do */
	wait_queue_head_t waiters;

	/* The last visit that has ended */
	ktime_t began;
	ktime_t ended;
	ktime_t backoff;		/* how long to pause after it, or 0 if it has worked */

	/* Reasons for the next visit, besides edits and wraps */
	ktime_t reading_wanted_at;	/* when a user last began to wait for a reading */
	ktime_t first_read_at;		/* when the first read since the last visit came, or 0 */
	ktime_t read_served_at;		/* when the last visit that followed a read began */
	bool has_atomic_readers;	/* events are being read without a wait */
	ktime_t last_enabled_at;	/* when the youngest event began to count */

	bool is_awaited;		/* a user has waited since the last visit ended */
};

static ktime_t next_poll(const struct uncore_deferred *deferred)
{
	ktime_t age = deferred->ended - deferred->last_enabled_at;

	if (deferred->first_read_at)
		return max(deferred->first_read_at + READ_DELAY,
			   deferred->read_served_at + MIN_READ_GAP);
	if (deferred->has_atomic_readers || !deferred->pmu->perf_can_wait)
		return deferred->ended + clamp(age, MIN_POLL_GAP, MAX_POLL_GAP);
	return KTIME_MAX;
}

/* When the worker must next visit, or KTIME_MAX for never */
static ktime_t next_visit(const struct uncore_deferred *deferred)
{
	struct uncore_domain *domain = &deferred->pmu->sleeping;
	bool is_in_use = !list_empty(&domain->groups);
	ktime_t wrap_due;

	if (deferred->pmu->is_suspended || (!is_in_use && !uncore_has_changes(domain)))
		return KTIME_MAX;

	/* With no event left, a visit would only stop the counters. Give that up in time. */
	if (deferred->backoff)
		return is_in_use || deferred->backoff < MAX_BACKOFF ?
		       deferred->ended + deferred->backoff : KTIME_MAX;

	if (uncore_has_changes(domain) || deferred->reading_wanted_at > deferred->began)
		return 0;

	/* Start early enough for a call as long as the last to end in time. */
	wrap_due = uncore_next_reading_due(domain);
	if (wrap_due != KTIME_MAX)
		wrap_due -= deferred->ended - deferred->began;
	return min(wrap_due, next_poll(deferred));
}

/* Set the timer for the next visit. */
void uncore_deferred_schedule(struct uncore_pmu_core *pmu)
{
	struct uncore_deferred *deferred = pmu->deferred;
	ktime_t due;

	if (!deferred)
		return;

	due = next_visit(deferred);
	if (due == deferred->timer_at)
		return;

	deferred->timer_at = due;
	if (due == KTIME_MAX)
		hrtimer_try_to_cancel(&deferred->timer);
	else
		hrtimer_start(&deferred->timer, due, HRTIMER_MODE_ABS_HARD);
}

static enum hrtimer_restart queue_visit(struct hrtimer *timer)
{
	struct uncore_deferred *deferred = container_of(timer, struct uncore_deferred, timer);

	kthread_queue_work(deferred->worker, &deferred->visit_work);
	return HRTIMER_NORESTART;
}

static void reschedule(struct irq_work *work)
{
	struct uncore_deferred *deferred = container_of(work, struct uncore_deferred, reschedule);

	guard(uncore)(deferred->pmu);
	uncore_deferred_schedule(deferred->pmu);
}

/* Has an event that perf reads without calling us got a credit that perf does not have? */
static struct uncore_event *find_unpublished(struct uncore_pmu_core *pmu)
{
	struct uncore_event *event;

	list_for_each_entry(event, &pmu->events, pmu_node)
		if (event->state == UNCORE_IDLE && event->needs_publishing)
			return event;
	return NULL;
}

/*
 * The last reading of an event comes after perf has taken it off, when no callback
 * will follow. Publish it under the locks that keep out perf's readers. This is
 * not part of the visit, as a user who waits for that holds the same mutex.
 */
static void publish_late(struct work_struct *work)
{
	struct uncore_deferred *deferred = container_of(work, struct uncore_deferred, publish_work);
	struct uncore_pmu_core *pmu = deferred->pmu;
	struct perf_event_context *ctx;
	struct uncore_event *event;

	for (;;) {
		scoped_guard(uncore_irq, pmu) {
			event = find_unpublished(pmu);
			if (!event)
				return;
			/* The event may move or be closed, but a CPU's context is never freed. */
			ctx = READ_ONCE(event->perf->ctx);
		}

		guard(mutex)(&ctx->mutex);
		guard(raw_spinlock_irq)(&ctx->lock);
		guard(uncore)(pmu);
		list_for_each_entry(event, &pmu->events, pmu_node)
			if (event->needs_publishing)
				uncore_publish_stopped(event->group, ctx);
	}
}

static void record_visit(struct uncore_deferred *deferred, struct uncore_visit *visit)
{
	struct uncore_domain *domain = visit->domain;
	ktime_t call = visit->ended - visit->began;

	/* One slow call earns no more slack. It takes two to show that the transport is slow. */
	if (deferred->began)
		call = min(call, deferred->ended - deferred->began);
	domain->slack = WAKE_UP_SLACK + min(2 * call, MAX_CALL_SLACK);
	visit->on_time_since = visit->ended - domain->slack;

	/* While reads set the pace, the last call is a fair guide to how long this one needed. */
	if (deferred->first_read_at)
		visit->wake_up_delay = min(visit->ended - visit->began - call, MAX_WAKE_UP_DELAY);

	if (uncore_finish(visit))
		deferred->backoff = clamp(2 * deferred->backoff, MIN_BACKOFF, MAX_BACKOFF);
	else
		deferred->backoff = 0;

	deferred->began = visit->began;
	deferred->ended = visit->ended;
	deferred->is_awaited = false;
	if (deferred->first_read_at && deferred->first_read_at <= visit->began) {
		deferred->first_read_at = 0;
		deferred->read_served_at = visit->began;
	}
	if (list_empty(&domain->groups))
		deferred->has_atomic_readers = false;
}

/* Visit the banks if that is due, or in any case if @is_forced. */
static void visit_banks(struct uncore_deferred *deferred, bool is_forced)
{
	struct uncore_pmu_core *pmu = deferred->pmu;
	struct uncore_visit visit = { .domain = &pmu->sleeping, .reads_all = true };
	bool has_unpublished;

	scoped_guard(uncore_irq, pmu) {
		deferred->timer_at = KTIME_MAX;

		/* Another CPU is half way through a rotation. Its pmu_enable will bring us back. */
		if (!is_forced && pmu->nr_editors)
			return;
		if (!is_forced && next_visit(deferred) > uncore_now()) {
			uncore_deferred_schedule(pmu);
			return;
		}
		uncore_plan(&visit);
	}

	uncore_access(&visit);

	scoped_guard(uncore_irq, pmu) {
		record_visit(deferred, &visit);
		uncore_deferred_schedule(pmu);
		has_unpublished = find_unpublished(pmu);
	}
	wake_up_all(&deferred->waiters);
	if (has_unpublished)
		schedule_work(&deferred->publish_work);
}

static void visit_if_due(struct kthread_work *work)
{
	visit_banks(container_of(work, struct uncore_deferred, visit_work), false);
}

/* perf has added @event. */
void uncore_deferred_note_add(struct uncore_event *event)
{
	struct uncore_pmu_core *pmu = event->bank->domain->pmu;
	struct uncore_deferred *deferred = pmu->deferred;
	ktime_t enabled_at = pmu->edited_at - ns_to_ktime(event->perf->total_time_enabled);

	if (event->state != UNCORE_JOINING)
		return;

	deferred->last_enabled_at = max(deferred->last_enabled_at, enabled_at);

	/* A new user need not sit out the pause for an outage that may be long over. */
	if (event->perf->total_time_enabled)
		return;
	if (pmu->edited_at - deferred->ended >= MIN_BACKOFF)
		deferred->backoff = 0;
	else
		deferred->backoff = min(deferred->backoff, MIN_BACKOFF);
}

/* perf reads @event. Returns the time from which a reading counts as being of this moment. */
ktime_t uncore_deferred_read(struct uncore_event *event)
{
	struct uncore_domain *domain = event->bank->domain;
	struct uncore_deferred *deferred = domain->pmu->deferred;
	ktime_t synced_at = event->group->synced_at;

	event->group->synced_at = 0;
	if (synced_at)
		return max(synced_at, uncore_now() - domain->slack);

	/* From now on the reads set the pace, so the early polls can end. */
	deferred->has_atomic_readers = true;
	deferred->last_enabled_at = 0;
	if (deferred->first_read_at)
		return UNCORE_NO_CURRENT_READING;

	/* BPF may run inside the timer code. But irq_work is late on a single CPU, so avoid it. */
	deferred->first_read_at = uncore_now();
	if (uncore_times_are_fresh(event) && !in_nmi())
		uncore_deferred_schedule(domain->pmu);
	else
		irq_work_queue(&deferred->reschedule);
	return UNCORE_NO_CURRENT_READING;
}

/* Have the edits of @group been followed, and has it been read since @reading_since? */
static bool is_up_to_date(struct uncore_group *group, ktime_t reading_since)
{
	struct uncore_event *event;

	uncore_for_each_member(event, group) {
		if (event->state == UNCORE_IDLE)
			continue;
		if (event->state != UNCORE_COUNTING || event->counter->read_at < reading_since)
			return false;
	}
	return true;
}

static bool is_wait_over(struct uncore_deferred *deferred, struct uncore_group *group,
			 ktime_t reading_since)
{
	guard(uncore_irq)(deferred->pmu);
	return deferred->backoff || is_up_to_date(group, reading_since);
}

/*
 * Wait until the hardware has followed the edits of the group of @event and, if
 * @for_reading, has been read. Returns false if that fails or takes too long.
 */
bool uncore_deferred_wait(struct uncore_event *event, bool for_reading)
{
	struct uncore_pmu_core *pmu = event->bank->domain->pmu;
	struct uncore_deferred *deferred = pmu->deferred;
	struct uncore_group *group = event->group;
	ktime_t reading_since = 0;

	scoped_guard(uncore_irq, pmu) {
		if (for_reading) {
			/* It is after the last visit began, even if the clock has not moved. */
			reading_since = max(uncore_now(), deferred->began + 1);
			group->synced_at = reading_since;
		}
		if (is_up_to_date(group, reading_since))
			return true;

		deferred->reading_wanted_at = max(deferred->reading_wanted_at, reading_since);
		uncore_deferred_schedule(pmu);

		/* If one wait has been in vain, a second would only hold up other users again. */
		if (deferred->is_awaited || deferred->backoff || pmu->is_suspended)
			return false;
		deferred->is_awaited = true;
	}

	wait_event_hrtimeout(deferred->waiters, is_wait_over(deferred, group, reading_since),
			     MAX_WAIT);

	guard(uncore_irq)(pmu);
	return is_up_to_date(group, reading_since);
}

/* The PMU has been marked as suspended. End the worker's visits, with one that stops the banks. */
void uncore_deferred_stop(struct uncore_pmu_core *pmu)
{
	struct uncore_deferred *deferred = pmu->deferred;

	if (!deferred)
		return;

	irq_work_sync(&deferred->reschedule);
	hrtimer_cancel(&deferred->timer);
	kthread_cancel_work_sync(&deferred->visit_work);
	visit_banks(deferred, true);
	flush_work(&deferred->publish_work);
}

static void destroy_worker(void *worker)
{
	kthread_destroy_worker(worker);
}

int uncore_deferred_init(struct uncore_pmu_core *pmu)
{
	struct device *dev = pmu->desc->parent;
	struct uncore_deferred *deferred;

	deferred = devm_kzalloc(dev, sizeof(*deferred), GFP_KERNEL);
	if (!deferred)
		return -ENOMEM;

	deferred->worker = kthread_create_worker(0, "%s", pmu->desc->name);
	if (IS_ERR(deferred->worker))
		return PTR_ERR(deferred->worker);

	/*
	 * A real-time thread wakes on whichever CPU can run it at once. Even an unbound
	 * workqueue can be left behind a busy real-time task for longer than a wrap.
	 */
	sched_set_fifo_low(deferred->worker->task);
	wake_up_process(deferred->worker->task);

	deferred->pmu = pmu;
	kthread_init_work(&deferred->visit_work, visit_if_due);
	INIT_WORK(&deferred->publish_work, publish_late);
	hrtimer_setup(&deferred->timer, queue_visit, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_HARD);
	deferred->timer_at = KTIME_MAX;
	deferred->reschedule = IRQ_WORK_INIT_HARD(reschedule);
	init_waitqueue_head(&deferred->waiters);
	pmu->deferred = deferred;
	return devm_add_action_or_reset(dev, destroy_worker, deferred->worker);
}
