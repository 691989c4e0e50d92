// SPDX-License-Identifier: GPL-2.0
/*
 * Accounting. add and del edit the wanted state; a plan turns its difference from
 * the hardware into a batch; and once that has run, events leave and join.
 * A sleeping bank drops the lock while it runs, so events can be added, removed
 * and destroyed between a plan and its settling.
 */

#include <kunit/visibility.h>

#include "batch.h"

void uncore_init_counters(struct uncore_bank *bank)
{
	for (int i = 0; i < bank->nr_slots * bank->nr_types; i++) {
		const struct uncore_counter_type *type = &bank->types[i % bank->nr_types];

		bank->counters[i].mask = GENMASK_ULL(type->width - 1, 0);
		bank->counters[i].wrap_time = type->kind != UNCORE_SUM || type->width == 64 ?
			KTIME_MAX :
			mul_u64_u64_div_u64(BIT_ULL(type->width), NSEC_PER_SEC, bank->top_rate);
	}
}
EXPORT_SYMBOL_IF_KUNIT(uncore_init_counters);

static u64 counters_of(const struct uncore_bank *bank, unsigned long slots)
{
	u64 counters = 0;

	for (; slots; slots &= slots - 1)
		counters |= (BIT_ULL(bank->nr_types) - 1) << (__ffs(slots) * bank->nr_types);
	return counters;
}

static ktime_t poll_period(const struct uncore_bank *bank, unsigned long types)
{
	ktime_t wrap = KTIME_MAX;

	for (; types; types &= types - 1)
		wrap = min(wrap, bank->counters[__ffs(types)].wrap_time);

	/* The last quarter is for a timer that is late. */
	return wrap == KTIME_MAX ? wrap : wrap - (wrap >> 2);
}

void uncore_plan(struct uncore_bank *bank, struct uncore_batch *batch)
{
	u64 leaving = 0, joining = 0, starting;
	struct uncore_event *event;
	unsigned long types = 0;

	uncore_assign_slots(bank, batch);

	list_for_each_entry(event, &bank->events, node) {
		unsigned int slot;

		if (!event->wanted) {
			event->planned = 0;
			leaving |= event->counter;
			continue;
		}

		types |= BIT(event->request.counter);
		if (event->counter && !event->new_peak)
			continue;

		slot = event->claim->slot;
		event->new_peak = false;
		event->planned = BIT_ULL(slot * bank->nr_types + event->request.counter);
		joining |= event->planned;
		/* Only a restart forgets the peaks from before this event. */
		if (event->kind == UNCORE_PEAK) {
			batch->stop |= BIT(slot) & bank->running;
			batch->start |= BIT(slot);
		}
	}

	starting = counters_of(bank, batch->start);
	batch->read |= leaving | (joining & ~starting) | (bank->in_use & starting);
	batch->reprogram = batch->stop || batch->start || batch->shared != bank->shared;
	bank->period = poll_period(bank, types);
	bank->pending = 0;
}
EXPORT_SYMBOL_IF_KUNIT(uncore_plan);

static void spoil(struct uncore_event *event)
{
	WRITE_ONCE(event->lost, true);
	WRITE_ONCE(event->request.bank->pmu->may_refuse, true);
	uncore_warn_of_loss(event->request.bank);
}

/* After a failed batch, nothing is known of @slots, and nobody joins. */
static noinline void abandon(struct uncore_bank *bank, unsigned long slots, bool spoils)
{
	u64 dropped = counters_of(bank, slots);
	struct uncore_event *event;

	uncore_forget_slots(bank, slots);
	list_for_each_entry(event, &bank->events, node) {
		if (event->planned == event->counter && !(event->counter & dropped))
			continue;

		if (spoils)
			spoil(event);
		if (event->planned) {
			event->planned = 0;
			uncore_set_wanted(event, event->wanted);
		}
	}

	/* The period allows for those who now wait, so their del must not just cancel out. */
	if (bank->pending)
		bank->pending++;
}

/* Move an event from the counter that it had, if any, to the one that was planned. */
static void hand_over(struct uncore_event *event)
{
	struct uncore_bank *bank = event->request.bank;

	if (event->counter)
		uncore_credit(event);
	if (bank->defer)
		uncore_time_hand_over(event);

	event->counter = event->planned;
	if (event->counter)
		event->baseline = bank->counters[__ffs64(event->counter)].total;
	else if (!event->wanted)
		list_del_init(&event->node);
}

/* Let events leave and join, after a batch that had the result @err. */
void uncore_settle(struct uncore_bank *bank, const struct uncore_batch *batch, int err)
{
	u64 starting = 0, in_use = 0, undisturbed;
	struct uncore_event *event, *next;

	if (!err) {
		uncore_extend(bank, batch);
		bank->running = batch->running;
		bank->shared = batch->shared;
		starting = counters_of(bank, batch->start);
	} else if (err == -ENODEV || err == -ESTALE) {
		abandon(bank, GENMASK(bank->nr_slots - 1, 0), false);
		bank->shared = 0;
	} else {
		abandon(bank, batch->stop | batch->start, true);
	}

	/*
	 * One who stays can wait until it is read, unless its peak is wiped. On a
	 * sleeping bank it cannot: perf may take it off before that read.
	 */
	undisturbed = bank->defer ? 0 : ~(starting | batch->unsure);
	list_for_each_entry_safe(event, next, &bank->events, node) {
		in_use |= event->planned;
		if (event->counter & event->planned & undisturbed)
			continue;
		if (event->counter & batch->unsure)
			spoil(event);
		hand_over(event);
	}
	bank->in_use = in_use;

	for (; starting; starting &= starting - 1) {
		struct uncore_counter *counter = &bank->counters[__ffs64(starting)];

		counter->last = counter->initial & counter->mask;
		counter->initial = 0;
	}
}
EXPORT_SYMBOL_IF_KUNIT(uncore_settle);
