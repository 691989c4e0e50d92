// SPDX-License-Identifier: GPL-2.0
/* A PMU for each cluster of a MIPS Coherence Manager 3. */

#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#include <asm/mips-cps.h>

#include "cm3.h"

/* Two events a cycle, at a CM clock of up to 3 GHz */
#define TOP_RATE	6000000000ULL

/*
 * Camera and display traffic comes in one burst a frame. Turns that keep step with
 * the frames give all those bursts to the same events. Every shorter turn than
 * this does so at some rate from 10 to 60 Hz, for some number of events up to 12.
 */
#define ROTATION_MS	27

static const struct uncore_counter_type counter_type = { .width = 32, .kind = UNCORE_SUM };

static ssize_t power_losses_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct cm3_cluster *cluster = to_cm3_cluster(uncore_pmu_from_dev(dev));

	return sysfs_emit(buf, "%u\n", READ_ONCE(cluster->power_losses));
}
static DEVICE_ATTR_RO(power_losses);

static struct attribute *cm3_attrs[] = { &dev_attr_power_losses.attr, NULL };
static const struct attribute_group cm3_attr_group = { .attrs = cm3_attrs };

static int cm3_decode(struct uncore_pmu_desc *pmu, const struct perf_event_attr *attr,
		      struct uncore_request *request)
{
	struct cm3_cluster *cluster = to_cm3_cluster(pmu);
	unsigned int present_slots;
	int err;

	err = cm3_decode_event(attr, request);
	if (err)
		return err;

	/* perf checks the permission only later, and the power check is an access. */
	err = perf_allow_cpu();
	if (err)
		return uncore_refuse(request, err,
				     "it counts the whole cluster, which needs CAP_PERFMON or a perf_event_paranoid of 0 or less");

	present_slots = cm3_find_slots(cluster);
	if (!present_slots)
		return uncore_refuse(request, -ENODEV,
				     "cluster %u is powered down; bring one of its CPUs online, or have firmware power it up",
				     cluster->id);

	request->bank = &cluster->bank;
	request->slots &= present_slots;
	if (!request->slots)
		return uncore_refuse(request, -EINVAL,
				     "event=%#llx needs a programmable counter, and this CM has none; it can count only cycles",
				     attr->config);
	return 0;
}

static const struct uncore_pmu_ops cm3_ops = {
	.decode = cm3_decode,
	.access = cm3_access,
	.is_near = cm3_cpu_arrives,
};

static int add_cluster(struct device *dev, unsigned int id, int irq,
		       const struct uncore_format *formats, const char *identifier)
{
	struct cm3_cluster *cluster = devm_kzalloc(dev, sizeof(*cluster), GFP_KERNEL);
	const char *name = devm_kasprintf(dev, GFP_KERNEL, "mips_cm3_pmu_%u", id);
	unsigned int present_slots;
	int err;

	if (!cluster || !name)
		return -ENOMEM;

	cluster->id = id;
	cluster->bank = (struct uncore_bank_desc) {
		.types = &counter_type,
		.nr_types = 1,
		.nr_slots = CM3_NR_SLOTS,
		.top_rate = TOP_RATE,
		.irq = irq,
	};
	cluster->pmu = (struct uncore_pmu_desc) {
		.name = name,
		.parent = dev,
		.module = THIS_MODULE,
		.ops = &cm3_ops,
		.formats = formats,
		.identifier = identifier,
		.attrs = &cm3_attr_group,
		.rotation_ms = ROTATION_MS,
	};

	err = devm_uncore_pmu_init(&cluster->pmu) ?:
	      uncore_pmu_add_bank(&cluster->pmu, &cluster->bank) ?:
	      cm3_add_events(&cluster->pmu) ?:
	      devm_uncore_pmu_register(&cluster->pmu);
	if (err)
		return err;

	present_slots = cm3_find_slots(cluster);
	if (present_slots)
		dev_info(dev, "%s: %u counters + cycles, %s\n", name,
			 hweight32(present_slots) - 1, irq ? "overflow interrupt" : "polled");
	else
		dev_info(dev, "%s: cluster powered down\n", name);
	return 0;
}

/* Returns the interrupt of the boot CPU's cluster, 0 if none can be used, or an error. */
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
	unsigned int boot_cluster = cpu_cluster(&boot_cpu_data);
	unsigned int revision = mips_cm_revision();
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
		err = add_cluster(dev, id, id == boot_cluster ? irq : 0, formats, identifier);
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
