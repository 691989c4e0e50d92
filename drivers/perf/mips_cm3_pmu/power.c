// SPDX-License-Identifier: GPL-2.0
/* Whether a cluster may be touched: an access to a CM without power faults. */

#include <linux/bitfield.h>

#include <asm/mips-cps.h>

#include "cm3.h"

/* With preemption off */
bool cm3_is_local(const struct cm3_cluster *cluster)
{
	return cpu_cluster(&current_cpu_data) == cluster->id;
}

bool cm3_has_online_cpu(const struct cm3_cluster *cluster)
{
	int cpu;

	for_each_online_cpu(cpu)
		if (cpu_cluster(&cpu_data[cpu]) == cluster->id)
			return true;
	return false;
}

/* Runs on each CPU as it comes online. Booting a core clears its cluster's CM_PWRUP. */
bool cm3_cpu_arrives(struct uncore_pmu *pmu)
{
	struct cm3_cluster *cluster = to_cm3_cluster(pmu);

	if (!cm3_is_local(cluster))
		return false;

	WRITE_ONCE(cluster->boots, cluster->boots + 1);
	return true;
}

static bool cm_is_up(unsigned int id)
{
	u32 status;

	mips_cm_lock_other(id, CM_GCR_Cx_OTHER_CORE_CM, 0, CM_GCR_Cx_OTHER_BLOCK_LOCAL);
	status = read_cpc_co_stat_conf();
	mips_cm_unlock_other();
	return FIELD_GET(CPC_Cx_STAT_CONF_SEQSTATE, status) == CPC_Cx_STAT_CONF_SEQSTATE_U5;
}

static bool cm_is_kept_up(unsigned int id)
{
	u32 pwrup;

	mips_cm_lock_other(id, 0, 0, CM_GCR_Cx_OTHER_BLOCK_GLOBAL);
	pwrup = read_cpc_redir_pwrup_ctl();
	mips_cm_unlock_other();
	return pwrup & CPC_PWRUP_CTL_CM_PWRUP;
}

/*
 * With interrupts off, so that no CPU goes offline before the caller's accesses.
 * An agent outside Linux can still cut the power in between, and nothing tells us.
 */
bool cm3_is_powered(struct cm3_cluster *cluster)
{
	unsigned int boots = READ_ONCE(cluster->boots);
	bool up;

	if (cm3_is_local(cluster))
		return true;
	if (!mips_cpc_present())
		return false;

	up = cm_is_up(cluster->id);
	if (boots == READ_ONCE(cluster->boots_settled) || cm3_has_online_cpu(cluster))
		return up;

	/* Its last CPU has left, and takes the CM down at any moment unless CM_PWRUP is set. */
	if (up && !cm_is_kept_up(cluster->id))
		return false;

	WRITE_ONCE(cluster->boots_settled, boots);
	return up;
}
