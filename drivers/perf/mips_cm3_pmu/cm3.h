/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MIPS_CM3_PMU_H
#define MIPS_CM3_PMU_H

#include <linux/perf/uncore_pmu.h>

/* In the order of their overflow flags */
enum cm3_slot { CM3_CYCLES, CM3_P0, CM3_P1, CM3_NR_SLOTS };

/* Not a hardware event: the name of the cycle counter */
#define CM3_EVENT_CYCLES	0x100

/**
 * struct cm3_cluster - One cluster's CM, and its PMU
 * @pmu: the PMU
 * @bank: its three counters
 * @id: the cluster's number
 * @present: the slots that it has; 0 until it has been seen with power
 * @boots: how many times one of its CPUs has come online
 * @boots_settled: @boots when its power was last seen not to hang on a dying CPU
 * @ctl_known: @ctl is what we last wrote, and no power loss has been seen since
 * @ctl: the CTL register
 * @resting: slots whose last reading was 0xffffffff
 * @power_losses: how many times counters in use were found off or reset
 *
 * The PMU's lock guards the fields from @ctl_known on.
 */
struct cm3_cluster {
	struct uncore_pmu pmu;
	struct uncore_bank bank;
	unsigned int id;
	unsigned int present;
	unsigned int boots;
	unsigned int boots_settled;

	bool ctl_known;
	u32 ctl;
	unsigned long resting;
	unsigned int power_losses;
};

static inline struct cm3_cluster *to_cm3_cluster(struct uncore_pmu *pmu)
{
	return container_of(pmu, struct cm3_cluster, pmu);
}

/* counters.c */
int cm3_find_counters(struct cm3_cluster *cluster);
int cm3_access(struct uncore_bank *bank, struct uncore_batch *batch);

/* events.c */
const struct uncore_format *cm3_make_formats(struct device *dev);
int cm3_add_events(struct uncore_pmu *pmu);
int cm3_decode_event(const struct perf_event_attr *attr, struct uncore_request *request);

/* power.c */
bool cm3_is_local(const struct cm3_cluster *cluster);
bool cm3_has_online_cpu(const struct cm3_cluster *cluster);
bool cm3_cpu_arrives(struct uncore_pmu *pmu);
bool cm3_is_powered(struct cm3_cluster *cluster);

#endif
