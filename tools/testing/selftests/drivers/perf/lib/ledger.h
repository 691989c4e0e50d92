/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rule, as a test sees it: a count is the traffic during its time_running.
 *
 * A ledger holds what has happened to one count in a stretch of time, and judges
 * the next reading by that. A stretch begins at the last reading that was known to
 * be up to date. On a bank that does not sleep, that is every reading.
 */
#ifndef LIB_LEDGER_H
#define LIB_LEDGER_H

#include "reference.h"

/* The step of a coarse clock */
constexpr uint64_t TICK_NS = 4000000;

struct ledger {
	const struct bank *bank;
	enum count_kind kind;
	uint64_t rate;		/* of a steady load. Such a count gets no bursts. */
	struct reading last;

	/* The beginning of the stretch */
	struct reading base;
	uint64_t began_at;
	uint64_t base_allowance;

	/* What the count must have gained if it is whole, and the most that it can have */
	uint64_t least;
	uint64_t most;

	/* The user's own measure of time_enabled, and how far off that can be */
	uint64_t enabled;
	uint64_t enabled_at;	/* since when more is to be added, or 0 */
	uint64_t blur;
	bool is_untimed;	/* perf may have stopped the times without the user's knowing */

	/* The count covers only a part of the times: it was reset, or is a member's. */
	bool is_out_of_step;
};

/* One read(2), and what the reader knows besides */
struct observation {
	struct reading reading;
	uint64_t began_at;
	uint64_t ended_at;
	bool is_current;	/* it must be up to date, unless the stretch was disturbed */
	bool is_scalable;	/* its times can show that a span was dropped */
};

enum verdict {
	VERDICT_QUIET,		/* there was no traffic */
	VERDICT_UNDISTURBED,	/* it had to be exact and at 100%, and is */
	VERDICT_WHOLE,		/* it is at 100%, and exact */
	VERDICT_SCALED,		/* it is partial, and right once scaled */
	VERDICT_BOUNDED,	/* it is partial, and no more than the truth */
	VERDICT_LATE,		/* it is partial, and only a late worker can explain that */
	NR_VERDICTS
};

void ledger_open(struct ledger *ledger, const struct bank *bank, enum count_kind kind,
		 uint64_t rate, uint64_t time);
/* A call that lasted from @began_at to @ended_at has started or stopped the times. */
void ledger_switch(struct ledger *ledger, bool on, uint64_t began_at, uint64_t ended_at);
void ledger_add(struct ledger *ledger, uint64_t least, uint64_t most);
/* With @can_cross, earlier traffic may still show up after the reset. */
void ledger_reset(struct ledger *ledger, bool can_cross);

/* Judge a reading of the event @fd. One that breaks the rule ends the program. */
enum verdict ledger_judge(struct ledger *ledger, const struct observation *seen, int fd);

#endif
