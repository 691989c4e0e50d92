/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A perf_pmu_migrate_context() that enables no event, and counts the move as time
 * enabled. The kernel's own enables every event, and leaves the move out of both times.
 *
 * Mending that afterwards would be too late: the events would have counted, and
 * users could have read them. So for the length of a move, two of the PMU's
 * callbacks are wrapped. perf calls them with the context locked, and on the new
 * CPU it does so after an event has arrived but before it is scheduled.
 */
#ifndef UNCORE_COMPAT_MIGRATE_H
#define UNCORE_COMPAT_MIGRATE_H

#include <linux/poison.h>
#include <linux/sched.h>

#include "context.h"

/* The CPU hotplug lock allows one move at a time. */
static struct {
	void (*pmu_disable)(struct pmu *pmu);
	void (*pmu_enable)(struct pmu *pmu);
	struct task_struct *mover;
	int from, to;
	u64 began;
} uncore_move __maybe_unused;

/* perf has no further use for attr.disabled, so it can carry the state across. */
static inline void uncore_note_states(struct pmu *pmu, struct perf_event_context *ctx)
{
	struct perf_event *event;

	guard(rcu)();
	list_for_each_entry_rcu(event, &ctx->event_list, event_entry)
		if (event->pmu_ctx->pmu == pmu)
			event->attr.disabled = event->state <= PERF_EVENT_STATE_OFF;
}

static inline void uncore_restore_state(struct perf_event *event)
{
	struct perf_event *sibling;
	u64 gap;

	if (event->state != PERF_EVENT_STATE_INACTIVE)
		return;

	if (event->attr.disabled)
		event->state = PERF_EVENT_STATE_OFF;
	if (event->group_leader != event)
		return;

	/*
	 * Members arrive before their leader, and can be stamped with a time that is
	 * long past. For all of the group, the move ends now.
	 */
	gap = event->attr.disabled ? 0 : ktime_get_ns() - uncore_move.began;
	event->total_time_enabled += gap;
	list_for_each_entry(sibling, &event->sibling_list, sibling_list) {
		sibling->tstamp = event->tstamp;
		if (!sibling->attr.disabled)
			sibling->total_time_enabled += gap;
	}
}

static inline void uncore_restore_states(struct pmu *pmu, struct perf_event_context *ctx)
{
	struct perf_event *event;

	guard(rcu)();
	list_for_each_entry_rcu(event, &ctx->event_list, event_entry) {
		/* list_del() has left its mark on the events that have just arrived. */
		if (event->pmu_ctx->pmu == pmu && event->migrate_entry.next == LIST_POISON1) {
			INIT_LIST_HEAD(&event->migrate_entry);
			uncore_restore_state(event);
		}
	}
}

static inline void uncore_pmu_disable_in_move(struct pmu *pmu)
{
	struct perf_event_context *ctx = uncore_cpu_context(pmu, uncore_move.to)->epc.ctx;

	if (smp_processor_id() == uncore_move.to && ctx)
		uncore_restore_states(pmu, ctx);
	uncore_move.pmu_disable(pmu);
}

static inline void uncore_pmu_enable_in_move(struct pmu *pmu)
{
	struct perf_event_context *ctx = uncore_cpu_context(pmu, uncore_move.from)->epc.ctx;
	bool is_mover = in_task() && current == uncore_move.mover;

	/* A user can enable or disable an event until the move has taken the context's mutex. */
	uncore_move.pmu_enable(pmu);
	if (smp_processor_id() == uncore_move.from && ctx && !is_mover)
		uncore_note_states(pmu, ctx);
}

static inline void uncore_migrate_keeping_states(struct pmu *pmu, int from, int to)
{
	struct perf_event_pmu_context *epc = &uncore_cpu_context(pmu, from)->epc;
	struct perf_event_context *ctx = READ_ONCE(epc->ctx);
	unsigned int nr_events;

	if (!ctx)
		return;

	uncore_move.pmu_disable = pmu->pmu_disable;
	uncore_move.pmu_enable = pmu->pmu_enable;
	uncore_move.mover = current;
	uncore_move.from = from;
	uncore_move.to = to;

	/* A CPU that calls a wrapper must see the fields above. */
	smp_store_release(&pmu->pmu_disable, uncore_pmu_disable_in_move);
	/* Likewise */
	smp_store_release(&pmu->pmu_enable, uncore_pmu_enable_in_move);

	/* Before 6.12.115 and 7.3.4, a call moves only the first group. */
	do {
		scoped_guard(raw_spinlock_irq, &ctx->lock) {
			uncore_note_states(pmu, ctx);
			nr_events = epc->nr_events;
		}
		uncore_move.began = ktime_get_ns();
		perf_pmu_migrate_context(pmu, from, to);
	} while (READ_ONCE(epc->nr_events) && READ_ONCE(epc->nr_events) < nr_events);

	WRITE_ONCE(pmu->pmu_disable, uncore_move.pmu_disable);
	WRITE_ONCE(pmu->pmu_enable, uncore_move.pmu_enable);
}

#define perf_pmu_migrate_context uncore_migrate_keeping_states

#endif
