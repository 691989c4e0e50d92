// SPDX-License-Identifier: GPL-2.0
/* What the two monitors share: their counters, and the writes that program them. */

#include <linux/units.h>

#include "rpi_axi.h"

static const u8 counter_offsets[RPI_AXI_COUNTERS] = {
	[RPI_AXI_ATRANS] = 0x04, [RPI_AXI_ATWAIT] = 0x08, [RPI_AXI_AMAX] = 0x0c,
	[RPI_AXI_WTRANS] = 0x10, [RPI_AXI_WWAIT]  = 0x14, [RPI_AXI_WMAX] = 0x18,
	[RPI_AXI_RTRANS] = 0x1c, [RPI_AXI_RWAIT]  = 0x20, [RPI_AXI_RMAX] = 0x24,
	[RPI_AXI_RPEND]  = 0x28, [RPI_AXI_RATRANS] = 0x2c,
};

/* The register of the counter that has the number @counter in a batch */
unsigned int rpi_axi_counter_offset(const struct rpi_axi_monitor *monitor, unsigned int counter)
{
	unsigned int nr_types = monitor->bank.nr_types;

	return RPI_AXI_WATCHER(counter / nr_types) + counter_offsets[counter % nr_types];
}

/* Make the writes that @batch calls for. The caller has taken its readings already. */
void rpi_axi_program(struct rpi_axi_monitor *monitor, const struct uncore_batch *batch)
{
	unsigned long to_reset = batch->reset ? RPI_AXI_ALL_WATCHERS : batch->stop | batch->start;
	unsigned int i;

	/* BCM2712 resets only while it is enabled, and older chips stay in reset until released. */
	if (batch->reset)
		monitor->write(monitor, RPI_AXI_GEN_CTRL, RPI_AXI_GEN_ENABLE | RPI_AXI_GEN_RESET);
	if (batch->reset || (batch->running && !batch->was_running))
		monitor->write(monitor, RPI_AXI_GEN_CTRL, RPI_AXI_GEN_ENABLE | RPI_AXI_GEN_WATCH);

	/*
	 * A watcher that stops is left in reset. One that starts is reset again all
	 * the same, since nobody knows whether a reset lasts while the monitor is off.
	 */
	for_each_set_bit(i, &to_reset, RPI_AXI_WATCHERS) {
		monitor->write(monitor, RPI_AXI_WATCHER(i), RPI_AXI_CTRL_RESET);
		if (batch->reset && monitor->has_debug)
			monitor->write(monitor, RPI_AXI_WATCHER(i) + RPI_AXI_DEBUG, 0);
		if (batch->start & BIT(i))
			monitor->write(monitor, RPI_AXI_WATCHER(i), batch->slots[i].code);
	}

	if (to_reset && !batch->running)
		monitor->write(monitor, RPI_AXI_GEN_CTRL, 0);
}

/* Give @monitor to the core, as the bank that users select with monitor=@index. */
int rpi_axi_add_monitor(struct rpi_axi *axi, unsigned int index, struct rpi_axi_monitor *monitor)
{
	monitor->bank.types = axi->chip->types;
	monitor->bank.nr_types = axi->chip->nr_types;
	monitor->bank.nr_slots = RPI_AXI_WATCHERS;
	/* The buses run at about 500 MHz, but no source gives the rate of each. */
	monitor->bank.top_rate = GIGA;
	axi->monitors[index] = monitor;
	return uncore_pmu_add_bank(&axi->pmu, &monitor->bank);
}
