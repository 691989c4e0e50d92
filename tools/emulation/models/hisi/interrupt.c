// SPDX-License-Identifier: GPL-2.0
/* A region's overflow interrupt, and the ways in which it can be broken. */
#include "qemu/osdep.h"
#include "unit.h"

/* Twice what Linux takes to give up on an interrupt, and a pace that leaves it time to run */
#define STORM_EDGES	200000
#define STORM_GAP_NS	10000

uint32_t hisi_unmasked(struct hisi_region *region)
{
	struct hisi_field mask = hisi_mask_field(region->unit->layout);

	return ~hisi_get(region, mask, 0) & mask.mask;
}

uint32_t hisi_status(struct hisi_region *region)
{
	return region->overflowed &
	       (region->unit->masked_status ? UINT32_MAX : hisi_unmasked(region));
}

static bool is_stuck(struct hisi_region *region)
{
	return region->irq_fault == HISI_IRQ_STUCK || region->irq_fault == HISI_IRQ_STUCK_STATUS;
}

static void pulse(struct hisi_region *region)
{
	region->irqs_raised++;
	qemu_irq_pulse(region->irq);
}

void hisi_update_irq(struct hisi_region *region)
{
	uint32_t pending = region->overflowed & hisi_unmasked(region);
	enum hisi_trigger trigger = region->unit->trigger;
	uint32_t before = region->signalled;

	if (region->irq_fault == HISI_IRQ_LOST)
		pending = 0;
	region->signalled = pending;

	if (trigger == HISI_LEVEL) {
		region->irqs_raised += pending && !before;
		qemu_set_irq(region->irq, pending || is_stuck(region));
	} else if (pending & ~before && (trigger == HISI_EDGE || !before)) {
		pulse(region);
	}
}

static void storm(void *opaque)
{
	struct hisi_region *region = opaque;

	if (!region->storm_left)
		return;
	region->storm_left--;
	pulse(region);
	timer_mod_ns(region->storm_timer, hisi_now() + STORM_GAP_NS);
}

void hisi_set_irq_fault(struct hisi_region *region, enum hisi_irq_fault fault)
{
	region->irq_fault = fault;
	if (fault == HISI_IRQ_STUCK_STATUS)
		region->overflowed = hisi_all_counters(region->unit->layout);
	if (fault == HISI_IRQ_SPURIOUS)
		pulse(region);
	region->storm_left = is_stuck(region) && region->unit->trigger != HISI_LEVEL ?
			     STORM_EDGES : 0;
	storm(region);
}

void hisi_init_interrupt(struct hisi_region *region)
{
	region->storm_timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, storm, region);
}
