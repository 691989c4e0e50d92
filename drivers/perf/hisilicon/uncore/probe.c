// SPDX-License-Identifier: GPL-2.0
/* HiSilicon uncore PMUs: make a PMU from a firmware device and its unit's table. */

#include <linux/io.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/property.h>
#include <linux/units.h>

#include "hisi.h"

/*
 * Bounds on counts per second, for polling. The 32-bit counters count memory
 * commands and transfers; a wider one may add up many latencies in each cycle.
 */
#define TOP_RATE_32	(4ULL * GIGA)
#define TOP_RATE	TERA

static const struct uncore_format plain_formats[] = {
	{ "event", 0, HISI_EVENT },
	{}
};

static int hisi_decode(struct uncore_pmu_desc *desc, const struct perf_event_attr *attr,
		       struct uncore_request *request)
{
	struct hisi_pmu *pmu = to_hisi_pmu(desc);
	const struct hisi_unit *unit = pmu->unit;
	unsigned int region = FIELD_GET(HISI_REGION, attr->config);
	unsigned int code = uncore_field(attr, &desc->formats[0]);

	if (unit->max_code && code > unit->max_code)
		return uncore_refuse(request, -EINVAL, "event=%#x is too high; use 0 to %#x", code,
				     unit->max_code);
	if (region >= pmu->nr_regions)
		return uncore_refuse(request, -EINVAL,
				     "ext=%u is not a region of this unit; use 0 to %u",
				     region, pmu->nr_regions - 1);

	request->bank = &pmu->regions[region].bank;
	request->slots = unit->layout->codes.mask ? GENMASK(unit->nr_counters - 1, 0) : BIT(code);
	request->code = code;
	request->shared = attr->config1;
	return unit->decode ? unit->decode(attr, request) : 0;
}

static const struct uncore_pmu_ops hisi_ops = {
	.decode = hisi_decode,
	.access = hisi_access,
	.is_near = hisi_is_near,
};

/* Firmware gives each region an interrupt, and says in no other way how many there are. */
static int count_regions(struct platform_device *pdev, const struct hisi_unit *unit)
{
	int count;

	if (!unit->max_regions)
		return 1;

	count = platform_irq_count(pdev);
	if (count >= 0 && (count < 2 || count > unit->max_regions))
		return dev_err_probe(&pdev->dev, -ENODEV,
				     "firmware gives %d interrupts, not 2 to %u\n",
				     count, unit->max_regions);
	return count;
}

static int map_region(struct platform_device *pdev, struct hisi_pmu *pmu, unsigned int index)
{
	u32 size = pmu->unit->layout->size;
	struct resource *window;
	void __iomem *base;

	window = platform_get_resource(pdev, IORESOURCE_MEM, index);
	if (!window || resource_size(window) < size)
		return dev_err_probe(&pdev->dev, -EINVAL,
				     "memory window %u is missing or shorter than %#x bytes\n",
				     index, size);

	base = devm_ioremap_resource(&pdev->dev, window);
	if (IS_ERR(base))
		return PTR_ERR(base);
	pmu->regions[index].regs.base = base;
	return 0;
}

/* This read of VERSION is the only access until an event uses the unit. */
static int identify(struct device *dev, struct hisi_pmu *pmu)
{
	pmu->version = readl_relaxed(pmu->regions[0].regs.base + pmu->unit->layout->version);
	if (pmu->unit->v2 && pmu->version >= HISI_VERSION_2)
		pmu->unit = pmu->unit->v2;

	pmu->counter_type.width = pmu->unit->width;
	pmu->desc = (struct uncore_pmu_desc) {
		.name = pmu->name,
		.parent = dev,
		.module = THIS_MODULE,
		.ops = &hisi_ops,
		.formats = pmu->unit->formats ?: plain_formats,
		.identifier = devm_kasprintf(dev, GFP_KERNEL, "0x%08x", pmu->version),
		.attrs = &hisi_topology_group,
	};
	if (!pmu->desc.identifier)
		return -ENOMEM;

	return devm_hisi_claim_name(dev, pmu);
}

static int add_region(struct platform_device *pdev, struct hisi_pmu *pmu, unsigned int index)
{
	struct hisi_region *region = &pmu->regions[index];
	struct uncore_bank_desc *bank = &region->bank;
	const struct hisi_unit *unit = pmu->unit;

	/* A 64-bit counter cannot go round between two reads, so its interrupt stays masked. */
	if (unit->layout->int_mask && unit->width < 64) {
		bank->irq = platform_get_irq(pdev, index);
		if (bank->irq < 0)
			return bank->irq;
	}

	region->unit = unit;
	region->regs.global_enable = unit->layout->global_enable;
	bank->types = &pmu->counter_type;
	bank->nr_types = 1;
	bank->nr_slots = unit->nr_counters;
	bank->top_rate = unit->width == 32 ? TOP_RATE_32 : TOP_RATE;
	return uncore_pmu_add_bank(&pmu->desc, bank) ?:
	       devm_add_action(&pdev->dev, hisi_release_region, region);
}

static int add_event(struct uncore_pmu_desc *desc, const struct hisi_event *event)
{
	int err = uncore_pmu_add_event(desc, event->name, "", "config=0x%x", event->code);

	if (err || !event->bytes)
		return err;
	return uncore_pmu_add_event(desc, event->name, ".scale", "%u", event->bytes) ?:
	       uncore_pmu_add_event(desc, event->name, ".unit", "Bytes");
}

static int hisi_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	const struct hisi_unit *unit = device_get_match_data(dev);
	const struct hisi_event *event;
	struct hisi_pmu *pmu;
	int nr_regions, err;

	if (!unit || hisi_is_skipped(dev, unit))
		return -ENODEV;

	nr_regions = count_regions(pdev, unit);
	if (nr_regions < 0)
		return nr_regions;

	pmu = devm_kzalloc(dev, struct_size(pmu, regions, nr_regions), GFP_KERNEL);
	if (!pmu)
		return -ENOMEM;
	pmu->nr_regions = nr_regions;
	pmu->unit = unit;

	err = hisi_locate(dev, pmu);
	if (err)
		return err;

	for (int i = 0; i < nr_regions; i++) {
		err = map_region(pdev, pmu, i);
		if (err)
			return err;
	}

	err = identify(dev, pmu) ?: devm_uncore_pmu_init(&pmu->desc);
	for (int i = 0; !err && i < nr_regions; i++)
		err = add_region(pdev, pmu, i);
	for (event = pmu->unit->events; !err && event->name; event++)
		err = add_event(&pmu->desc, event);
	if (err)
		return err;

	return devm_uncore_pmu_register(&pmu->desc);
}

static const struct acpi_device_id hisi_acpi_match[] = {
	{ "HISI0213", (kernel_ulong_t)&hisi_l3c_v1 },
	{ "HISI0214", (kernel_ulong_t)&hisi_l3c_v2 },
	{ "HISI0215", (kernel_ulong_t)&hisi_l3c_v3 },
	{ "HISI0222", (kernel_ulong_t)&hisi_mn_v1 },
	{ "HISI0224", (kernel_ulong_t)&hisi_mn_v2 },
	{ "HISI0233", (kernel_ulong_t)&hisi_ddrc_v1 },
	{ "HISI0234", (kernel_ulong_t)&hisi_ddrc_v2 },
	{ "HISI0235", (kernel_ulong_t)&hisi_ddrc_v3 },
	{ "HISI0243", (kernel_ulong_t)&hisi_hha },
	{ "HISI0244", (kernel_ulong_t)&hisi_hha },
	{ "HISI0263", (kernel_ulong_t)&hisi_sllc_v2 },
	{ "HISI0264", (kernel_ulong_t)&hisi_sllc_v3 },
	{ "HISI0273", (kernel_ulong_t)&hisi_pa_v2 },
	{ "HISI0275", (kernel_ulong_t)&hisi_pa_v3 },
	{ "HISI0274", (kernel_ulong_t)&hisi_h60pa },
	{ "HISI0281", (kernel_ulong_t)&hisi_cpa },
	{ "HISI0291", (kernel_ulong_t)&hisi_uc },
	{ "HISI04E0", (kernel_ulong_t)&hisi_noc },
	{ "HISI0591", (kernel_ulong_t)&hisi_its },
	{}
};
MODULE_DEVICE_TABLE(acpi, hisi_acpi_match);

static struct platform_driver hisi_driver = {
	.driver = {
		.name = "hisi_uncore",
		.acpi_match_table = hisi_acpi_match,
		.suppress_bind_attrs = true,
	},
	.probe = hisi_probe,
};

static int __init hisi_init(void)
{
	return hisi_skip_init(hisi_acpi_match) ?: platform_driver_register(&hisi_driver);
}
module_init(hisi_init);

static void __exit hisi_exit(void)
{
	platform_driver_unregister(&hisi_driver);
}
module_exit(hisi_exit);

MODULE_DESCRIPTION("HiSilicon SoC uncore PMU driver");
MODULE_LICENSE("GPL");
