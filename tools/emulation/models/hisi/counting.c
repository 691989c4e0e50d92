// SPDX-License-Identifier: GPL-2.0
/* Which traffic a counter selects, and what that does to it. */
#include "qemu/osdep.h"
#include "unit.h"

#define URING_FIRST_CODE	0x47
#define URING_LAST_CODE		0x59
#define URING_EXT		3
#define URING_EXT_ALIAS		1

#define LATENCY_FIRST_CODE	0x80
#define LATENCY_LAST_CODE	0x87

struct counter {
	struct hisi_region *region;
	unsigned int n;
};

static bool filter_is_on(struct hisi_region *region, const struct hisi_filter *filter)
{
	for (int i = 0; i < HISI_MAX_ENABLES; i++)
		if (filter->enables[i].mask && !hisi_get(region, filter->enables[i], 0))
			return false;
	if (filter->enables[0].mask || filter->value.step)
		return true;
	/* Without an enable bit, one setting means "off". */
	if (filter->match == HISI_EQUAL_MASKED)
		return hisi_get(region, filter->second, 0) != UINT32_MAX;
	return hisi_get(region, filter->value, 0);
}

unsigned int hisi_shared_filters_on(struct hisi_region *region)
{
	unsigned int count = 0;
	const struct hisi_filter *filter;

	for (filter = region->unit->layout->filters; filter->match; filter++)
		count += !filter->value.step && filter_is_on(region, filter);
	return count;
}

static bool matches(struct hisi_region *region, const struct hisi_filter *filter, unsigned int n,
		    const uint32_t *attrs)
{
	uint32_t value = hisi_get(region, filter->value, n);
	uint32_t second = hisi_get(region, filter->second, n);
	uint32_t attr = attrs[filter->attr];
	uint32_t code = attrs[HISI_EVENT];

	switch (filter->match) {
	case HISI_IS_SET:
		return attr;
	case HISI_EQUAL:
		return attr == value;
	case HISI_EQUAL_UNLESS_0:
		return !value || attr == value;
	case HISI_IN_BITMAP:
		return value & BIT(attr);
	case HISI_EQUAL_MASKED:
		return !((attr ^ value) & ~second);
	case HISI_IN_RANGE:
		return value <= attr && attr <= second;
	case HISI_ON_URING:
		return code < URING_FIRST_CODE || code > URING_LAST_CODE ||
		       attr == (value == URING_EXT_ALIAS ? URING_EXT : value);
	default:
		g_assert_not_reached();
	}
}

static bool marks(struct hisi_region *region, const uint32_t *attrs)
{
	bool marking = false;
	const struct hisi_filter *filter;

	for (filter = region->unit->layout->filters; filter->match; filter++) {
		if (!filter->marks || !filter_is_on(region, filter))
			continue;
		if (!matches(region, filter, 0, attrs))
			return false;
		marking = true;
	}
	return marking;
}

static bool counter_selects(void *opaque, const void *description)
{
	struct hisi_traffic traffic = *(const struct hisi_traffic *)description;
	struct hisi_region *region = ((struct counter *)opaque)->region;
	const struct hisi_layout *layout = region->unit->layout;
	unsigned int n = ((struct counter *)opaque)->n;
	uint32_t code = layout->fixed_offsets ? n : hisi_get(region, layout->code, n);
	const struct hisi_filter *filter;

	if (code != traffic.attrs[HISI_EVENT] || !hisi_is_enabled(region) ||
	    hisi_is_power_managed(region))
		return false;
	if (n < layout->counters && !hisi_get(region, layout->counter_enable, n))
		return false;
	if (layout->channel.mask && !hisi_get(region, layout->channel, n))
		return false;
	if (code == layout->cycles_code && !region->unit->filter_cycles)
		return true;

	if (traffic.from && marks(traffic.from, traffic.attrs))
		traffic.attrs[HISI_TAG] = 1;
	for (filter = layout->filters; filter->match; filter++)
		if (filter_is_on(region, filter) && !matches(region, filter, n, traffic.attrs))
			return false;
	return true;
}

static void deliver(struct traffic_sink *sink, const void *description, uint64_t amount)
{
	struct hisi_region *region = container_of(sink, struct hisi_region, sink);
	uint32_t code = ((const struct hisi_traffic *)description)->attrs[HISI_EVENT];
	const struct hisi_layout *layout = region->unit->layout;
	uint64_t max = hisi_counter_max(layout);
	uint32_t wrapped = 0;
	bool overflows;

	for (int n = 0; n < hisi_counter_registers(layout); n++) {
		if (!counter_selects(&(struct counter) { region, n }, description))
			continue;
		overflows = amount > max - region->counters[n];
		if (overflows)
			wrapped |= BIT(n) & hisi_all_counters(layout);
		if (overflows && region->unit->saturate)
			region->counters[n] = max;
		else
			region->counters[n] = (region->counters[n] + amount) & max;
		if (layout->flush.mask && code >= LATENCY_FIRST_CODE && code <= LATENCY_LAST_CODE)
			region->in_flight |= BIT(n);
	}
	if (!wrapped)
		return;
	hisi_set(region, layout->overflow_flags, 0,
		 hisi_get(region, layout->overflow_flags, 0) | wrapped);
	region->overflowed |= wrapped;
	hisi_update_irq(region);
}

/* Traffic is delivered on demand, so only a wrap that interrupts needs a timer. */
static void await_overflow(struct traffic_sink *sink)
{
	struct hisi_region *region = container_of(sink, struct hisi_region, sink);
	uint32_t awaited = hisi_unmasked(region) & ~region->overflowed;
	const struct hisi_layout *layout = region->unit->layout;

	timer_del(region->overflow_timer);
	for (int n = 0; sink->streams && n < layout->counters; n++) {
		uint64_t room = hisi_counter_max(layout) - region->counters[n];
		int64_t time_ns;

		if (!(awaited & BIT(n)) || room == UINT64_MAX)
			continue;
		time_ns = traffic_eta(sink, room + 1, counter_selects,
				      &(struct counter) { region, n });
		if (time_ns >= 0)
			timer_mod_anticipate_ns(region->overflow_timer, time_ns);
	}
}

void hisi_before_change(struct hisi_region *region)
{
	traffic_catch_up(&region->sink);
	for (GSList *link = region->downstream; link; link = link->next)
		traffic_catch_up(&((struct hisi_region *)link->data)->sink);
}

void hisi_after_change(struct hisi_region *region)
{
	hisi_update_irq(region);
	await_overflow(&region->sink);
	for (GSList *link = region->downstream; link; link = link->next)
		await_overflow(&((struct hisi_region *)link->data)->sink);
}

static void overflow_due(void *opaque)
{
	struct hisi_region *region = opaque;

	traffic_catch_up(&region->sink);
	await_overflow(&region->sink);
}

void hisi_init_counting(struct hisi_region *region)
{
	region->sink.deliver = deliver;
	region->sink.changed = await_overflow;
	region->overflow_timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, overflow_due, region);
}
