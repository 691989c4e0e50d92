// SPDX-License-Identifier: GPL-2.0
/* Catching a bank's wraps, by a timer or by its interrupt. */

#include <linux/interrupt.h>

#include "batch.h"

/* So many interrupts in a row with no overflow mean a stuck line. */
#define MAX_FALSE_IRQS	100

DEFINE_PER_CPU(unsigned int, uncore_busy);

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

/* End a visit that was more than a good reading, and so may change the need to poll. */
void uncore_finish(struct uncore_bank *bank, struct uncore_batch *batch, int err)
{
	uncore_settle(bank, batch, err);
	if (err == -ESTALE) {
		uncore_begin(bank, batch, 0);
		uncore_settle(bank, batch, bank->access(bank, batch));
	}
	if (needs_timer(bank) || bank->pmu->timer_period != KTIME_MAX)
		update_timer(bank->pmu);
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
			uncore_visit(bank, bank->in_use,
				     uncore_could_wrap(bank, bank->period + late), false);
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
	if (uncore_visit(bank, bank->in_use, 0, true)) {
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
