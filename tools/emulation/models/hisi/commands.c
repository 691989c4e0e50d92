// SPDX-License-Identifier: GPL-2.0
/* The traffic commands of the HiSilicon units. */
#include "qemu/osdep.h"
#include "unit.h"

#define REQUIRED	UINT64_MAX

static const struct {
	const char *key;
	uint64_t fallback;
	uint32_t max;
} attributes[HISI_ATTRS] = {
	[HISI_EVENT]	= { "event", REQUIRED, 0xff },
	[HISI_CORE]	= { "core", 0, 15 },
	[HISI_REQ]	= { "req", 4, 7 },
	[HISI_DATASRC]	= { "datasrc", 0x0e, 0x1f },
	[HISI_SKT]	= { "skt", 1, 1 },
	[HISI_SRCID]	= { "srcid", 0, 0x3fff },
	[HISI_TGTID]	= { "tgtid", 0, 0x7ff },
	[HISI_CH]	= { "ch", 7, 7 },
	[HISI_URING]	= { "uring", 2, 3 },
	[HISI_INTID]	= { "intid", 0, UINT32_MAX },
	[HISI_TAG]	= { "tag", 0, 1 },
};

static uint64_t take_number(struct traffic_command *cmd, const char *key, uint64_t fallback,
			    uint64_t max)
{
	uint64_t value = traffic_number(cmd, key, fallback, max);

	if (value == REQUIRED)
		traffic_fail(cmd, "needs %s=N", key);
	return value;
}

static struct hisi_unit *find_unit(struct traffic_command *cmd, const char *name)
{
	for (GList *link = hisi_units; link; link = link->next)
		if (!strcmp(DEVICE(link->data)->id, name))
			return link->data;
	traffic_fail(cmd, "%s: this board has no such unit", name);
	return NULL;
}

/* NULL if the command names no unit, or has failed */
static struct hisi_region *take_optional_region(struct traffic_command *cmd)
{
	const char *name = traffic_word(cmd, "unit", NULL);
	struct hisi_unit *unit = name ? find_unit(cmd, name) : NULL;

	return unit ? &unit->regions[traffic_number(cmd, "region", 0, unit->nr_regions - 1)] : NULL;
}

static struct hisi_region *take_region(struct traffic_command *cmd)
{
	struct hisi_region *region = take_optional_region(cmd);

	if (!region)
		traffic_fail(cmd, "needs unit=NAME");
	return region;
}

/* The caller frees the list. */
static GSList *take_region_or_all(struct traffic_command *cmd)
{
	struct hisi_region *region = take_optional_region(cmd);
	GSList *regions = NULL;

	if (region)
		return g_slist_prepend(NULL, region);
	for (GList *link = hisi_units; link; link = link->next) {
		struct hisi_unit *unit = link->data;

		for (int i = 0; i < unit->nr_regions; i++)
			regions = g_slist_prepend(regions, &unit->regions[i]);
	}
	return regions;
}

static void verb_traffic(void *opaque, struct traffic_command *cmd)
{
	struct hisi_region *region = take_region(cmd);
	const char *from = traffic_word(cmd, "from", NULL);
	struct hisi_unit *marker = from ? find_unit(cmd, from) : NULL;
	struct hisi_traffic traffic = { .from = marker ? marker->regions : NULL };

	for (int i = 0; i < HISI_ATTRS; i++)
		traffic.attrs[i] = take_number(cmd, attributes[i].key, attributes[i].fallback,
					       attributes[i].max);
	if (!region)
		return;
	if (marker && !g_slist_find(traffic.from->downstream, region))
		traffic.from->downstream = g_slist_prepend(traffic.from->downstream, region);
	traffic_inject(&region->sink, cmd, &traffic, sizeof(traffic));
}

static void verb_peek(void *opaque, struct traffic_command *cmd)
{
	struct hisi_region *region = take_region(cmd);
	uint32_t offset = take_number(cmd, "offset", REQUIRED, UINT32_MAX);
	uint64_t value;

	if (!traffic_accepted(cmd))
		return;
	traffic_catch_up(&region->sink);
	if (hisi_peek(region, offset, &value))
		traffic_reply(cmd, "0x%" PRIx64, value);
	else
		traffic_fail(cmd, "offset=%#x: nothing to read there", offset);
}

static void verb_poke(void *opaque, struct traffic_command *cmd)
{
	struct hisi_region *region = take_region(cmd);
	uint32_t offset = take_number(cmd, "offset", REQUIRED, UINT32_MAX);
	uint64_t value = traffic_number(cmd, "value", 0, UINT64_MAX);
	uint64_t mask = traffic_number(cmd, "mask", UINT64_MAX, UINT64_MAX);
	uint64_t old;

	if (!traffic_accepted(cmd))
		return;
	hisi_before_change(region);
	if (!hisi_peek(region, offset, &old) ||
	    !hisi_poke(region, offset, (old & ~mask) | (value & mask)))
		traffic_fail(cmd, "offset=%#x: nothing to change there", offset);
	hisi_after_change(region);
}

static void verb_scramble(void *opaque, struct traffic_command *cmd)
{
	g_autoptr(GSList) regions = take_region_or_all(cmd);

	if (!traffic_accepted(cmd))
		return;
	for (GSList *link = regions; link; link = link->next)
		hisi_scramble(link->data);
}

static void verb_reset(void *opaque, struct traffic_command *cmd)
{
	g_autoptr(GSList) regions = take_region_or_all(cmd);
	bool dirty = traffic_number(cmd, "dirty", 0, 1);

	if (!traffic_accepted(cmd))
		return;
	for (GSList *link = regions; link; link = link->next) {
		hisi_before_change(link->data);
		hisi_reset(link->data, dirty);
		hisi_after_change(link->data);
	}
}

static void verb_state(void *opaque, struct traffic_command *cmd)
{
	struct hisi_region *region = take_region(cmd);
	uint32_t counters = 0;

	if (!traffic_accepted(cmd))
		return;
	traffic_catch_up(&region->sink);
	for (int n = 0; n < region->unit->layout->counters; n++)
		counters |= hisi_get(region, region->unit->layout->counter_enable, n) << n;
	traffic_reply(cmd, "enabled=%d counters=0x%x unmasked=0x%x status=0x%x",
		      hisi_is_enabled(region), counters, hisi_unmasked(region),
		      hisi_status(region));
	traffic_reply(cmd, " filters=%u irqs=%u flushes=%u pm=%d", hisi_shared_filters_on(region),
		      region->irqs_raised, region->flushes, hisi_is_power_managed(region));
}

static void verb_fault(void *opaque, struct traffic_command *cmd)
{
	static const char *const irq_faults[] = {
		[HISI_IRQ_NORMAL] = "normal",
		[HISI_IRQ_LOST] = "lost",
		[HISI_IRQ_SPURIOUS] = "spurious",
		[HISI_IRQ_STUCK] = "stuck",
		[HISI_IRQ_STUCK_STATUS] = "stuck-status",
		NULL
	};
	static const char *const flush_faults[] = { "normal", "never", NULL };
	struct hisi_region *region = take_region(cmd);
	int irq_fault = traffic_choice(cmd, "irq", -1, irq_faults);
	int flush_hangs = traffic_choice(cmd, "flush", -1, flush_faults);

	if (!traffic_accepted(cmd))
		return;
	hisi_before_change(region);
	if (irq_fault >= 0)
		hisi_set_irq_fault(region, irq_fault);
	if (flush_hangs >= 0)
		region->flush_hangs = flush_hangs;
	hisi_after_change(region);
}

static void verb_unit(void *opaque, struct traffic_command *cmd)
{
	struct hisi_unit *unit = g_list_nth_data(hisi_units,
						 take_number(cmd, "index", REQUIRED, INT_MAX));

	if (traffic_accepted(cmd) && unit)
		traffic_reply(cmd, "%s %s %s %u", unit->parent.id, unit->model, unit->hid,
			      unit->nr_regions);
}

void hisi_register_commands(void)
{
	traffic_register("hisi", verb_traffic, NULL);
	traffic_register("hisi-peek", verb_peek, NULL);
	traffic_register("hisi-poke", verb_poke, NULL);
	traffic_register("hisi-scramble", verb_scramble, NULL);
	traffic_register("hisi-reset", verb_reset, NULL);
	traffic_register("hisi-state", verb_state, NULL);
	traffic_register("hisi-fault", verb_fault, NULL);
	traffic_register("hisi-unit", verb_unit, NULL);
}
