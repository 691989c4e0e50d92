// SPDX-License-Identifier: GPL-2.0
/* Banks whose access() sleeps. Their hardware lags behind what perf has scheduled. */

#include <linux/export.h>

#include "batch.h"

/* After an add or del. A total of times holds the edges of its spans. */
void uncore_note_edit(struct perf_event *event)
{
	struct uncore_event *ours = to_uncore_event(event);
	struct uncore_bank *bank = ours->request.bank;
	ktime_t now = ktime_get();

	WRITE_ONCE(bank->editing, true);
	ours->times.wanted += ours->wanted ? -now : now;
	if (ours->wanted)
		bank->youngest = max(bank->youngest, now - ns_to_ktime(event->total_time_enabled));
}

/* perf scales by the time wanted. A constant delay cancels out; a missed turn does not. */
static bool is_skewed(ktime_t wanted, ktime_t counted)
{
	return abs(wanted - counted) > (wanted >> 6) + NSEC_PER_MSEC;
}

/* Just before an event moves to its planned counter */
void uncore_time_hand_over(struct uncore_event *event)
{
	if (event->counter != event->planned)
		event->times.counted += event->counter ? ktime_get() : -ktime_get();
	if (!event->planned && !event->wanted &&
	    is_skewed(event->times.wanted, event->times.counted))
		uncore_warn_of_loss(event->request.bank);
}

/* Would perf scale it wrongly, as a whole or since the last read? */
bool uncore_is_misscaled(struct perf_event *event)
{
	struct uncore_event *ours = to_uncore_event(event);
	struct uncore_times *last = &ours->times_read;
	ktime_t now, wanted, counted;

	guard(irq)();
	guard(uncore)(ours->request.bank->pmu);
	now = ktime_get();
	wanted = ours->times.wanted + (ours->wanted ? now : 0);
	counted = ours->times.counted + (ours->counter ? now : 0);

	if (event->total_time_running < event->total_time_enabled &&
	    (is_skewed(wanted, counted) ||
	     is_skewed(wanted - last->wanted, counted - last->counted)))
		return true;

	*last = (struct uncore_times) { wanted, counted };
	return false;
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
		while (READ_ONCE(bank->editing))
			cpu_relax();

		guard(irq)();
		guard(uncore)(pmu);
		editing = bank->editing;
		planned = !editing && uncore_begin(bank, &batch, bank->in_use);
	} while (editing);

	if (!planned && !(read && batch.read))
		return;

	err = bank->access(bank, &batch);

	guard(irq)();
	guard(uncore)(pmu);
	uncore_settle(bank, &batch, err);
	bank->hasty_reads &= !list_empty(&bank->events);
}
EXPORT_SYMBOL_GPL(uncore_bank_update);
