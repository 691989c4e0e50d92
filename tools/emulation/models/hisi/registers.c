// SPDX-License-Identifier: GPL-2.0
/* A unit's registers, and the rules for a guest that accesses them. */
#include "qemu/osdep.h"
#include "unit.h"

#define GATED_CLOCK_VERSION	0x30
#define UNFLUSHED_EXCESS	3

static struct hisi_register *find_register(struct hisi_region *region, uint32_t offset)
{
	for (int i = 0; i < region->nr_registers; i++)
		if (region->registers[i].offset == offset)
			return &region->registers[i];
	return NULL;
}

static int find_counter(const struct hisi_layout *layout, uint32_t offset)
{
	const uint32_t *fixed = layout->fixed_offsets;

	for (int n = 0; n < hisi_counter_registers(layout); n++)
		if (offset == (fixed ? fixed[n] : layout->counter_offset + 8 * n))
			return n;
	return -1;
}

static struct hisi_field field_of_counter(struct hisi_field field, unsigned int n)
{
	field.offset += n * field.step / 32 * 4;
	field.mask <<= n * field.step % 32;
	return field;
}

uint32_t hisi_get(struct hisi_region *region, struct hisi_field field, unsigned int n)
{
	if (!field.mask)
		return 0;
	field = field_of_counter(field, n);
	return (find_register(region, field.offset)->value & field.mask) >> ctz32(field.mask);
}

void hisi_set(struct hisi_region *region, struct hisi_field field, unsigned int n, uint32_t value)
{
	struct hisi_register *reg;

	if (!field.mask)
		return;
	field = field_of_counter(field, n);
	reg = find_register(region, field.offset);
	reg->value = deposit32(reg->value, ctz32(field.mask), ctpop32(field.mask), value);
}

static void list_field(struct hisi_region *region, struct hisi_field field, bool selecting)
{
	for (int n = 0; field.mask && n < region->unit->layout->counters; n++) {
		struct hisi_field own = field_of_counter(field, n);
		struct hisi_register *reg = find_register(region, own.offset);

		if (!reg) {
			assert(region->nr_registers < HISI_MAX_REGISTERS);
			reg = &region->registers[region->nr_registers++];
			reg->offset = own.offset;
		}
		reg->listed |= own.mask;
		reg->selecting |= selecting ? own.mask : 0;
		reg->whole |= own.whole;
	}
}

void hisi_list_registers(struct hisi_region *region)
{
	const struct hisi_layout *layout = region->unit->layout;
	const struct hisi_field controls[] = {
		layout->global_enable, layout->counter_enable, layout->no_effect,
		layout->overflow_flags, layout->pm_off, layout->flush, hisi_mask_field(layout),
	};
	const struct hisi_filter *filter;

	for (int i = 0; i < ARRAY_SIZE(controls); i++)
		list_field(region, controls[i], false);
	list_field(region, layout->code, true);
	for (filter = layout->filters; filter->match; filter++) {
		for (int i = 0; i < HISI_MAX_ENABLES; i++)
			list_field(region, filter->enables[i], true);
		list_field(region, filter->value, true);
		list_field(region, filter->second, true);
	}
}

bool hisi_is_enabled(struct hisi_region *region)
{
	return hisi_get(region, region->unit->layout->global_enable, 0);
}

bool hisi_is_power_managed(struct hisi_region *region)
{
	struct hisi_field pm_off = region->unit->layout->pm_off;

	return pm_off.mask && !hisi_get(region, pm_off, 0);
}

static bool is_status(const struct hisi_layout *layout, uint32_t offset)
{
	return layout->int_status && offset == layout->int_status;
}

static bool is_clear(const struct hisi_layout *layout, uint32_t offset)
{
	return layout->int_clear && offset == layout->int_clear;
}

static void end_flush_if_due(struct hisi_region *region)
{
	struct hisi_field flush = region->unit->layout->flush;

	if (!hisi_get(region, flush, 0) || region->flush_hangs || hisi_now() < region->flush_end_ns)
		return;
	hisi_set(region, flush, 0, 0);
	memset(region->excess, 0, sizeof(region->excess));
}

static uint64_t counter_value(struct hisi_region *region, unsigned int n)
{
	struct hisi_unit *unit = region->unit;
	uint64_t max = hisi_counter_max(unit->layout);
	uint64_t value = (region->counters[n] + region->excess[n]) & max;

	if (unit->high_bits && unit->layout->high_bits_unknown)
		value |= (uint64_t)unit->filler << 32 & ~max;
	return value;
}

bool hisi_peek(struct hisi_region *region, uint32_t offset, uint64_t *value)
{
	const struct hisi_layout *layout = region->unit->layout;
	struct hisi_register *reg = find_register(region, offset);
	int n = find_counter(layout, offset);

	end_flush_if_due(region);
	if (n >= 0)
		*value = counter_value(region, n);
	else if (reg)
		*value = reg->value;
	else if (offset == layout->version_offset)
		*value = region->unit->version;
	else if (is_status(layout, offset))
		*value = hisi_status(region);
	else
		return false;
	return true;
}

static void store_control(struct hisi_region *region, struct hisi_register *reg, uint32_t value)
{
	const struct hisi_layout *layout = region->unit->layout;
	bool was_flushing = hisi_get(region, layout->flush, 0);

	reg->value = value;
	if (!was_flushing && hisi_get(region, layout->flush, 0)) {
		region->flush_end_ns = hisi_now() + region->unit->flush_ns;
		region->flushes++;
	}
	for (int n = 0; n < layout->counters; n++) {
		struct hisi_field channel = field_of_counter(layout->channel, n);

		if (channel.mask && channel.offset == reg->offset && !(value & channel.mask))
			region->counters[n] = 0;
		if (!hisi_is_enabled(region) && region->in_flight & BIT(n))
			region->excess[n] += UNFLUSHED_EXCESS;
	}
	if (!hisi_is_enabled(region)) {
		region->was_disabled = true;
		region->in_flight = 0;
	}
}

bool hisi_poke(struct hisi_region *region, uint32_t offset, uint64_t value)
{
	const struct hisi_layout *layout = region->unit->layout;
	struct hisi_register *reg = find_register(region, offset);
	int n = find_counter(layout, offset);

	if (n >= 0) {
		region->counters[n] = value & hisi_counter_max(layout);
		region->excess[n] = 0;
	} else if (reg) {
		store_control(region, reg, value);
	} else if (is_status(layout, offset)) {
		region->overflowed = value & hisi_all_counters(layout);
	} else {
		return false;
	}
	return true;
}

static void complain(struct hisi_region *region, uint32_t offset, const char *what)
{
	traffic_complain("%s, region %td, offset %#x: %s", region->unit->parent.id,
			 region - region->unit->regions, offset, what);
}

/* What reads and writes have in common. False if the access goes nowhere. */
static bool begin_access(struct hisi_region *region, uint32_t offset, unsigned int size,
			 enum traffic_access kind)
{
	struct hisi_unit *unit = region->unit;
	const struct hisi_layout *layout = unit->layout;
	bool is_wide = find_counter(layout, offset) >= 0 && layout->width > 32;

	if (unit->access_ns)
		traffic_pass_time(unit->access_ns);
	traffic_access(&region->sink, kind);

	if (unit->dead)
		complain(region, offset, "access to a dead unit, which hangs the machine");
	else if (offset + size > unit->size)
		complain(region, offset, "access beyond the window");
	else if (size != (is_wide ? 8 : 4))
		complain(region, offset, "access of the wrong size");
	else if (hisi_is_power_managed(region) && !region->lost_pm_off &&
		 offset != layout->version_offset && offset != layout->pm_off.offset)
		complain(region, offset, "access while power management is on");
	else
		return true;
	return false;
}

static uint64_t guest_read(void *opaque, hwaddr offset, unsigned int size)
{
	struct hisi_region *region = opaque;
	uint64_t value = region->unit->filler;

	if (begin_access(region, offset, size, TRAFFIC_READ) && !hisi_peek(region, offset, &value))
		complain(region, offset, "read where there is nothing to read");
	return value;
}

static void write_control(struct hisi_region *region, struct hisi_register *reg, uint32_t value)
{
	struct hisi_unit *unit = region->unit;
	const struct hisi_layout *layout = unit->layout;
	struct hisi_field flags = layout->overflow_flags;
	bool is_fresh = unit->first_use && layout->resets_enabled && !region->was_disabled;
	uint32_t changed = reg->value ^ value;

	if ((reg->whole ? value : changed) & ~reg->listed)
		complain(region, reg->offset, "write that changes an unlisted bit");
	if (changed & reg->selecting && hisi_is_enabled(region) && !is_fresh)
		complain(region, reg->offset, "change of code or filter with the global enable on");

	/* Software cannot set an overflow flag, or end a flush. */
	if (reg->offset == flags.offset)
		value &= reg->value | ~flags.mask;
	if (reg->offset == layout->flush.offset)
		value |= reg->value & layout->flush.mask;
	store_control(region, reg, value);

	if (!hisi_is_power_managed(region))
		region->lost_pm_off = false;
	else if (hisi_is_enabled(region) && !region->lost_pm_off)
		complain(region, reg->offset, "power management on with the global enable on");
}

static void write_clear(struct hisi_region *region, uint32_t offset, uint32_t value)
{
	if (value & ~hisi_all_counters(region->unit->layout))
		complain(region, offset, "write that sets an unlisted bit");
	if (region->irq_fault != HISI_IRQ_STUCK_STATUS)
		region->overflowed &= ~value;
}

static bool counters_have_clock(struct hisi_region *region)
{
	struct hisi_unit *unit = region->unit;

	return !unit->layout->gated_clock || unit->version != GATED_CLOCK_VERSION ||
	       hisi_is_enabled(region);
}

static void guest_write(void *opaque, hwaddr offset, uint64_t value, unsigned int size)
{
	struct hisi_region *region = opaque;
	const struct hisi_layout *layout = region->unit->layout;
	struct hisi_register *reg = find_register(region, offset);

	if (!begin_access(region, offset, size, TRAFFIC_WRITE))
		return;
	end_flush_if_due(region);
	hisi_before_change(region);
	if (reg)
		write_control(region, reg, value);
	else if (is_clear(layout, offset))
		write_clear(region, offset, value);
	else if (find_counter(layout, offset) < 0)
		complain(region, offset, "write where there is nothing to write");
	else if (counters_have_clock(region))
		hisi_poke(region, offset, value);
	hisi_after_change(region);
}

const MemoryRegionOps hisi_register_ops = {
	.read = guest_read,
	.write = guest_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
	.valid = { .min_access_size = 1, .max_access_size = 8 },
	.impl = { .min_access_size = 1, .max_access_size = 8 },
};
