// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "ledger.h"

bool took_turns(struct reading before, struct reading after)
{
	uint64_t running = after.running - before.running;

	return running && running != after.enabled - before.enabled;
}

static uint64_t count_with(const struct ledger *ledger, unsigned int chosen)
{
	uint64_t count = ledger->last.count;

	for (; chosen; chosen &= chosen - 1) {
		uint64_t burst = ledger->bursts[__builtin_ctz(chosen)];

		if (ledger->kind == COUNT_SUM)
			count += burst;
		else if (burst > count)
			count = burst;
	}
	return count;
}

static enum verdict judge(const struct ledger *ledger, struct reading now)
{
	unsigned int all = (1 << ledger->nr_bursts) - 1;
	unsigned int free = took_turns(ledger->last, now) ? all : all & ledger->doubtful;
	unsigned int due = now.running == ledger->last.running ? 0 : all & ~free;

	/* Try every subset of the bursts that it may or may not have. */
	for (unsigned int some = free; count_with(ledger, due | some) != now.count;
	     some = (some - 1) & free)
		if (!some)
			return VERDICT_WRONG;

	if (!all)
		return VERDICT_QUIET;
	if (free == all)
		return VERDICT_SOME;
	return due ? VERDICT_ALL : VERDICT_NONE;
}

enum verdict ledger_settle(struct ledger *ledger, struct reading now)
{
	enum verdict verdict = judge(ledger, now);

	if (verdict != VERDICT_WRONG)
		*ledger = (struct ledger) { .kind = ledger->kind, .last = now };
	return verdict;
}

void ledger_print(const struct ledger *ledger, struct reading now)
{
	printf("# the count went from %llu to %llu, in %llu ns enabled and %llu ns running\n",
	       (unsigned long long)ledger->last.count, (unsigned long long)now.count,
	       (unsigned long long)(now.enabled - ledger->last.enabled),
	       (unsigned long long)(now.running - ledger->last.running));
	printf("# bursts:");
	for (int i = 0; i < ledger->nr_bursts; i++)
		printf(" %llu", (unsigned long long)ledger->bursts[i]);
	printf("\n");
}
