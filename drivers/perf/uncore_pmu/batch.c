// SPDX-License-Identifier: GPL-2.0
/*
 * Accounting. add and del edit the wanted state; a plan turns its difference from
 * the hardware into a batch; and once that has run, events leave and join.
 * A sleeping bank drops the lock while it runs, so events can be added, removed
 * and destroyed between a plan and its settling.
 */

#include "internal.h"

static void set_wanted(struct uncore_event *event, bool wanted)
{
	struct uncore_bank *bank = event->request.bank;
	bool planned = event->planned >= 0;

	event->wanted = wanted;
	/* A del and an add cancel out, and cost no batch. */
	if (wanted == planned)
		bank->pending--;
	else
		bank->pending++;
}

/* Add a span's edge to a total, which is right whenever no span is open. */
static void time_edge(struct uncore_event *event, ktime_t *total, bool begins)
{
	if (event->request.bank->defer)
		*total += begins ? -ktime_get() : ktime_get();
}

int uncore_want(struct uncore_event *event)
{
	struct uncore_bank *bank = event->request.bank;

	/* perf puts most events straight back. With no newcomer since, they still fit. */
	if (event->left_at && event->left_at == bank->arrivals) {
		bank->claims[event->claim].users++;
	} else {
		int claim = uncore_claim(bank->claims, &event->request);

		if (claim < 0)
			return claim;
		event->claim = claim;
		bank->arrivals++;
	}

	set_wanted(event, true);
	time_edge(event, &event->times.wanted, true);
	if (list_empty(&event->node))
		list_add_tail(&event->node, &bank->events);
	return 0;
}

void uncore_unwant(struct uncore_event *event)
{
	struct uncore_bank *bank = event->request.bank;

	bank->claims[event->claim].users--;
	event->left_at = bank->arrivals;
	set_wanted(event, false);
	time_edge(event, &event->times.wanted, false);
}

/* Bring a counting event up to the last reading of its counter. */
void uncore_credit(struct uncore_event *event)
{
	struct uncore_counter *counter = &event->request.bank->counters[event->counter];

	switch (uncore_type(&event->request)->kind) {
	case UNCORE_SUM:
		local64_add(counter->total - event->baseline, event->count);
		event->baseline = counter->total;
		break;
	case UNCORE_PEAK:
		local64_set(event->count, max_t(u64, local64_read(event->count), counter->last));
		break;
	case UNCORE_LEVEL:
		local64_set(event->count, counter->last);
		break;
	}
}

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
		wrap = min(wrap, uncore_wrap_time(bank, &bank->types[__ffs(types)]));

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
		unsigned int slot = bank->claims[event->claim].slot;

		if (!event->wanted) {
			event->planned = -1;
			if (event->counter >= 0)
				leaving |= BIT_ULL(event->counter);
			continue;
		}

		types |= BIT(event->request.counter);
		if (event->counter >= 0 && !event->new_peak)
			continue;

		event->new_peak = false;
		event->planned = slot * bank->nr_types + event->request.counter;
		joining |= BIT_ULL(event->planned);
		/* Only a restart forgets the peaks from before this event. */
		if (uncore_type(&event->request)->kind == UNCORE_PEAK) {
			batch->stop |= BIT(slot) & bank->running;
			batch->start |= BIT(slot);
		}
	}

	starting = counters_of(bank, batch->start);
	batch->read |= leaving | (joining & ~starting) | (bank->in_use & starting);
	batch->reprogram = batch->stop || batch->start || batch->shared != bank->shared;
	for (; starting; starting &= starting - 1)
		bank->counters[__ffs64(starting)].initial = 0;

	bank->period = poll_period(bank, types);
	bank->pending = 0;
}

static u64 width_mask(const struct uncore_bank *bank, unsigned int index)
{
	return GENMASK_ULL(bank->types[index % bank->nr_types].width - 1, 0);
}

/* Extend the counters that a batch has read to 64 bits. */
void uncore_extend(struct uncore_bank *bank, const struct uncore_batch *batch)
{
	for (u64 read = batch->read; read; read &= read - 1) {
		unsigned int index = __ffs64(read);
		struct uncore_counter *counter = &bank->counters[index];
		u64 mask = width_mask(bank, index);
		u64 value = counter->reading & mask;

		counter->total += value - counter->last;
		if (value < counter->last || (batch->wrapped & BIT_ULL(index)))
			counter->total += mask + 1;
		counter->last = value;
	}
}

static void spoil(struct uncore_event *event)
{
	WRITE_ONCE(event->lost, true);
	event->request.bank->spoiled = true;
}

/* After a failed batch, nothing is known of @slots, and nobody joins. */
static void abandon(struct uncore_bank *bank, unsigned long slots, bool spoils)
{
	u64 dropped = counters_of(bank, slots);
	struct uncore_event *event;

	bank->running &= ~slots;
	list_for_each_entry(event, &bank->events, node) {
		if (event->planned == event->counter &&
		    (event->counter < 0 || !(dropped & BIT_ULL(event->counter))))
			continue;

		if (spoils)
			spoil(event);
		if (event->planned >= 0) {
			event->planned = -1;
			set_wanted(event, event->wanted);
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

	if (event->counter >= 0)
		uncore_credit(event);
	if (event->counter != event->planned)
		time_edge(event, &event->times.counted, event->counter < 0);

	event->counter = event->planned;
	if (event->counter >= 0) {
		event->baseline = bank->counters[event->counter].total;
	} else if (!event->wanted) {
		bank->spoiled |= uncore_is_skewed(event->times.wanted, event->times.counted);
		list_del_init(&event->node);
	}
}

/* Let events leave and join, after a batch that had the result @err. */
void uncore_settle(struct uncore_bank *bank, const struct uncore_batch *batch, int err)
{
	struct uncore_event *event, *next;
	u64 starting = 0;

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

	bank->in_use = 0;
	list_for_each_entry_safe(event, next, &bank->events, node) {
		u64 counter = event->counter < 0 ? 0 : BIT_ULL(event->counter);

		if (counter & batch->unsure)
			spoil(event);
		/*
		 * One who stays can wait until it is read, unless its peak is wiped. On a
		 * sleeping bank it cannot: perf may take it off before that read.
		 */
		if (!counter || event->counter != event->planned || (counter & starting) ||
		    bank->defer)
			hand_over(event);
		if (event->counter >= 0)
			bank->in_use |= BIT_ULL(event->counter);
	}
	bank->hasty_reads &= !list_empty(&bank->events);

	for (; starting; starting &= starting - 1) {
		struct uncore_counter *counter = &bank->counters[__ffs64(starting)];

		counter->last = counter->initial & width_mask(bank, __ffs64(starting));
	}
}
