/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The PMU of a MIPS Coherence Manager 3 (CM). Each cluster has one CM, which the
 * uncore core sees as one bank of three slots, with one counter in each.
 *
 *   probe.c     a PMU for each cluster
 *   events.c    from an event's attributes to an event number and a qualifier
 *   counters.c  the counter registers
 *   power.c     reaching a cluster, which may be another CPU's or have no power
 */
#ifndef MIPS_CM3_PMU_H
#define MIPS_CM3_PMU_H

#include <linux/perf/uncore_pmu.h>

/* In the order of their overflow flags */
enum cm3_slot { CM3_CYCLES, CM3_P0, CM3_P1, CM3_NR_SLOTS };

/**
 * struct cm3_cluster - One cluster's CM, and its PMU
 * @pmu: the PMU
 * @bank: its three counters
 * @id: the cluster's number
 * @present_slots: the slots that it has, or 0 until it has been seen with power
 * @boots: how many times one of its CPUs has come online
 * @boots_settled: the value of @boots when, with all those CPUs gone again, the CM
 *	was last seen to have gone down or to be staying up
 * @was_up: the CM is known to have had power since a batch last failed to reach it
 * @reported_off: the core was last told that there is no power
 * @ctl: what was last written to the CTL register, less the RESET bits
 * @stuck_flags: the slots whose overflow flag would not clear
 * @power_losses: how many times running counters were found off or reset
 *
 * Only cm3_access() changes the fields from @reported_off on, and its calls never
 * overlap. Opens and CPU hotplug change the four before it, without a lock.
 */
struct cm3_cluster {
	struct uncore_pmu_desc pmu;
	struct uncore_bank_desc bank;
	unsigned int id;

	unsigned int present_slots;
	unsigned int boots;
	unsigned int boots_settled;
	unsigned int was_up;

	bool reported_off;
	u32 ctl;
	unsigned long stuck_flags;
	unsigned int power_losses;
};

static inline struct cm3_cluster *to_cm3_cluster(struct uncore_pmu_desc *pmu)
{
	return container_of(pmu, struct cm3_cluster, pmu);
}

/* counters.c */
unsigned int cm3_find_slots(struct cm3_cluster *cluster);
int cm3_access(struct uncore_bank_desc *bank, struct uncore_batch *batch);

/* events.c */
const struct uncore_format *cm3_make_formats(struct device *dev);
int cm3_add_events(struct uncore_pmu_desc *pmu);
int cm3_decode_event(const struct perf_event_attr *attr, struct uncore_request *request);

/* power.c */
bool cm3_is_local(const struct cm3_cluster *cluster);
bool cm3_has_online_cpu(const struct cm3_cluster *cluster);
bool cm3_cpu_arrives(struct uncore_pmu_desc *pmu);
bool cm3_connect(struct cm3_cluster *cluster);
void cm3_disconnect(const struct cm3_cluster *cluster);
int cm3_report_no_power(struct cm3_cluster *cluster);

#endif
