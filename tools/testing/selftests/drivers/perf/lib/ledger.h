/* SPDX-License-Identifier: GPL-2.0 */
/* The bursts that an event could have counted since its last reading, and a verdict on the next. */
#ifndef LIB_LEDGER_H
#define LIB_LEDGER_H

#include "reference.h"

constexpr int LEDGER_SIZE = 12;

struct ledger {
	enum count_kind kind;	/* a sum or a peak */
	struct reading last;
	uint64_t bursts[LEDGER_SIZE];
	int nr_bursts;
	unsigned int doubtful;	/* a bitmap of bursts on which the event's times say nothing */
};

enum verdict {
	VERDICT_WRONG,
	VERDICT_QUIET,		/* there was no burst, and the count has not moved */
	VERDICT_ALL,		/* it ran throughout, and has every burst */
	VERDICT_SOME,		/* it may have run at times, and has only whole bursts */
	VERDICT_NONE,		/* it never ran, and has no burst */
	NR_VERDICTS
};

/* Has it been on the hardware for only a part of the time between two readings? */
bool took_turns(struct reading before, struct reading after);

/* Judge a reading. Unless that is wrong, the ledger starts afresh from it. */
enum verdict ledger_settle(struct ledger *ledger, struct reading now);
void ledger_print(const struct ledger *ledger, struct reading now);

#endif
