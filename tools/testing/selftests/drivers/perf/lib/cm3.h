/* SPDX-License-Identifier: GPL-2.0 */
/* The clusters of the CM3 boards. */
#ifndef LIB_CM3_H
#define LIB_CM3_H

#include <stdlib.h>
#include <string.h>

#include "rig.h"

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

static inline int cm3_power_losses(int cluster)
{
	return atoi(file_text(PMU_DEVICES "/mips_cm3_pmu_%d/power_losses", cluster));
}

static inline uint64_t bus_accesses_since(struct accesses start)
{
	struct accesses made = accesses_since(start);

	return made.reads + made.writes;
}

#endif
