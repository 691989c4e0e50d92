// SPDX-License-Identifier: GPL-2.0
#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "group.h"
#include "pmu.h"
#include "util.h"

int group_add(struct group *group, const char *event)
{
	for (int i = 0; i < group->nr_events; i++)
		if (!strcmp(group->events[i], event))
			return i;

	assert(group->nr_events < GROUP_MAX_EVENTS);
	group->events[group->nr_events] = event;
	return group->nr_events++;
}

static int open_member(struct group *group, struct perf_event_attr *attr)
{
	bool is_leader = !group->nr_fds;
	int fd;

	attr->disabled = is_leader;
	fd = attr_open(attr, -1, group->cpu, is_leader ? NO_LEADER : group->fds[0]);
	if (fd < 0)
		return fd;
	group->fds[group->nr_fds++] = fd;
	return 0;
}

static int open_members(struct group *group)
{
	struct perf_event_attr blank, attr;
	int error = 0;

	group->cpu = pmu_prepare(&blank, group->pmu);
	if (group->cpu < 0)
		return group->cpu;

	blank.read_format |= PERF_FORMAT_GROUP;
	for (int i = 0; !error && i < group->nr_events; i++) {
		char name[NAME_MAX];

		snprintf(name, sizeof(name), "%s%s", group->prefix ?: "", group->events[i]);
		attr = blank;
		error = pmu_encode(&attr, group->pmu, name) ?: open_member(group, &attr);
	}
	while (!error && group->nr_fds < group->min_counters)
		error = open_member(group, &attr);
	return error;
}

int group_open(struct group *group)
{
	int error = open_members(group);

	if (error)
		group_close(group);
	return error;
}

/* If this fails, the group looks as if it had stopped, and is opened anew. */
void group_start(struct group *group)
{
	ioctl(group->fds[0], PERF_EVENT_IOC_ENABLE, 0);
	group->last = (struct group_reading){ };
	group->last_at = now_ns();
}

const char *group_error_text(int error)
{
	if (error == -ENODEV)
		return "the PMU is absent, powered down, or without an online CPU";
	return strerror(-error);
}

void group_close(struct group *group)
{
	while (group->nr_fds)
		close(group->fds[--group->nr_fds]);
}

/* On some machines, perf's clock moves only with the timer tick. */
static int64_t clock_slack(int64_t span)
{
	struct timespec tick;

	clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
	return to_ns(tick) + span / 1000;
}

/* Fills in @rates as far as they are known. Returns false if the group no longer counts. */
static bool read_rates(struct group *group, struct group_rates *rates)
{
	int64_t passed = now_ns() - group->last_at, enabled, running;
	struct group_reading now;
	bool has_stopped;

	if (read(group->fds[0], &now, sizeof(now)) <= 0 || now.nr != (uint64_t)group->nr_fds)
		return false;
	group->last_at = now_ns();
	enabled = now.enabled - group->last.enabled;
	running = now.running - group->last.running;

	/*
	 * Both times stand still for an event whose PMU has gone, or that Linux's
	 * HiSilicon driver has moved or left on an offline CPU. It would look exact.
	 */
	has_stopped = enabled < passed - clock_slack(passed);
	if (has_stopped)
		enabled = passed;

	if (running > 0) {
		for (int i = 0; i < group->nr_events; i++)
			rates->per_second[i] = (double)(now.counts[i] - group->last.counts[i]) *
					       NS_PER_SECOND / running;
		/* A Pi's VPU monitor can catch up with time that an earlier interval lacked. */
		rates->seen = running < enabled ? (double)running / enabled : 1;
	}
	group->last = now;
	return !has_stopped;
}

struct group_rates group_measure(struct group *group)
{
	struct group_rates rates = { };

	for (int i = 0; i < GROUP_MAX_EVENTS; i++)
		rates.per_second[i] = NAN;

	if (!group->nr_fds || !read_rates(group, &rates)) {
		group_close(group);
		/* If this fails, the next interval is unknown too, and ends with another try. */
		if (!group_open(group))
			group_start(group);
	}
	return rates;
}
