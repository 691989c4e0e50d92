/* SPDX-License-Identifier: GPL-2.0 */
/* Events of one PMU that are counted together, and their rates from one reading to the next. */
#ifndef UNCORESTAT_GROUP_H
#define UNCORESTAT_GROUP_H

#include <stdint.h>

constexpr int GROUP_MAX_EVENTS = 8;

/* What read(2) gives */
struct group_reading {
	uint64_t nr;
	uint64_t enabled;
	uint64_t running;
	uint64_t counts[GROUP_MAX_EVENTS];
};

/**
 * struct group_rates - What a group counted in one interval
 * @per_second: the rate of each event, or NAN if that is unknown
 * @seen: the share of the interval that was counted; 1 means that the rates are exact
 */
struct group_rates {
	double per_second[GROUP_MAX_EVENTS];
	double seen;
};

/**
 * struct group - A perf event group
 * @pmu: the PMU's name
 * @prefix: if set, this comes before the name of each event
 * @min_counters: take at least so many counters, by repeating the last event
 * @events: their names
 * @nr_events: how many there are
 * @cpu: the CPU that they were opened on
 * @fds: their descriptors
 * @nr_fds: 0 while the group is closed
 * @last: the latest reading
 * @last_at: a time just after that reading
 */
struct group {
	const char *pmu;
	const char *prefix;
	int min_counters;
	const char *events[GROUP_MAX_EVENTS];
	int nr_events;
	int cpu;
	int fds[GROUP_MAX_EVENTS];
	int nr_fds;
	struct group_reading last;
	int64_t last_at;
};

/* Returns the event's index. An event that the group has already is not added again. */
int group_add(struct group *group, const char *event);

/* Returns 0 or -errno. The group counts nothing until it is started. */
[[nodiscard]] int group_open(struct group *group);
const char *group_error_text(int error);
void group_start(struct group *group);
void group_close(struct group *group);

/* End one interval and begin the next. A group that is closed or has stopped is opened anew. */
struct group_rates group_measure(struct group *group);

#endif
