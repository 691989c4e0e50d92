/* SPDX-License-Identifier: GPL-2.0 */
/* An event that knows what it should have counted, and checks each of its readings. */
#ifndef LIB_TRACKED_EVENT_H
#define LIB_TRACKED_EVENT_H

#include <stdatomic.h>

#include "ledger.h"

constexpr int MAX_MEMBERS = 40;

struct tracked_event {
	/* The caller sets these before the open, and zeroes the rest. */
	const struct bank *bank;
	struct perf_event_attr attr;	/* a sum, a peak, or a software event that leads a group */
	uint64_t rate;			/* of the steady load that it selects, if any */

	int fd;				/* 0 unless it is open */
	uint64_t id;
	struct tracked_event *leader;	/* itself, if it has none */
	struct tracked_event *next;	/* in its group, which begins with the leader */
	bool is_enabled;
	bool is_pinned;
	uint64_t opened_at;
	uint64_t switched_at;		/* when it last began or ceased to count */
	uint64_t gapless_since;		/* no fault before this can make its group's read fail */
	struct ledger alone;		/* for reads of its own descriptor */
	struct ledger in_group;		/* for group reads, which have the leader's times */
};

/* Of all events so far */
struct tally {
	atomic_long verdicts[NR_VERDICTS];
	atomic_long failed_reads;
};

extern struct tally tally;

/* Returns 0 or -errno. @leader may be nullptr. */
[[nodiscard]] int tracked_open(struct tracked_event *event, struct tracked_event *leader);
void tracked_close(struct tracked_event *event);
void tracked_enable(struct tracked_event *event);
void tracked_disable(struct tracked_event *event);
void tracked_reset(struct tracked_event *event);
void tracked_read(struct tracked_event *event);

bool tracked_is_software(const struct tracked_event *event);
/* Call this just before sending @amount of traffic that the event selects. */
void tracked_expect(struct tracked_event *event, uint64_t amount, bool is_flood);

#endif
