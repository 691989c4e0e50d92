// SPDX-License-Identifier: GPL-2.0
/*
 * Reaching a cluster's counters. A CPU sees those of its own cluster directly,
 * and those of another through its redirect window. An access to a CM without
 * power faults, so the Cluster Power Controller (CPC) is asked first.
 */

#include <linux/atomic.h>
#include <linux/bitfield.h>

#include <asm/mips-cm-pmu.h>

#include "cm3.h"

/* Is this CPU in @cluster? Preemption must be off. */
bool cm3_is_local(const struct cm3_cluster *cluster)
{
	return cpu_cluster(&current_cpu_data) == cluster->id;
}

bool cm3_has_online_cpu(const struct cm3_cluster *cluster)
{
	unsigned int cpu;

	for_each_online_cpu(cpu)
		if (cpu_cluster(&cpu_data[cpu]) == cluster->id)
			return true;
	return false;
}

/* Runs on each CPU as it comes online. Returns true if that CPU is in the PMU's cluster. */
bool cm3_cpu_arrives(struct uncore_pmu_desc *pmu)
{
	struct cm3_cluster *cluster = to_cm3_cluster(pmu);

	if (!cm3_is_local(cluster))
		return false;

	WRITE_ONCE(cluster->boots, cluster->boots + 1);
	return true;
}

/*
 * Booting a core clears its cluster's CM_PWRUP. Unless something has set that bit
 * again, the CM then goes down at some moment after its last CPU has gone offline.
 * The redirect must be locked.
 */
static bool is_going_down(struct cm3_cluster *cluster, bool is_up)
{
	unsigned int boots = READ_ONCE(cluster->boots);

	if (boots == READ_ONCE(cluster->boots_settled) || cm3_has_online_cpu(cluster))
		return false;

	if (is_up) {
		mips_cm_select_other_block(cluster->id, CM_GCR_Cx_OTHER_BLOCK_GLOBAL);
		if (!(read_cpc_redir_pwrup_ctl() & CPC_PWRUP_CTL_CM_PWRUP))
			return true;
	}
	WRITE_ONCE(cluster->boots_settled, boots);
	return false;
}

/*
 * Make the counter registers of @cluster accessible, or return false if it has no
 * power to rely on. Interrupts must be off, so that no CPU goes offline meanwhile.
 * An agent outside Linux can still cut the power, and nothing would tell us.
 *
 * The redirect lock does not nest, and reading the clock can take it. So until
 * cm3_disconnect(), nothing may read the time, log, or send an IPI.
 */
bool cm3_connect(struct cm3_cluster *cluster)
{
	bool is_up;

	if (cm3_is_local(cluster))
		return true;
	if (!mips_cpc_present())
		return false;

	mips_cm_lock_other(cluster->id, CM_GCR_Cx_OTHER_CORE_CM, 0, CM_GCR_Cx_OTHER_BLOCK_LOCAL);
	is_up = FIELD_GET(CPC_Cx_STAT_CONF_SEQSTATE, read_cpc_co_stat_conf()) ==
		CPC_Cx_STAT_CONF_SEQSTATE_U5;
	if (is_up)
		WRITE_ONCE(cluster->was_up, true);

	if (is_going_down(cluster, is_up) || !is_up) {
		mips_cm_unlock_other();
		return false;
	}
	mips_cm_select_other_block(cluster->id, CM_GCR_Cx_OTHER_BLOCK_DEBUG);
	return true;
}

void cm3_disconnect(const struct cm3_cluster *cluster)
{
	if (!cm3_is_local(cluster))
		mips_cm_unlock_other();
}

/*
 * The result of a batch that could not connect. The core takes -ENODEV twice in a
 * row to mean that there was no traffic in between. If the CM has been up since
 * the first, -ESTALE makes the core drop that time instead, and then ask again.
 */
int cm3_report_no_power(struct cm3_cluster *cluster)
{
	bool was_up = xchg(&cluster->was_up, false);

	cluster->reported_off = !(cluster->reported_off && was_up);
	return cluster->reported_off ? -ENODEV : -ESTALE;
}
