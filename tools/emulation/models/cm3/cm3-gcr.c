// SPDX-License-Identifier: GPL-2.0
/* The global and local GCRs that Linux needs to find and boot CPUs. Others read as 0. */
#include "qemu/osdep.h"
#include "cm3.h"

#define GCR_CONFIG		0x000
#define GCR_BASE		0x008
#define GCR_CORE_ACCESS		0x020
#define GCR_ERR_CONTROL		0x038
#define GCR_L2_ONLY_SYNC_BASE	0x070
#define GCR_GIC_BASE		0x080
#define GCR_CPC_BASE		0x088
#define GCR_GIC_STATUS		0x0d0
#define GCR_CPC_STATUS		0x0f0
#define GCR_ACCESS		0x120
#define GCR_L2_CONFIG		0x130
#define GCR_SYS_CONFIG2		0x150
#define GCR_L2_RAM_CONFIG	0x240
#define GCR_L2SM_COP		0x620
#define GCR_BEV_BASE		0x680

#define GCR_COHERENCE		0x008
#define GCR_LOCAL_CONFIG	0x010
#define GCR_RESET_BASE		0x020
#define GCR_ID			0x028
#define GCR_RESET_EXT_BASE	0x030

#define UNIT_PRESENT		1
#define L2_BYPASSED		0x100000	/* QEMU has no caches */
#define L2_INIT_DONE		0xe0000000
#define L2SM_PRESENT		0x80000000
#define L2SM_DONE		0x40

uint64_t cm3_gcr_config(const struct cm3_cluster *cluster)
{
	return (uint64_t)cluster->id << 32 | cluster->cm->num_clusters << 23 |
	       (uint8_t)cluster->cm->num_iocus << 8 | (uint8_t)(cluster->num_cores - 1);
}

void cm3_gcr_reset(struct cm3_cluster *cluster)
{
	uint64_t *gcr = cluster->gcr;

	memset(gcr, 0, sizeof(cluster->gcr));
	gcr[GCR_CONFIG / 8] = cm3_gcr_config(cluster);
	gcr[GCR_BASE / 8] = CM3_GCR_ADDRESS;
	gcr[CM3_GCR_REV / 8] = cluster->cm->revision;
	gcr[GCR_GIC_STATUS / 8] = UNIT_PRESENT;
	gcr[GCR_CPC_STATUS / 8] = UNIT_PRESENT;
	gcr[GCR_L2_CONFIG / 8] = L2_BYPASSED;
	gcr[GCR_SYS_CONFIG2 / 8] = cluster->cm->num_threads;
	gcr[GCR_L2_RAM_CONFIG / 8] = L2_INIT_DONE;
	gcr[GCR_L2SM_COP / 8] = L2SM_PRESENT;
}

void cm3_gcr_global_access(struct cm3_access *access)
{
	unsigned int word = access->offset / 8;
	uint64_t *gcr = access->cluster->gcr;

	switch (word * 8) {
	case GCR_BASE:
	case GCR_CORE_ACCESS:
	case GCR_ERR_CONTROL:
	case GCR_L2_ONLY_SYNC_BASE:
	case GCR_GIC_BASE:
	case GCR_CPC_BASE:
	case GCR_ACCESS:
	case GCR_BEV_BASE:
		cm3_read_write(access, &gcr[word]);
		break;
	case GCR_L2SM_COP:
		/* An operation ends at once. */
		if (access->write)
			gcr[word] |= L2SM_DONE;
		cm3_read_only(access, gcr[word]);
		break;
	default:
		cm3_read_only(access, word < CM3_GCR_GLOBAL_WORDS ? gcr[word] : 0);
	}
}

void cm3_gcr_local_access(struct cm3_access *access)
{
	struct cm3_vp *vp = access->vp;

	switch (ROUND_DOWN(access->offset, 8)) {
	case GCR_COHERENCE:
		cm3_read_write(access, &vp->core->coherence);
		break;
	case GCR_LOCAL_CONFIG:
		cm3_read_only(access, access->cluster->cm->num_threads - 1);
		break;
	case CM3_GCR_OTHER:
		cm3_read_write(access, &vp->other);
		break;
	case GCR_RESET_BASE:
		cm3_read_write(access, &vp->reset_base);
		break;
	case GCR_ID:
		cm3_read_only(access, access->cluster->id << 8 | vp->core->id);
		break;
	case GCR_RESET_EXT_BASE:
		cm3_read_write(access, &vp->core->reset_ext_base);
		break;
	}
}
