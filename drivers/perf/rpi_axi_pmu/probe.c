// SPDX-License-Identifier: GPL-2.0
/* The platform driver, and the System monitor, whose registers the CPU can reach. */

#include <linux/io.h>
#include <linux/module.h>
#include <linux/of.h>
#include <linux/platform_device.h>
#include <linux/property.h>

#include "rpi_axi.h"

/*
 * This is slow enough for the mailbox, and short runs still rotate. It is also
 * no round number, as the turns would then keep in step with video frames.
 */
#define ROTATION_MS	27

struct system_monitor {
	struct rpi_axi_monitor monitor;
	void __iomem *base;
};

static void system_write(struct rpi_axi_monitor *monitor, unsigned int offset, u32 value)
{
	writel_relaxed(value, container_of(monitor, struct system_monitor, monitor)->base + offset);
}

/* The monitor loses all its registers at once, so one watcher tells for all. */
static bool system_kept_programming(struct system_monitor *system, const struct uncore_batch *batch)
{
	unsigned int watcher = __ffs(batch->was_running);

	return readl(system->base + RPI_AXI_WATCHER(watcher)) == system->monitor.control[watcher];
}

static int system_access(struct rpi_axi_monitor *monitor, struct uncore_batch *batch)
{
	struct system_monitor *system = container_of(monitor, struct system_monitor, monitor);
	unsigned int counter;

	/*
	 * BCM2835 can return reads from different peripherals out of order, and
	 * readl() has the barrier that prevents it.
	 */
	for_each_set_bit(counter, batch->read, UNCORE_MAX_COUNTERS)
		batch->readings[counter] =
			readl(system->base + rpi_axi_counter_offset(monitor, counter));
	if (uncore_readings_need_check(batch) && !system_kept_programming(system, batch))
		return -ESTALE;

	rpi_axi_program(monitor, batch);
	rpi_axi_note_programmed(monitor, batch);
	return 0;
}

static int rpi_axi_access(struct uncore_bank_desc *bank, struct uncore_batch *batch)
{
	struct rpi_axi_monitor *monitor = container_of(bank, struct rpi_axi_monitor, bank);

	return bank->can_sleep ? rpi_axi_vpu_access(monitor, batch) : system_access(monitor, batch);
}

static const struct uncore_pmu_ops rpi_axi_ops = {
	.decode = rpi_axi_decode,
	.access = rpi_axi_access,
};

/* The oldest compatible serves several chips; early Pi 4 trees used it too. */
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

	/* Not all bits of the mask store. The reset that follows cleans up. */
	writel(RPI_AXI_CTRL_ID_MASK, base + RPI_AXI_WATCHER(0));
	return readl(base + RPI_AXI_WATCHER(0)) & RPI_AXI_CTRL_ID_MASK ? chip->with_id_mask : chip;
}

static int rpi_axi_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct system_monitor *system;
	struct resource *window;
	struct rpi_axi *axi;
	int err;

	axi = devm_kzalloc(dev, sizeof(*axi), GFP_KERNEL);
	system = devm_kzalloc(dev, sizeof(*system), GFP_KERNEL);
	if (!axi || !system)
		return -ENOMEM;

	system->base = devm_platform_get_and_ioremap_resource(pdev, 0, &window);
	if (IS_ERR(system->base))
		return PTR_ERR(system->base);
	if (resource_size(window) < RPI_AXI_WATCHER(RPI_AXI_WATCHERS))
		return dev_err_probe(dev, -EINVAL, "register window %pR is too short\n", window);

	axi->chip = identify(dev, system->base);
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
	system->monitor.write = system_write;

	err = devm_uncore_pmu_init(&axi->pmu) ?:
	      rpi_axi_add_monitor(axi, RPI_AXI_SYSTEM, &system->monitor) ?:
	      rpi_axi_vpu_init(axi);
	if (err)
		return err;

	rpi_axi_reset(&system->monitor);
	return rpi_axi_publish(axi, RPI_AXI_SYSTEM) ?:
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
