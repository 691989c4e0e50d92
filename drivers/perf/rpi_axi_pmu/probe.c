// SPDX-License-Identifier: GPL-2.0
/* The platform driver: it finds out which chip this is, and registers the PMU. */

#include <linux/io.h>
#include <linux/module.h>
#include <linux/of.h>
#include <linux/platform_device.h>
#include <linux/property.h>

#include "rpi_axi.h"

/*
 * Displays, cameras and codecs make one burst a frame, and an event whose turns
 * keep in step with the frames sees all of the bursts or none. With this period,
 * 4 to 12 events that take turns for 10 s stay within 15% at every whole frame
 * rate from 10 to 60 Hz. No shorter one does, and the next that does is 77 ms.
 */
#define ROTATION_MS	27

static int rpi_axi_access(struct uncore_bank_desc *bank, struct uncore_batch *batch)
{
	struct rpi_axi_monitor *monitor = container_of(bank, struct rpi_axi_monitor, bank);

	return monitor->access(monitor, batch);
}

static const struct uncore_pmu_ops rpi_axi_ops = {
	.decode = rpi_axi_decode,
	.access = rpi_axi_access,
};

/* The oldest compatible stands for any of these chips, so the machine's has to decide. */
static const struct {
	const char *machine;
	const struct rpi_axi_chip *chip;
} machines[] = {
	{ "brcm,bcm2711", &rpi_axi_bcm2711 },
	{ "brcm,bcm2837", &rpi_axi_bcm2837 },
	{ "brcm,bcm2836", &rpi_axi_bcm2836 },
	{ "brcm,bcm2835", &rpi_axi_bcm2835 },
};

static const struct rpi_axi_chip *identify(struct device *dev, void __iomem *base)
{
	const struct rpi_axi_chip *chip = device_get_match_data(dev);

	for (int i = 0; !chip && i < ARRAY_SIZE(machines); i++)
		if (of_machine_is_compatible(machines[i].machine))
			chip = machines[i].chip;
	if (!chip || !chip->with_id_mask)
		return chip;

	/*
	 * The steppings of BCM2712 share a compatible, but only D0 stores any bit of
	 * the ID mask. The reset of the System monitor will undo this write.
	 */
	writel(RPI_AXI_CTRL_ID_MASK, base + RPI_AXI_WATCHER(0));
	return readl(base + RPI_AXI_WATCHER(0)) & RPI_AXI_CTRL_ID_MASK ? chip->with_id_mask : chip;
}

static int rpi_axi_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct resource *window;
	struct rpi_axi *axi;
	void __iomem *base;

	axi = devm_kzalloc(dev, sizeof(*axi), GFP_KERNEL);
	if (!axi)
		return -ENOMEM;

	base = devm_platform_get_and_ioremap_resource(pdev, 0, &window);
	if (IS_ERR(base))
		return PTR_ERR(base);
	if (resource_size(window) < RPI_AXI_WATCHER(RPI_AXI_WATCHERS))
		return dev_err_probe(dev, -EINVAL, "register window %pR is too short\n", window);

	axi->chip = identify(dev, base);
	if (!axi->chip)
		return dev_err_probe(dev, -ENODEV, "the root compatible names no known chip\n");

	axi->pmu = (struct uncore_pmu_desc) {
		.name = "rpi_axi_pmu",
		.parent = dev,
		.module = THIS_MODULE,
		.ops = &rpi_axi_ops,
		.formats = rpi_axi_formats,
		.identifier = axi->chip->name,
		.rotation_ms = ROTATION_MS,
		.owner_only = true,
	};

	return devm_uncore_pmu_init(&axi->pmu) ?:
	       rpi_axi_system_init(axi, base) ?:
	       rpi_axi_vpu_init(axi) ?:
	       devm_uncore_pmu_register(&axi->pmu) ?:
	       rpi_axi_vpu_find_firmware(axi);
}

static const struct of_device_id rpi_axi_of_match[] = {
	{ .compatible = "brcm,bcm2711-axiperf", .data = &rpi_axi_bcm2711 },
	{ .compatible = "brcm,bcm2712-axiperf", .data = &rpi_axi_bcm2712_c0 },
	{ .compatible = "brcm,bcm2835-axiperf" },
	{ }
};
MODULE_DEVICE_TABLE(of, rpi_axi_of_match);

static struct platform_driver rpi_axi_driver = {
	.driver = {
		.name = "rpi_axi_pmu",
		.of_match_table = rpi_axi_of_match,
		.suppress_bind_attrs = true,
	},
	.probe = rpi_axi_probe,
};
module_platform_driver(rpi_axi_driver);

MODULE_DESCRIPTION("Raspberry Pi AXI bus monitor PMU driver");
MODULE_LICENSE("GPL");
