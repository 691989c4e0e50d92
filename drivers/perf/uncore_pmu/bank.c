// SPDX-License-Identifier: GPL-2.0
/* Visits to a bank's hardware: for perf, for the wrap timer and for the interrupt. */

#include <linux/export.h>
#include <linux/interrupt.h>

#include "internal.h"

/* So many interrupts in a row with no overflow mean a stuck line. */
#define MAX_FALSE_IRQS	100

DEFINE_PER_CPU(bool, uncore_busy);

static bool needs_timer(const struct uncore_bank *bank)
{
	if (bank->defer || bank->period == KTIME_MAX)
		return false;
	return !bank->irq || bank->must_poll || bank->false_irqs >= MAX_FALSE_IRQS;
}

static void update_timer(struct uncore_pmu *pmu)
{
	ktime_t period = KTIME_MAX;
	struct uncore_bank *bank;

	list_for_each_entry(bank, &pmu->banks, node)
		if (needs_timer(bank))
			period = min(period, bank->period);

	if (period == KTIME_MAX) {
		if (pmu->timer_period != KTIME_MAX)
			hrtimer_try_to_cancel(&pmu->timer);
		pmu->timer_period = KTIME_MAX;
	} else if (period < pmu->timer_period) {
		/* Only ever bring a tick forward, or rotation could put it off for good. */
		if (pmu->timer_period == KTIME_MAX || hrtimer_get_remaining(&pmu->timer) > period)
			hrtimer_start(&pmu->timer, period, HRTIMER_MODE_REL_PINNED_HARD);
		pmu->timer_period = period;
	}
}

/**
 * uncore_bank_report() - Log a bank's first fault
 * @bank: the bank
 * @fault: constant text. It is logged later, as the runqueue lock may be held.
 */
void uncore_bank_report(struct uncore_bank *bank, const char *fault)
{
	if (!cmpxchg(&bank->fault, NULL, fault))
		irq_work_queue(&bank->report);
}
EXPORT_SYMBOL_GPL(uncore_bank_report);

static void settle(struct uncore_bank *bank, const struct uncore_batch *batch, int err)
{
	uncore_settle(bank, batch, err);
	if (bank->spoiled && !UNCORE_PERF_WAITS)
		uncore_bank_report(bank, "counts may be wrong, after a fault or a long delay");
}

/* Returns whether the batch holds a plan. */
static bool begin(struct uncore_bank *bank, struct uncore_batch *batch, u64 read)
{
	lockdep_assert_held(&bank->pmu->lock);
	*batch = (struct uncore_batch) {
		.read = read & bank->in_use,
		.running = bank->running,
		.shared = bank->shared,
	};
	if (!bank->pending || bank->pmu->editing)
		return false;

	uncore_plan(bank, batch);
	return true;
}

/* Returns whether the hardware showed an overflow. */
static bool visit(struct uncore_bank *bank, u64 read, u64 unsure, bool interrupt)
{
	struct uncore_batch batch;
	int tries = 2;
	int err;

	do {
		bool planned = begin(bank, &batch, read);

		batch.interrupt = interrupt;
		err = bank->access(bank, &batch);
		batch.unsure |= unsure;
		if (!planned && !err && !batch.unsure && !bank->must_poll) {
			uncore_extend(bank, &batch);
			break;
		}
		settle(bank, &batch, err);
		update_timer(bank->pmu);
	} while (err == -ESTALE && --tries);

	return batch.flagged;
}

/* Read the counters in @read, and make any change that is pending. */
void uncore_visit(struct uncore_bank *bank, u64 read)
{
	if (!bank->defer)
		visit(bank, read, 0, false);
}

static enum hrtimer_restart poll_banks(struct hrtimer *timer)
{
	struct uncore_pmu *pmu = container_of(timer, struct uncore_pmu, timer);
	ktime_t late = ktime_get() - hrtimer_get_expires(timer);
	struct uncore_bank *bank;

	guard(uncore)(pmu);
	pmu->timer_period = KTIME_MAX;
	list_for_each_entry(bank, &pmu->banks, node)
		if (needs_timer(bank))
			visit(bank, U64_MAX, uncore_could_wrap(bank, bank->period + late), false);
	update_timer(pmu);
	return HRTIMER_NORESTART;
}

void uncore_poll_init(struct uncore_pmu *pmu)
{
	hrtimer_setup(&pmu->timer, poll_banks, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	pmu->timer_period = KTIME_MAX;
}

static irqreturn_t handle_overflow(int irq, void *data)
{
	struct uncore_bank *bank = data;

	guard(uncore)(bank->pmu);
	if (visit(bank, U64_MAX, 0, true)) {
		bank->false_irqs = 0;
		return IRQ_HANDLED;
	}

	/* The IRQ core would give up on the line too, but leave us missing wraps. */
	if (++bank->false_irqs == MAX_FALSE_IRQS) {
		dev_err(bank->pmu->pmu.parent, "interrupt %d is stuck, polling instead\n", irq);
		disable_irq_nosync(irq);
		update_timer(bank->pmu);
	}
	return IRQ_NONE;
}

int uncore_request_irq(struct uncore_bank *bank)
{
	struct device *dev = bank->pmu->pmu.parent;

	return devm_request_irq(dev, bank->irq, handle_overflow, IRQF_NOBALANCING | IRQF_NO_THREAD,
				dev_name(dev), bank);
}

/**
 * uncore_bank_update() - Visit a bank whose access() sleeps
 * @bank: the bank. Calls for one bank must not overlap.
 * @read: bring all its events up to date, even if no change is pending
 */
void uncore_bank_update(struct uncore_bank *bank, bool read)
{
	struct uncore_pmu *pmu = bank->pmu;
	struct uncore_batch batch;
	bool planned, editing;
	int err;

	/* Another CPU may be half way through a rotation, with its interrupts off. */
	do {
		while (READ_ONCE(pmu->editing))
			cpu_relax();

		guard(irq)();
		guard(uncore)(pmu);
		editing = pmu->editing;
		planned = begin(bank, &batch, U64_MAX);
	} while (editing);

	if (!planned && !(read && batch.read))
		return;

	err = bank->access(bank, &batch);

	guard(irq)();
	guard(uncore)(pmu);
	settle(bank, &batch, err);
}
EXPORT_SYMBOL_GPL(uncore_bank_update);
