// SPDX-License-Identifier: GPL-2.0
/* What a driver finds in the registers: at power-on, after a crash, or after firmware was there. */
#include "qemu/osdep.h"
#include "unit.h"

/* Matches none of the default attributes of traffic */
#define STALE_FILTER_VALUE	6

static void leave_dirty(struct hisi_region *region)
{
	const struct hisi_layout *layout = region->unit->layout;
	const struct hisi_filter *filter;

	hisi_set(region, layout->global_enable, 0, 1);
	hisi_set(region, layout->pm_off, 0, 1);
	hisi_set(region, hisi_mask_field(layout), 0, 0);
	hisi_set(region, layout->overflow_flags, 0, UINT32_MAX);
	region->overflowed = hisi_all_counters(layout);
	for (int n = 0; n < layout->counters; n++) {
		hisi_set(region, layout->counter_enable, n, 1);
		for (filter = layout->filters; filter->match; filter++) {
			for (int i = 0; i < HISI_MAX_ENABLES; i++)
				hisi_set(region, filter->enables[i], n, 1);
			hisi_set(region, filter->value, n,
				 filter->match == HISI_ON_URING ? 3 : STALE_FILTER_VALUE);
			hisi_set(region, filter->second, n, 1);
		}
	}
}

void hisi_reset(struct hisi_region *region, bool dirty)
{
	struct hisi_unit *unit = region->unit;
	const struct hisi_layout *layout = unit->layout;
	bool enabled = unit->enabled == ON_OFF_AUTO_AUTO ? layout->resets_enabled :
							   unit->enabled == ON_OFF_AUTO_ON;

	region->lost_pm_off |= hisi_get(region, layout->pm_off, 0);
	for (int i = 0; i < region->nr_registers; i++) {
		struct hisi_register *reg = &region->registers[i];

		reg->value = reg->whole ? 0 : unit->filler & ~reg->listed;
	}
	for (int n = 0; n < hisi_counter_registers(layout); n++) {
		uint32_t junk = rol32(unit->filler, n);

		hisi_set(region, layout->code, n, junk);
		hisi_set(region, layout->channel, n, unit->noc_channel);
		region->counters[n] = deposit64(junk, 32, 32, junk) & hisi_counter_max(layout);
		region->excess[n] = 0;
	}
	hisi_set(region, layout->global_enable, 0, enabled);
	hisi_set(region, hisi_mask_field(layout), 0, unit->masked ? UINT32_MAX : 0);

	region->was_disabled = !enabled;
	region->overflowed = 0;
	region->signalled = 0;
	region->irqs_raised = 0;
	region->in_flight = 0;
	region->flush_hangs = false;
	region->flushes = 0;
	hisi_set_irq_fault(region, HISI_IRQ_NORMAL);
	if (dirty)
		leave_dirty(region);
}

void hisi_scramble(struct hisi_region *region)
{
	for (int i = 0; i < region->nr_registers; i++)
		if (!region->registers[i].whole)
			region->registers[i].value ^= ~region->registers[i].listed;
}
