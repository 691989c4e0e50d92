// SPDX-License-Identifier: GPL-2.0
/* How either monitor is programmed, whatever carries the writes. */

#include <linux/units.h>

#include "rpi_axi.h"

static const u8 counter_offsets[RPI_AXI_COUNTERS] = {
	[RPI_AXI_ATRANS] = 0x04, [RPI_AXI_ATWAIT] = 0x08, [RPI_AXI_AMAX] = 0x0c,
	[RPI_AXI_WTRANS] = 0x10, [RPI_AXI_WWAIT]  = 0x14, [RPI_AXI_WMAX] = 0x18,
	[RPI_AXI_RTRANS] = 0x1c, [RPI_AXI_RWAIT]  = 0x20, [RPI_AXI_RMAX] = 0x24,
	[RPI_AXI_RPEND]  = 0x28, [RPI_AXI_RATRANS] = 0x2c,
};

unsigned int rpi_axi_counter_offset(const struct rpi_axi_monitor *monitor, unsigned int counter)
{
	unsigned int nr_types = monitor->bank.nr_types;

	return RPI_AXI_WATCHER(counter / nr_types) + counter_offsets[counter % nr_types];
}

int rpi_axi_add_monitor(struct rpi_axi *axi, unsigned int index, struct rpi_axi_monitor *monitor)
{
	monitor->chip = axi->chip;
	monitor->bank.types = axi->chip->types;
	monitor->bank.nr_types = axi->chip->nr_types;
	monitor->bank.nr_slots = RPI_AXI_WATCHERS;
	/* The buses run at about 500 MHz, but no source gives the rate of each. */
	monitor->bank.top_rate = GIGA;
	axi->monitors[index] = monitor;
	return uncore_pmu_add_bank(&axi->pmu, &monitor->bank);
}

/* Undo whatever earlier software left behind, and park the watchers. */
void rpi_axi_reset(struct rpi_axi_monitor *monitor)
{
	/* BCM2712 resets only while enabled; older chips stay in reset until released. */
	monitor->write(monitor, RPI_AXI_GEN_CTRL, RPI_AXI_GEN_ENABLE | RPI_AXI_GEN_RESET);
	monitor->write(monitor, RPI_AXI_GEN_CTRL, RPI_AXI_GEN_ENABLE | RPI_AXI_GEN_WATCH);
	for (int i = 0; i < RPI_AXI_WATCHERS; i++) {
		monitor->write(monitor, RPI_AXI_WATCHER(i), RPI_AXI_CTRL_RESET);
		/* One of its bits would make rtrans count bursts instead of beats. */
		if (monitor->chip->has_debug)
			monitor->write(monitor, RPI_AXI_WATCHER(i) + RPI_AXI_DEBUG, 0);
	}
	monitor->write(monitor, RPI_AXI_GEN_CTRL, 0);
}

/* A watcher that is not running is parked in reset, so one write starts it from zero. */
void rpi_axi_program(struct rpi_axi_monitor *monitor, const struct uncore_batch *batch)
{
	if (batch->reset)
		rpi_axi_reset(monitor);

	if (batch->running && !batch->was_running)
		monitor->write(monitor, RPI_AXI_GEN_CTRL, RPI_AXI_GEN_ENABLE | RPI_AXI_GEN_WATCH);

	for (int i = 0; i < RPI_AXI_WATCHERS; i++) {
		if (batch->stop & BIT(i))
			monitor->write(monitor, RPI_AXI_WATCHER(i), RPI_AXI_CTRL_RESET);
		if (batch->start & BIT(i))
			monitor->write(monitor, RPI_AXI_WATCHER(i), batch->slots[i].code);
	}

	if (batch->stop && !batch->running)
		monitor->write(monitor, RPI_AXI_GEN_CTRL, 0);
}

/* The writes of rpi_axi_program() have reached the registers. */
void rpi_axi_note_programmed(struct rpi_axi_monitor *monitor, const struct uncore_batch *batch)
{
	unsigned int i;

	for_each_set_bit(i, &batch->start, RPI_AXI_WATCHERS)
		monitor->control[i] = batch->slots[i].code;
}
