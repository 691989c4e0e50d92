// SPDX-License-Identifier: GPL-2.0
/*
 * Carry out the core's batches on any unit.
 *
 * Counters are not preset: an event starts from the value that it finds, and the
 * core's readings catch the wraps. So no count is lost at an overflow.
 */

#include <linux/io.h>
#include <linux/iopoll.h>
#include <linux/minmax.h>

#include "hisi.h"

#define FLUSH_POLL_US		1
#define FLUSH_TIMEOUT_US	500

/*
 * A reset leaves an unknown value in a counter, which can look like a rise. So a
 * rise is believed without a check only if it is at most twice the largest one
 * before it. That limit stays between the counter's range divided by each of these,
 * so an arbitrary value passes at most once in 32 times.
 */
#define LEAST_TRUSTED_SHARE	65536
#define MOST_TRUSTED_SHARE	32

#define for_each_counter(n, mask)	for_each_set_bit(n, mask, HISI_MAX_COUNTERS)

static unsigned long all_counters(const struct hisi_region *region)
{
	return GENMASK(region->unit->nr_counters - 1, 0);
}

static u64 max_count(const struct hisi_region *region)
{
	return GENMASK_ULL(region->unit->width - 1, 0);
}

static struct hisi_edit bit_edit(const struct hisi_bit *bit, bool on)
{
	return (struct hisi_edit) { bit->offset, bit->mask, on ? bit->mask : 0 };
}

static struct hisi_edit field_edit(const struct hisi_array *array, unsigned int counter, u32 value)
{
	unsigned int position = counter * array->stride;
	u32 mask = array->mask << (position % 32);

	return (struct hisi_edit) {
		.offset = array->offset + position / 32 * sizeof(u32),
		.mask = mask,
		.value = value << __ffs(mask),
	};
}

/*
 * Real machines have shown that enables and event codes read back, but only where
 * they share their register with other fields.
 */
static struct hisi_edit watched(struct hisi_edit edit)
{
	edit.watched = edit.mask == U32_MAX ? 0 : edit.mask;
	return edit;
}

static void set_global_enable(struct hisi_region *region, bool on)
{
	hisi_modify(&region->regs, watched(bit_edit(&region->unit->layout->global_enable, on)));
}

static void mask_interrupts(struct hisi_region *region, bool masked)
{
	struct hisi_bit bits = { region->unit->layout->int_mask, all_counters(region) };

	if (bits.offset)
		hisi_modify(&region->regs, bit_edit(&bits, masked));
}

/* A flag that stays up might keep the next overflow from raising an edge, so clear them all. */
static void clear_overflow_flags(struct hisi_region *region)
{
	const struct hisi_layout *layout = region->unit->layout;

	if (layout->int_mask)
		writel_relaxed(all_counters(region), region->regs.base + layout->int_clear);
}

static u32 filter_value(const struct hisi_filter_reg *reg, u64 setting)
{
	u32 value = 0;

	for (const struct hisi_filter_field *field = reg->fields; field->bits; field++) {
		u64 source = setting & field->from;

		if (source)
			value |= source >> __ffs64(field->from) << __ffs(field->bits);
		else if (setting & field->when)
			value |= field->bits;
	}
	return value ^ reg->inverted;
}

static void stage_shared_filters(struct hisi_region *region, const struct uncore_batch *batch)
{
	for (const struct hisi_filter_reg *reg = region->unit->filters; reg && reg->offset; reg++) {
		struct hisi_edit edit = {
			.offset = reg->offset,
			.mask = reg->whole ? U32_MAX : 0,
			.value = filter_value(reg, batch->shared),
		};

		for (const struct hisi_filter_field *field = reg->fields; field->bits; field++)
			edit.mask |= field->bits;
		if (batch->reset || edit.value != filter_value(reg, batch->was_shared))
			hisi_stage(&region->regs, edit);
	}
}

/* Stage codes and filters. Real machines have only seen these change during a pause. */
static void stage_selection(struct hisi_region *region, const struct uncore_batch *batch)
{
	unsigned long unwanted = region->filtered & (batch->start | ~batch->running);
	const struct hisi_unit *unit = region->unit;
	unsigned int n;

	if (batch->reset || batch->shared != batch->was_shared)
		stage_shared_filters(region, batch);

	for_each_counter(n, &unwanted)
		hisi_stage(&region->regs, field_edit(&unit->counter_filter, n, 0));
	region->filtered &= ~unwanted;

	for_each_counter(n, &batch->start) {
		const struct uncore_slot *slot = &batch->slots[n];

		if (unit->layout->codes.mask)
			hisi_stage(&region->regs,
				   watched(field_edit(&unit->layout->codes, n, slot->code)));
		if (slot->filter) {
			hisi_stage(&region->regs,
				   field_edit(&unit->counter_filter, n, slot->filter));
			region->filtered |= BIT(n);
		}
	}
}

static void stage_enables(struct hisi_region *region, const struct uncore_batch *batch)
{
	unsigned long changed = batch->reset ? all_counters(region) :
					       batch->was_running ^ batch->running;
	unsigned int n;

	for_each_counter(n, &changed)
		hisi_stage(&region->regs, watched(field_edit(&region->unit->layout->enables, n,
							     test_bit(n, &batch->running))));
}

/* The counters that will count latencies after @batch */
static unsigned long find_latencies(const struct hisi_region *region,
				    const struct uncore_batch *batch)
{
	unsigned long latencies = 0;
	unsigned int n;

	if (!region->unit->layout->flush.mask)
		return 0;

	for_each_counter(n, &batch->running)
		if (batch->slots[n].code >= region->unit->first_latency)
			latencies |= BIT(n);
	return latencies;
}

/* Latencies read too high until the requests in flight at a pause have been waited for. */
static int flush_requests(struct hisi_region *region)
{
	const struct hisi_bit *bit = &region->unit->layout->flush;
	void __iomem *reg = region->regs.base + bit->offset;
	u32 value = readl_relaxed(reg);

	/* Interrupts are off, so do not wait again for a flush that has never ended. */
	if (region->unflushed && (value & bit->mask))
		return -ETIMEDOUT;

	writel_relaxed(value | bit->mask, reg);
	return readl_relaxed_poll_timeout_atomic(reg, value, !(value & bit->mask), FLUSH_POLL_US,
						 FLUSH_TIMEOUT_US);
}

/* A flush that has timed out may end at any time. Doubt its counters until a reading after that. */
static void doubt_unflushed(struct hisi_region *region, struct uncore_batch *batch)
{
	const struct hisi_bit *bit = &region->unit->layout->flush;

	if (!region->unflushed)
		return;

	*batch->doubtful |= region->unflushed;
	if (!(readl_relaxed(region->regs.base + bit->offset) & bit->mask))
		region->unflushed &= batch->running & ~batch->start & ~*batch->read;
}

static u64 read_counter(struct hisi_region *region, unsigned int n)
{
	const struct hisi_layout *layout = region->unit->layout;

	if (layout->counters32)
		return readl_relaxed(region->regs.base + layout->counters32[n]);
	return readq_relaxed(region->regs.base + layout->counters + n * sizeof(u64)) &
	       max_count(region);
}

static void zero_counter(struct hisi_region *region, unsigned int n)
{
	const struct hisi_layout *layout = region->unit->layout;

	if (layout->counters32)
		writel_relaxed(0, region->regs.base + layout->counters32[n]);
	else
		writeq_relaxed(0, region->regs.base + layout->counters + n * sizeof(u64));
}

/*
 * Where a counter changes hands, one reading ends the old count and starts the
 * new. Returns true if a counter has risen too far to be believed unchecked.
 */
static bool take_readings(struct hisi_region *region, struct uncore_batch *batch)
{
	unsigned long wanted = *batch->read | batch->start;
	u64 range = max_count(region);
	bool has_jumped = false;
	unsigned int n;

	doubt_unflushed(region, batch);
	for_each_counter(n, &wanted) {
		struct hisi_counter *counter = &region->counters[n];
		u64 value = read_counter(region, n);
		u64 rise = (value - counter->last) & range;

		if (test_bit(n, batch->read) && rise > counter->trusted_rise)
			has_jumped = true;
		batch->readings[n] = value;
		counter->last = value;

		if (test_bit(n, &batch->start)) {
			batch->initial[n] = value;
			counter->trusted_rise = range / LEAST_TRUSTED_SHARE;
		} else {
			rise = min(rise, range / MOST_TRUSTED_SHARE / 2);
			counter->trusted_rise = max(counter->trusted_rise, 2 * rise);
		}
	}
	return has_jumped;
}

/*
 * Counters are said to wrap, but the driver that has run on real machines keeps
 * presetting them, and would work just as well if they stuck at all ones. So take
 * a counter with that value to have missed some counts, and set it going again.
 *
 * This must come after any pause, during which the UC of Hip09 drops writes to a
 * counter (erratum 162700402).
 */
static void restart_saturated(struct hisi_region *region, struct uncore_batch *batch)
{
	unsigned long fresh = *batch->read | batch->start;
	unsigned int n;

	for_each_counter(n, &fresh) {
		if (region->counters[n].last != max_count(region))
			continue;

		__set_bit(n, batch->doubtful);
		if (!test_bit(n, &batch->running))
			continue;
		zero_counter(region, n);
		region->counters[n].last = 0;
		batch->initial[n] = 0;
		__set_bit(n, batch->restarted);
	}
}

/* A pause costs the other events some counts, and a stop can do without: its reading ends it. */
static bool needs_pause(const struct hisi_region *region, const struct uncore_batch *batch)
{
	if (!batch->reprogram)
		return false;
	return batch->reset || batch->start || !batch->running ||
	       batch->shared != batch->was_shared || (batch->stop & region->latencies);
}

static void pause_unit(struct hisi_region *region, const struct uncore_batch *batch)
{
	const struct hisi_unit *unit = region->unit;
	unsigned long latencies = find_latencies(region, batch);
	unsigned long to_flush = region->latencies | latencies;

	/* An idle unit may have been reset unnoticed, so each first start sets this again. */
	if (!batch->was_running)
		hisi_modify(&region->regs, bit_edit(&unit->layout->stay_awake, true));
	set_global_enable(region, false);

	/* Firmware or an earlier kernel may have left anything behind. */
	if (batch->reset) {
		region->is_used = true;
		region->filtered = unit->counter_filter.mask ? all_counters(region) : 0;
		to_flush = unit->layout->flush.mask ? all_counters(region) : 0;
		clear_overflow_flags(region);
	}

	/* A stopped counter cannot overflow, so the masks need not follow the counters. */
	if (batch->reset || (region->bank.irq && !batch->was_running))
		mask_interrupts(region, !region->bank.irq);

	if (to_flush && flush_requests(region))
		region->unflushed |= to_flush;
	region->latencies = latencies;
}

/* The driver's &uncore_pmu_ops.access */
int hisi_access(struct uncore_bank_desc *bank, struct uncore_batch *batch)
{
	struct hisi_region *region = container_of(bank, struct hisi_region, bank);
	struct hisi_registers *regs = &region->regs;
	bool pauses = needs_pause(region, batch);
	bool has_jumped;

	hisi_begin_access(regs, batch->reset);
	if (batch->interrupt)
		clear_overflow_flags(region);

	if (pauses) {
		batch->paused = true;
		pause_unit(region, batch);
		stage_selection(region, batch);
	}
	stage_enables(region, batch);
	hisi_apply_staged(regs);

	has_jumped = take_readings(region, batch);
	if (has_jumped || uncore_readings_need_check(batch)) {
		const struct hisi_array *enables = &region->unit->layout->enables;

		hisi_check_programming(regs, field_edit(enables, __ffs(*batch->read), 0).offset);
	}

	if (pauses && batch->running)
		set_global_enable(region, true);
	if (regs->is_lost)
		return -ESTALE;

	restart_saturated(region, batch);
	return 0;
}

/* Undo what outlasts the events. The core has stopped the counters by now. */
void hisi_release_region(void *data)
{
	struct hisi_region *region = data;

	if (!region->is_used)
		return;

	hisi_begin_access(&region->regs, true);
	if (region->bank.irq)
		mask_interrupts(region, true);
	hisi_modify(&region->regs, bit_edit(&region->unit->layout->stay_awake, false));
}
