/* SPDX-License-Identifier: GPL-2.0 */
/* Edits and visits. What perf does for each event is inline, and batch.c has the rest. */
#ifndef UNCORE_PMU_BATCH_H
#define UNCORE_PMU_BATCH_H

#include "internal.h"

void uncore_init_counters(struct uncore_bank *bank);
void uncore_plan(struct uncore_bank *bank, struct uncore_batch *batch);
void uncore_settle(struct uncore_bank *bank, const struct uncore_batch *batch, int err);

static inline void uncore_set_wanted(struct uncore_event *event, bool wanted)
{
	/* A del and an add cancel out, and cost no batch. */
	event->request.bank->pending += wanted == !!event->planned ? -1 : 1;
	event->wanted = wanted;
}

static inline int uncore_want(struct uncore_event *event)
{
	struct uncore_bank *bank = event->request.bank;

	/* perf puts most events straight back. With no newcomer since, they still fit. */
	if (event->left_at && event->left_at == bank->arrivals) {
		uncore_hold(bank->claims, event->claim);
	} else {
		event->claim = uncore_claim(bank->claims, &event->request);
		if (!event->claim)
			return -EAGAIN;
		bank->arrivals++;
	}

	uncore_set_wanted(event, true);
	if (list_empty(&event->node))
		list_add_tail(&event->node, &bank->events);
	return 0;
}

static inline void uncore_unwant(struct uncore_event *event)
{
	struct uncore_bank *bank = event->request.bank;

	uncore_release(bank->claims, event->claim);
	event->left_at = bank->arrivals;
	uncore_set_wanted(event, false);
}

/* Extend the counters that a batch has read to 64 bits. */
static inline void uncore_extend(struct uncore_bank *bank, const struct uncore_batch *batch)
{
	for (u64 read = batch->read; read; read &= read - 1) {
		struct uncore_counter *counter = &bank->counters[__ffs64(read)];
		u64 value = counter->reading & counter->mask;

		counter->total += value - counter->last;
		if (value < counter->last || (batch->wrapped & BIT_ULL(__ffs64(read))))
			counter->total += counter->mask + 1;
		counter->last = value;
	}
}

/* Bring an event that has a counter up to its last reading. */
static inline void uncore_credit(struct uncore_event *event)
{
	struct uncore_counter *counter = &event->request.bank->counters[__ffs64(event->counter)];

	if (event->kind == UNCORE_SUM)
		local64_add(counter->total - event->baseline, event->count);
	else if (event->kind == UNCORE_LEVEL || counter->last > local64_read(event->count))
		local64_set(event->count, counter->last);
	event->baseline = counter->total;
}

/* Returns whether the batch holds a plan. */
static inline bool uncore_begin(struct uncore_bank *bank, struct uncore_batch *batch, u64 read)
{
	lockdep_assert_held(&bank->pmu->lock);
	*batch = (struct uncore_batch) {
		.read = read,
		.running = bank->running,
		.shared = bank->shared,
	};
	if (!bank->pending)
		return false;

	uncore_plan(bank, batch);
	return true;
}

/*
 * On a bank that does not sleep, read the counters in @read and make any change that
 * is pending. Returns whether the hardware showed an overflow.
 */
static __always_inline bool uncore_visit(struct uncore_bank *bank, u64 read, u64 unsure,
					 bool interrupt)
{
	struct uncore_batch batch;
	bool planned;
	int err;

	if (bank->defer)
		return false;

	planned = uncore_begin(bank, &batch, read);
	batch.interrupt = interrupt;
	err = bank->access(bank, &batch);
	batch.unsure |= unsure;
	if (planned || err || batch.unsure || bank->must_poll)
		uncore_finish(bank, &batch, err);
	else
		uncore_extend(bank, &batch);
	return batch.flagged;
}

#endif
