/* SPDX-License-Identifier: GPL-2.0 */
/* The clusters of the CM3 boards. */
#ifndef LIB_CM3_H
#define LIB_CM3_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rig.h"

constexpr unsigned long long CM3_TURN = 0x100000000;
constexpr unsigned long long CM3_HZ = 1800000000;
/* The fastest events come twice a cycle. */
constexpr unsigned long long CM3_TOP_RATE = 2 * CM3_HZ;
/* The most time that the guide lets pass between two readings, with the timer's slack */
constexpr int CM3_POLL_MS = 580;

/* The cluster that is hardest to reach on this board */
static inline int last_cluster(void)
{
	return file_text(PMU_DEVICES "/mips_cm3_pmu_1/type") ? 1 : 0;
}

/* Returns a descriptor or -errno. */
static inline int cm3_try_open(int cluster, const char *terms)
{
	return event_try_open(NO_LEADER, 0, "mips_cm3_pmu_%d/%s/", cluster, terms);
}

static inline int cm3_open(int cluster, const char *terms)
{
	return event_open(NO_LEADER, 0, "mips_cm3_pmu_%d/%s/", cluster, terms);
}

/* A disabled group on all three counters: cycles, mem_reads and mem_writes */
static inline int cm3_open_full_group(int cluster)
{
	int leader = event_open(NO_LEADER, EVENT_DISABLED | EVENT_GROUP_READ,
				"mips_cm3_pmu_%d/cycles/", cluster);

	event_open(leader, 0, "mips_cm3_pmu_%d/mem_reads/", cluster);
	event_open(leader, 0, "mips_cm3_pmu_%d/mem_writes/", cluster);
	return leader;
}

/* A register or tally of the model */
static inline uint64_t cm3_get(int cluster, const char *name)
{
	return strtoull(traffic("cm3-get cluster=%d name=%s", cluster, name), nullptr, 0);
}

static inline void cm3_send_reads(int cluster, unsigned long long count)
{
	traffic("cm3 cluster=%d event=3 direction=0 count=%llu", cluster, count);
}

/* Send more than a burst may: at the top rate, and returning once all have passed. */
static inline void cm3_stream_reads(int cluster, unsigned long long count)
{
	traffic("cm3 cluster=%d event=3 direction=0 rate=%llu count=%llu", cluster, CM3_TOP_RATE,
		count);
	sleep_ms(count * 1000 / CM3_TOP_RATE + 1);
}

static inline int cm3_power_losses(int cluster)
{
	return atoi(file_text(PMU_DEVICES "/mips_cm3_pmu_%d/power_losses", cluster));
}

static inline uint64_t bus_accesses_since(struct accesses start)
{
	struct accesses made = accesses_since(start);

	return made.reads + made.writes;
}

/* What has happened to an event since @last, which becomes the present reading */
static inline struct reading read_interval(int fd, struct reading *last)
{
	struct reading now = event_read(fd), before = *last;

	*last = now;
	return (struct reading) {
		now.count - before.count, now.enabled - before.enabled, now.running - before.running
	};
}

static inline int uncounted_ms(struct reading reading)
{
	return (reading.enabled - reading.running) / 1000000;
}

/* Is the count that of a steady @rate during time_running, to within @percent? */
static inline bool scales_to(struct reading reading, double rate, double percent)
{
	double share = share_of_rate(reading, rate);

	if (fabs(share - 1) <= percent / 100)
		return true;
	printf("# scaled, the count is %.4f times the truth\n", share);
	return false;
}

#endif
