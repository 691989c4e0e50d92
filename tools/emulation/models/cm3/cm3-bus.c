// SPDX-License-Identifier: GPL-2.0
/* Address decoding: by the CPU that makes an access and, in the redirect windows, its GCR_OTHER. */
#include "qemu/osdep.h"
#include "system/address-spaces.h"
#include "cm3.h"

#define BLOCK_SIZE		0x2000
#define UNIT_SIZE		0x8000

#define OTHER_CLUSTER_EN	BIT(31)
#define OTHER_GIC_EN		BIT(30)
#define OTHER_BLOCK(other)	extract32(other, 24, 2)
#define OTHER_CLUSTER(other)	extract32(other, 16, 6)
#define OTHER_CORE(other)	extract32(other, 8, 6)
#define OTHER_VP(other)		extract32(other, 0, 3)
#define CORE_CM			32

/* What a refused read returns */
#define POISON			0xdeaddeaddeaddeadULL

/* As GCR_OTHER numbers them */
enum block {
	BLOCK_LOCAL,
	BLOCK_GLOBAL,
	BLOCK_DEBUG,
	BLOCK_REDIRECT,		/* in the direct map; nothing is known of it as a target */
};

static const enum block direct_map[] = { BLOCK_GLOBAL, BLOCK_LOCAL, BLOCK_REDIRECT, BLOCK_DEBUG };

/* In the GIC, number 2 is the user block. */
static const hwaddr gic_blocks[] = {
	[BLOCK_LOCAL] = VP_LOCAL_SECTION_OFS,
	[BLOCK_GLOBAL] = SHARED_SECTION_OFS,
	[BLOCK_DEBUG] = USM_VISIBLE_SECTION_OFS,
};

/* Registers are 64 bits apart, and either half of one can be accessed alone. */
void cm3_read_write(struct cm3_access *access, uint64_t *reg)
{
	unsigned int shift = access->offset % 8 * 8, bits = access->size * 8;

	if (access->write)
		*reg = deposit64(*reg, shift, bits, access->value);
	else
		access->value = extract64(*reg, shift, bits);
}

void cm3_read_only(struct cm3_access *access, uint64_t value)
{
	cm3_read_write(access, &value);
}

/*
 * Linux locks the window by reading GCR_REV and writing GCR_OTHER, and reads
 * GCR_REV again to unlock it. Whether those accesses were made for the PMU's
 * sake shows only in between.
 */
static void follow_lock_pair(const struct cm3_access *access, enum block block)
{
	bool rev = block == BLOCK_GLOBAL && access->offset == CM3_GCR_REV;
	struct cm3_vp *vp = access->by;

	if (block == BLOCK_LOCAL && access->offset == CM3_GCR_OTHER && access->write) {
		vp->locked_with_rev = vp->just_read_rev;
		vp->lock_charged = false;
	}
	vp->just_read_rev = rev && !vp->unlock_due;
	if (rev && vp->unlock_due) {
		traffic_count_access(TRAFFIC_READ);
		vp->unlock_due = false;
	}
}

void cm3_charge_redirect(struct cm3_access *access)
{
	struct cm3_vp *vp = access->by;

	if (!access->redirected || vp->lock_charged)
		return;
	if (vp->locked_with_rev)
		traffic_count_access(TRAFFIC_READ);
	traffic_count_access(TRAFFIC_WRITE);
	access->cluster->redirects++;
	vp->lock_charged = true;
	vp->unlock_due = true;
}

static void refuse(struct cm3_access *access, const char *unit, const char *reason)
{
	traffic_complain("cm3: CPU %d %s %s offset %#x with GCR_OTHER %#" PRIx64 ": %s",
			 CPU(access->by->cpu)->cpu_index, access->write ? "wrote" : "read", unit,
			 access->offset, access->by->other, reason);
	access->value = POISON;
}

/* Aim @access at what the window shows. False if there is no such thing. */
static bool redirect(struct cm3_access *access, enum block *block)
{
	struct cm3 *cm = access->cluster->cm;
	uint32_t other = access->by->other;

	access->redirected = true;
	access->vp = NULL;
	*block = OTHER_BLOCK(other);

	if (other & OTHER_CLUSTER_EN) {
		if (OTHER_CLUSTER(other) >= cm->num_clusters)
			return false;
		access->cluster = &cm->clusters[OTHER_CLUSTER(other)];
	}
	if (*block != BLOCK_LOCAL || OTHER_CORE(other) == CORE_CM)
		return *block != BLOCK_REDIRECT;
	if (OTHER_CORE(other) >= access->cluster->num_cores || OTHER_VP(other) >= cm->num_threads)
		return false;
	access->vp = &access->cluster->cores[OTHER_CORE(other)].vps[OTHER_VP(other)];
	return true;
}

static enum block split_offset(struct cm3_access *access)
{
	enum block block = direct_map[access->offset / BLOCK_SIZE];

	access->offset %= BLOCK_SIZE;
	return block;
}

static void access_gcr(struct cm3_access *access)
{
	enum block block = split_offset(access);

	follow_lock_pair(access, block);
	if (block == BLOCK_REDIRECT && !redirect(access, &block))
		refuse(access, "GCR", "no such block");
	else if (!access->cluster->powered)
		refuse(access, "GCR", "the cluster is powered down");
	else if (block == BLOCK_GLOBAL)
		cm3_gcr_global_access(access);
	else if (block == BLOCK_LOCAL && !access->vp)
		refuse(access, "GCR", "the CM has no local block");
	else if (block == BLOCK_LOCAL)
		cm3_gcr_local_access(access);
	else if (access->redirected && access->cluster == access->by->core->cluster)
		refuse(access, "GCR", "a redirect to its own debug block");
	else
		cm3_counters_access(access);
}

static void access_cpc(struct cm3_access *access)
{
	enum block block = split_offset(access);

	if ((block == BLOCK_REDIRECT && !redirect(access, &block)) || block == BLOCK_DEBUG)
		refuse(access, "CPC", "no such block");
	else if (block == BLOCK_GLOBAL)
		cm3_cpc_global_access(access);
	else
		cm3_cpc_local_access(access);
}

static void access_gic(struct cm3_access *access)
{
	hwaddr offset = access->offset - VP_OTHER_SECTION_OFS;
	unsigned int vp = 0;
	enum block block;

	if (offset >= VP_OTHER_SECTION_SIZE || !(access->by->other & OTHER_GIC_EN)) {
		offset = access->offset;
	} else if (redirect(access, &block) && access->cluster->gic) {
		offset += gic_blocks[block];
	} else {
		refuse(access, "GIC", "no such block");
		return;
	}

	if (access->vp)
		vp = CPU(access->vp->cpu)->cpu_index - access->cluster->gic->first_vp;
	if (access->write)
		mips_gic_write(access->cluster->gic, vp, offset, access->value, access->size);
	else
		access->value = mips_gic_read(access->cluster->gic, vp, offset, access->size);
}

struct unit {
	struct cm3 *cm;
	void (*access)(struct cm3_access *access);
};

static uint64_t dispatch(struct unit *unit, struct cm3_access access)
{
	/* A debugger has no CPU of its own. */
	unsigned int cpu = current_cpu ? current_cpu->cpu_index : 0;
	unsigned int threads = unit->cm->num_threads, cores = unit->cm->clusters[0].num_cores;

	access.cluster = &unit->cm->clusters[cpu / threads / cores];
	access.by = &access.cluster->cores[cpu / threads % cores].vps[cpu % threads];
	access.vp = access.by;
	unit->access(&access);
	return access.value;
}

static uint64_t unit_read(void *opaque, hwaddr offset, unsigned int size)
{
	return dispatch(opaque, (struct cm3_access) { .offset = offset, .size = size });
}

static void unit_write(void *opaque, hwaddr offset, uint64_t value, unsigned int size)
{
	dispatch(opaque, (struct cm3_access) {
		.write = true, .offset = offset, .size = size, .value = value
	});
}

static const MemoryRegionOps unit_ops = {
	.read = unit_read,
	.write = unit_write,
	.endianness = DEVICE_NATIVE_ENDIAN,
	.valid.max_access_size = 8,
	.impl.max_access_size = 8,
};

static void map_unit(struct cm3 *cm, MemoryRegion *region, const char *name, hwaddr address,
		     hwaddr size, void (*access)(struct cm3_access *access))
{
	struct unit unit = { cm, access };

	memory_region_init_io(region, OBJECT(cm), &unit_ops, g_memdup2(&unit, sizeof(unit)), name,
			      size);
	/* Boston's own units have priority 1. */
	memory_region_add_subregion_overlap(get_system_memory(), address, region, 2);
}

void cm3_bus_init(struct cm3 *cm)
{
	map_unit(cm, &cm->gcr, "cm3-gcr", CM3_GCR_ADDRESS, UNIT_SIZE, access_gcr);
	map_unit(cm, &cm->cpc, "cm3-cpc", CM3_CPC_ADDRESS, UNIT_SIZE, access_cpc);
	map_unit(cm, &cm->gic, "cm3-gic", CM3_GIC_ADDRESS, GIC_ADDRSPACE_SZ, access_gic);
}
