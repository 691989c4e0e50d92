// SPDX-License-Identifier: GPL-2.0
/* perf's sleepable hook: wait for a sleeping bank, and refuse a count that is wrong. */

#include "internal.h"

#if UNCORE_PERF_WAITS
/* Can a visit still change its count? It may be waiting for its last credit. */
static bool is_live(const struct uncore_event *event)
{
	guard(irq)();
	guard(uncore)(event->request.bank->pmu);
	return !list_empty(&event->node);
}

/* Zeroing the count is not enough: the hardware would show the old peak again. */
static void forget_peak(struct uncore_event *event)
{
	struct uncore_bank *bank = event->request.bank;

	guard(irq)();
	guard(uncore)(bank->pmu);
	if (event->wanted) {
		event->new_peak = true;
		bank->pending++;
	}
}

/* *@read is cleared once a visit has served the whole group. */
static int catch_up(struct perf_event *event, unsigned int reason, bool *read)
{
	struct uncore_event *ours = to_uncore_event(event);
	struct uncore_bank *bank = ours->request.bank;
	int err = 0;

	if (is_live(ours)) {
		err = bank->catch_up(bank, &ours->request, *read);
		*read = false;
	}
	if (err || reason == PERF_SYNC_STATE)
		return err;

	WRITE_ONCE(ours->caught_up, true);
	return reason != PERF_SYNC_RESET && uncore_is_misscaled(event) ? -EIO : 0;
}

static int sync_event(struct perf_event *event, unsigned int reason, bool *read)
{
	struct uncore_event *ours = to_uncore_event(event);
	int err = 0;

	if (is_software_event(event))
		return 0;

	if (reason == PERF_SYNC_RESET && ours->kind == UNCORE_PEAK)
		forget_peak(ours);
	if (ours->request.bank->catch_up)
		err = catch_up(event, reason, read);

	/* After a failure, traffic from before the reset would be credited after it. */
	if (reason == PERF_SYNC_RESET)
		WRITE_ONCE(ours->lost, !!err);
	return READ_ONCE(ours->lost) ? -EIO : err;
}

static noinline int sync_events(struct perf_event *event, unsigned int reason)
{
	struct perf_event *leader = event->group_leader, *sibling;
	bool read = reason != PERF_SYNC_STATE;
	int err;

	if (reason == PERF_SYNC_READ || reason == PERF_SYNC_RESET)
		return sync_event(event, reason, &read);

	err = sync_event(leader, reason, &read);
	for_each_sibling_event(sibling, leader)
		err = sync_event(sibling, reason, &read) ?: err;
	return err;
}

int uncore_sync(struct perf_event *event, unsigned int reason)
{
	if (reason == PERF_SYNC_RESET || READ_ONCE(to_uncore_pmu(event->pmu_ctx->pmu)->may_refuse))
		return sync_events(event, reason);
	return 0;
}
#endif
