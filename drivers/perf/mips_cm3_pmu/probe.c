// SPDX-License-Identifier: GPL-2.0
/* A PMU for each cluster of a MIPS Coherence Manager 3. */

#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#include <asm/mips-cps.h>

#include "cm3.h"

/* Two events a cycle, at a CM clock of up to 3 GHz */
#define TOP_RATE	6000000000ULL

static const struct uncore_counter_type counter_type = { 32, UNCORE_SUM };

static ssize_t power_losses_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct cm3_cluster *cluster = to_cm3_cluster(to_uncore_pmu(dev_get_drvdata(dev)));

	return sysfs_emit(buf, "%u\n", READ_ONCE(cluster->power_losses));
}
static DEVICE_ATTR_RO(power_losses);

static struct attribute *cm3_attrs[] = { &dev_attr_power_losses.attr, NULL };
static const struct attribute_group cm3_attr_group = { .attrs = cm3_attrs };

static int cm3_decode(struct uncore_pmu *pmu, const struct perf_event_attr *attr,
		      struct uncore_request *request)
{
	struct cm3_cluster *cluster = to_cm3_cluster(pmu);
	int err;

	/* perf checks the permission only later, and the power check is an access. */
	err = cm3_decode_event(attr, request) ?: perf_allow_cpu() ?: cm3_find_counters(cluster);
	if (err)
		return err;

	request->bank = &cluster->bank;
	request->slots &= READ_ONCE(cluster->present);
	return request->slots ? 0 : -EINVAL;
}

static int add_cluster(struct device *dev, unsigned int id, int irq,
		       const struct uncore_format *formats, const char *identifier)
{
	struct cm3_cluster *cluster = devm_kzalloc(dev, sizeof(*cluster), GFP_KERNEL);
	const char *name = devm_kasprintf(dev, GFP_KERNEL, "mips_cm3_pmu_%u", id);
	struct uncore_batch stop_all = {};
	struct uncore_pmu *pmu;
	bool powered;
	int err;

	if (!cluster || !name)
		return -ENOMEM;

	cluster->id = id;
	cluster->bank = (struct uncore_bank) {
		.access = cm3_access,
		.types = &counter_type,
		.nr_types = 1,
		.nr_slots = CM3_NR_SLOTS,
		.top_rate = TOP_RATE,
		.irq = irq,
	};
	pmu = &cluster->pmu;
	pmu->decode = cm3_decode;
	pmu->is_near = cm3_cpu_arrives;
	pmu->formats = formats;
	pmu->identifier = identifier;
	pmu->attrs = &cm3_attr_group;
	pmu->pmu.name = name;
	pmu->pmu.module = THIS_MODULE;

	err = devm_uncore_pmu_init(dev, pmu) ?: uncore_pmu_add_bank(pmu, &cluster->bank) ?:
	      cm3_add_events(pmu);
	if (err)
		return err;

	/* Earlier software may have left the interrupt raised. */
	scoped_guard(irqsave)
		powered = !cm3_find_counters(cluster) && !cm3_access(&cluster->bank, &stop_all);

	err = devm_uncore_pmu_register(pmu);
	if (err)
		return err;

	if (powered)
		dev_info(dev, "%s: %u counters + cycles, %s\n", name,
			 hweight32(cluster->present) - 1, irq ? "overflow interrupt" : "polled");
	else
		dev_info(dev, "%s: cluster powered down\n", name);
	return 0;
}

/* Returns the interrupt, 0 to poll, or an error. */
static int find_irq(struct platform_device *pdev)
{
	int irq = platform_get_irq_optional(pdev, 0);

	if (irq == -ENXIO)
		return 0;
	if (irq < 0)
		return dev_err_probe(&pdev->dev, irq, "failed to get IRQ\n");
	if (!mips_cps_multicluster_cpus())
		return irq;

	/* Each CM drives its own cluster's GIC, and Linux routes a number in one GIC only. */
	dev_info(&pdev->dev, "CPUs in several clusters: overflow interrupt not usable, polling\n");
	return 0;
}

static int cm3_probe(struct platform_device *pdev)
{
	unsigned int revision = mips_cm_revision(), home = cpu_cluster(&boot_cpu_data);
	const struct uncore_format *formats;
	struct device *dev = &pdev->dev;
	const char *identifier;
	int irq, err = 0;

	/* A CM2 has the same registers, but other events. */
	if (revision < CM_REV_CM3)
		return -ENODEV;

	irq = find_irq(pdev);
	if (irq < 0)
		return irq;

	formats = cm3_make_formats(dev);
	identifier = devm_kasprintf(dev, GFP_KERNEL, "cm3-%04x", revision);
	if (!formats || !identifier)
		return -ENOMEM;

	for (unsigned int id = 0; !err && id < mips_cps_numclusters(); id++)
		err = add_cluster(dev, id, id == home ? irq : 0, formats, identifier);
	return err;
}

static const struct of_device_id cm3_of_match[] = {
	{ .compatible = "mti,mips-cm" },
	{ .compatible = "mobileye,eyeq6-cm" },
	{}
};
MODULE_DEVICE_TABLE(of, cm3_of_match);

static struct platform_driver cm3_driver = {
	.probe = cm3_probe,
	.driver = {
		.name = "mips_cm3_pmu",
		.of_match_table = cm3_of_match,
		.suppress_bind_attrs = true,
	},
};
module_platform_driver(cm3_driver);

MODULE_DESCRIPTION("MIPS Coherence Manager 3 PMU");
MODULE_LICENSE("GPL");
