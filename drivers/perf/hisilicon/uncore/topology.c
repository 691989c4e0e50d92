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

static DEFINE_HASHTABLE(names, 8);
static DEFINE_MUTEX(names_lock);	/* guards names */

/* The kernel's copy of MPIDR lacks the MT bit, so each CPU has to answer for itself. */
static bool is_near(struct uncore_pmu *uncore)
{
	struct hisi_pmu *pmu = to_hisi_pmu(uncore);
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
	return die == pmu->die && (pmu->cluster < 0 || cluster == pmu->cluster);
}

static ssize_t associated_cpus_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct uncore_pmu *uncore = to_uncore_pmu(dev_get_drvdata(dev));

	return sysfs_emit(buf, "%*pbl\n", cpumask_pr_args(&uncore->near));
}
static DEVICE_ATTR_RO(associated_cpus);

static struct attribute *topology_attrs[] = {
	&dev_attr_associated_cpus.attr,
	NULL
};

static const struct attribute_group topology_group = {
	.attrs = topology_attrs,
};

/* Negative if absent, which firmware also says by setting bit 31 */
static int read_id(struct device *dev, const char *property)
{
	u32 id;

	if (device_property_read_u32(dev, property, &id) || id > INT_MAX)
		return -ENOENT;
	return id;
}

static int read_index(struct device *dev, const struct hisi_naming *naming)
{
	int index = read_id(dev, naming->index);
	u64 uid;

	if (index < 0 && naming->index_from_uid &&
	    !acpi_dev_uid_to_integer(ACPI_COMPANION(dev), &uid) && uid <= INT_MAX)
		return uid;
	return index;
}

static int missing(struct device *dev, const char *property)
{
	return dev_err_probe(dev, -EINVAL, "firmware gives no valid %s\n", property);
}

static void release_name(void *node)
{
	guard(mutex)(&names_lock);
	hash_del(node);
}

/* perf would refuse a namesake too, but with a backtrace that hides the cause. */
static int claim_name(struct device *dev, struct hisi_pmu *pmu)
{
	const char *name = pmu->uncore.pmu.name;
	u32 key = full_name_hash(NULL, name, strlen(name));
	struct hisi_pmu *other;

	scoped_guard(mutex, &names_lock) {
		hash_for_each_possible(names, other, name_node, key)
			if (!strcmp(other->uncore.pmu.name, name))
				return dev_err_probe(dev, -EEXIST,
						     "firmware describes another device as %s\n",
						     name);
		hash_add(names, &pmu->name_node, key);
	}
	return devm_add_action_or_reset(dev, release_name, &pmu->name_node);
}

/* Name a PMU whose unit and version are known, and tie it to its CPUs. */
int devm_hisi_locate(struct device *dev, struct hisi_pmu *pmu)
{
	const struct hisi_naming *naming = pmu->unit->naming;
	int sub_id = read_id(dev, "hisilicon,sub-id");
	enum hisi_sub_id rule = naming->sub_id;
	int index = read_index(dev, naming);
	char suffix[sizeof("_2147483647")] = "";

	if (rule == HISI_SUB_ID_FROM_V2)
		rule = pmu->version >= HISI_VERSION_2 ? HISI_SUB_ID_REQUIRED : HISI_SUB_ID_IGNORED;

	pmu->die = read_id(dev, "hisilicon,scl-id");
	pmu->cluster = read_id(dev, "hisilicon,ccl-id");
	if (pmu->die < 0)
		return missing(dev, "hisilicon,scl-id");
	if (index < 0)
		return missing(dev, naming->index);
	if (sub_id < 0 && rule == HISI_SUB_ID_REQUIRED)
		return missing(dev, "hisilicon,sub-id");

	if (sub_id >= 0 && rule != HISI_SUB_ID_IGNORED)
		snprintf(suffix, sizeof(suffix), "_%d", sub_id);
	pmu->uncore.pmu.name = devm_kasprintf(dev, GFP_KERNEL, "hisi_%s%d_%s%d%s", naming->die,
					      pmu->die, naming->unit, index, suffix);
	pmu->uncore.is_near = is_near;
	pmu->uncore.attrs = &topology_group;
	return pmu->uncore.pmu.name ? claim_name(dev, pmu) : -ENOMEM;
}
