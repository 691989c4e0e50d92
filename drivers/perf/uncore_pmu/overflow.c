// SPDX-License-Identifier: GPL-2.0
/*
 * Catching wraps, for the banks that do not sleep.
 *
 * The difference of two readings is right if they are closer together than the
 * counter's wrap time. A timer sees to that when no user reads. An overflow
 * interrupt only prompts one more reading, so one that is lost or false does no
 * harm.
 */

#include <linux/interrupt.h>

#include "internal.h"

/* A reading stays overdue for as long as its bank fails, and that must not hog the CPU. */
#define MIN_POLL_DELAY	ms_to_ktime(1)

/* Lets the timers of many PMUs share one wake-up. It must be far below any wrap time. */
#define POLL_SLACK	ms_to_ktime(2)

/* No counter overflows this often, so the line must be stuck. */
#define STORM_IRQS	100
#define STORM_WINDOW	ms_to_ktime(100)

/* Have the timer expire by the time that the next reading is due. Needs the lock. */
void uncore_poll_schedule(struct uncore_pmu_core *pmu)
{
	ktime_t due = pmu->is_suspended ? KTIME_MAX : uncore_next_reading_due(&pmu->direct);

	if (due == KTIME_MAX) {
		if (pmu->poll_at != KTIME_MAX)
			hrtimer_try_to_cancel(&pmu->poll_timer);
		pmu->poll_at = KTIME_MAX;
	} else if (due < pmu->poll_at) {
		ktime_t delay = max(due - uncore_now(), MIN_POLL_DELAY);

		hrtimer_start_range_ns(&pmu->poll_timer, delay, POLL_SLACK,
				       HRTIMER_MODE_REL_PINNED_HARD);
		pmu->poll_at = due;
	}
}

static enum hrtimer_restart poll_if_due(struct hrtimer *timer)
{
	struct uncore_pmu_core *pmu = container_of(timer, struct uncore_pmu_core, poll_timer);
	struct uncore_visit visit = { .domain = &pmu->direct, .reads_all = true };

	guard(uncore)(pmu);
	pmu->poll_at = KTIME_MAX;

	/* Reads leave the timer alone, so users may have made this poll needless. */
	if (uncore_next_reading_due(&pmu->direct) <= uncore_now())
		uncore_visit_now(&visit);
	uncore_poll_schedule(pmu);
	return HRTIMER_NORESTART;
}

void uncore_poll_init(struct uncore_pmu_core *pmu)
{
	hrtimer_setup(&pmu->poll_timer, poll_if_due, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	pmu->poll_at = KTIME_MAX;
}

static bool is_storm(struct uncore_bank *bank, ktime_t now)
{
	if (now >= bank->irq_window_end) {
		bank->irq_window_end = now + STORM_WINDOW;
		bank->nr_irqs = 0;
	}
	return ++bank->nr_irqs == STORM_IRQS;
}

static irqreturn_t handle_overflow(int irq, void *data)
{
	struct uncore_bank *bank = data;
	struct uncore_pmu_core *pmu = bank->domain->pmu;
	struct uncore_visit visit = {
		.domain = bank->domain,
		.reads_all = true,
		.interrupter = bank,
	};

	scoped_guard(uncore, pmu)
		uncore_visit_now(&visit);

	if (is_storm(bank, visit.ended)) {
		dev_err(pmu->desc->parent, "interrupt %d is stuck, polling instead\n", irq);
		disable_irq_nosync(irq);
	}
	return IRQ_HANDLED;
}

int devm_uncore_request_irq(struct uncore_bank *bank)
{
	struct device *dev = bank->domain->pmu->desc->parent;

	return devm_request_irq(dev, bank->desc->irq, handle_overflow,
				IRQF_NOBALANCING | IRQF_NO_THREAD, dev_name(dev), bank);
}
