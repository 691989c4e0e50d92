// SPDX-License-Identifier: GPL-2.0
/* Where a PMU is: the name that follows from that, and the CPUs beside it. */

#include <linux/acpi.h>
#include <linux/hashtable.h>
#include <linux/mutex.h>
#include <linux/property.h>
#include <linux/stringhash.h>
#include <linux/sysfs.h>

#include <asm/cputype.h>

#include "hisi.h"

/* TSV110 cores keep both numbers in affinity level 2. */
#define TSV110_DIE	GENMASK(7, 3)
#define TSV110_CLUSTER	GENMASK(2, 0)

#define SUB_ID		"hisilicon,sub-id"

static DEFINE_HASHTABLE(names, 8);
static DEFINE_MUTEX(names_lock);	/* guards names */

/* The kernel's copy of MPIDR lacks the MT bit, so each CPU has to answer for itself. */
bool hisi_is_near(struct uncore_pmu_desc *desc)
{
	const struct hisi_place *place = &to_hisi_pmu(desc)->place;
	u64 mpidr = read_cpuid_mpidr();
	int die, cluster;

	if (!(mpidr & MPIDR_MT_BITMASK)) {
		die = MPIDR_AFFINITY_LEVEL(mpidr, 2);
		cluster = MPIDR_AFFINITY_LEVEL(mpidr, 1);
	} else if (read_cpuid_part_number() == HISI_CPU_PART_TSV110) {
		die = FIELD_GET(TSV110_DIE, MPIDR_AFFINITY_LEVEL(mpidr, 2));
		cluster = FIELD_GET(TSV110_CLUSTER, MPIDR_AFFINITY_LEVEL(mpidr, 2));
	} else {
		die = MPIDR_AFFINITY_LEVEL(mpidr, 3);
		cluster = MPIDR_AFFINITY_LEVEL(mpidr, 2);
	}
	return die == place->die && (place->cluster < 0 || cluster == place->cluster);
}

static ssize_t associated_cpus_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct cpumask *cpus = uncore_pmu_near_cpus(uncore_pmu_from_dev(dev));

	return sysfs_emit(buf, "%*pbl\n", cpumask_pr_args(cpus));
}
static DEVICE_ATTR_RO(associated_cpus);

static struct attribute *topology_attrs[] = {
	&dev_attr_associated_cpus.attr,
	NULL
};

const struct attribute_group hisi_topology_group = {
	.attrs = topology_attrs,
};

/* Returns a negative value if the id is absent, which firmware also says by setting bit 31. */
static int read_id(struct fwnode_handle *node, const char *property)
{
	u32 id;

	if (fwnode_property_read_u32(node, property, &id) || id > INT_MAX)
		return -ENOENT;
	return id;
}

static int read_index(struct fwnode_handle *node, const struct hisi_naming *naming)
{
	int index = read_id(node, naming->index);
	u64 uid;

	if (index < 0 && naming->index_from_uid &&
	    !acpi_dev_uid_to_integer(to_acpi_device_node(node), &uid) && uid <= INT_MAX)
		return uid;
	return index;
}

/* Returns NULL, or the name of a required property that is missing. No register is accessed. */
const char *hisi_read_place(struct fwnode_handle *node, const struct hisi_naming *naming,
			    struct hisi_place *place)
{
	place->die = read_id(node, "hisilicon,scl-id");
	place->cluster = read_id(node, "hisilicon,ccl-id");
	place->index = read_index(node, naming);
	place->sub_id = naming->sub_id == HISI_SUB_ID_IGNORED ? -ENOENT : read_id(node, SUB_ID);

	if (place->die < 0)
		return "hisilicon,scl-id";
	if (place->index < 0)
		return naming->index;
	if (place->sub_id < 0 && naming->sub_id == HISI_SUB_ID_REQUIRED)
		return SUB_ID;
	return NULL;
}

/* Returns @name, having filled it in. */
const char *hisi_format_name(char name[HISI_NAME_SIZE], const struct hisi_naming *naming,
			     const struct hisi_place *place, bool with_sub_id)
{
	int length = scnprintf(name, HISI_NAME_SIZE, "hisi_%s%d_%s%d", naming->die, place->die,
			       naming->unit, place->index);

	if (with_sub_id && place->sub_id >= 0)
		scnprintf(name + length, HISI_NAME_SIZE - length, "_%d", place->sub_id);
	return name;
}

static int report_missing(struct device *dev, const char *property)
{
	return dev_err_probe(dev, -EINVAL, "firmware gives no valid %s\n", property);
}

int hisi_locate(struct device *dev, struct hisi_pmu *pmu)
{
	const char *missing = hisi_read_place(dev_fwnode(dev), pmu->unit->naming, &pmu->place);

	return missing ? report_missing(dev, missing) : 0;
}

static void release_name(void *node)
{
	guard(mutex)(&names_lock);
	hash_del(node);
}

/*
 * Name a PMU whose place and version are known. perf would refuse a second PMU of
 * the same name too, but with a backtrace that hides the cause.
 */
int devm_hisi_claim_name(struct device *dev, struct hisi_pmu *pmu)
{
	const struct hisi_naming *naming = pmu->unit->naming;
	bool with_sub_id = true;
	struct hisi_pmu *other;
	u32 key;

	if (naming->sub_id == HISI_SUB_ID_FROM_V2) {
		with_sub_id = pmu->version >= HISI_VERSION_2;
		if (with_sub_id && pmu->place.sub_id < 0)
			return report_missing(dev, SUB_ID);
	}
	hisi_format_name(pmu->name, naming, &pmu->place, with_sub_id);

	key = full_name_hash(NULL, pmu->name, strlen(pmu->name));
	scoped_guard(mutex, &names_lock) {
		hash_for_each_possible(names, other, name_node, key)
			if (!strcmp(other->name, pmu->name))
				return dev_err_probe(dev, -EEXIST,
						     "firmware describes another device as %s\n",
						     pmu->name);
		hash_add(names, &pmu->name_node, key);
	}
	return devm_add_action_or_reset(dev, release_name, &pmu->name_node);
}
