// SPDX-License-Identifier: GPL-2.0
/*
 * The System monitor, whose registers the CPU can reach.
 *
 * BCM2835 needs a barrier whenever the CPU turns from one peripheral to another,
 * so the relaxed accessors will not do here.
 */

#include <linux/io.h>

#include "rpi_axi.h"

struct rpi_axi_system {
	struct rpi_axi_monitor monitor;
	void __iomem *base;
};

static void __iomem *base_of(struct rpi_axi_monitor *monitor)
{
	return container_of(monitor, struct rpi_axi_system, monitor)->base;
}

static void system_write(struct rpi_axi_monitor *monitor, unsigned int offset, u32 value)
{
	writel(value, base_of(monitor) + offset);
}

static int system_access(struct rpi_axi_monitor *monitor, struct uncore_batch *batch)
{
	void __iomem *base = base_of(monitor);
	unsigned int counter;

	for_each_set_bit(counter, batch->read, UNCORE_MAX_COUNTERS)
		batch->readings[counter] = readl(base + rpi_axi_counter_offset(monitor, counter));

	/*
	 * A monitor that has lost its registers is off. A watcher's control word would
	 * be no proof, as a new event may have had it written since the loss.
	 */
	if (uncore_readings_need_check(batch) &&
	    !(readl(base + RPI_AXI_GEN_CTRL) & RPI_AXI_GEN_ENABLE))
		return -ESTALE;

	rpi_axi_program(monitor, batch);
	return 0;
}

int rpi_axi_system_init(struct rpi_axi *axi, void __iomem *base)
{
	struct rpi_axi_system *system;

	system = devm_kzalloc(axi->pmu.parent, sizeof(*system), GFP_KERNEL);
	if (!system)
		return -ENOMEM;

	system->base = base;
	system->monitor.access = system_access;
	system->monitor.write = system_write;
	system->monitor.has_debug = axi->chip->has_debug;

	/* Stop any watcher that earlier software has left running. */
	rpi_axi_program(&system->monitor, &(struct uncore_batch) { .reset = true });

	return rpi_axi_add_monitor(axi, RPI_AXI_SYSTEM, &system->monitor) ?:
	       rpi_axi_publish(axi, RPI_AXI_SYSTEM);
}
