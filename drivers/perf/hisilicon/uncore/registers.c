// SPDX-License-Identifier: GPL-2.0
/*
 * Carry out the core's batches on the registers of any unit.
 *
 * Counters are never written: an event starts from the value that it finds. So
 * no count is lost at an overflow, and erratum 162700402 (the UC of Hip09 drops
 * writes to a counter while it is paused) cannot strike.
 *
 * Accesses to one device stay in order and no DMA is involved, so all are relaxed.
 */

#include <linux/io.h>
#include <linux/iopoll.h>

#include "hisi.h"

#define FLUSH_POLL_US		1
#define FLUSH_TIMEOUT_US	500

/* Other bits may control the live cache or link, and firmware may change them at any time. */
static void modify(struct hisi_region *region, u32 offset, u32 mask, u32 value)
{
	void __iomem *reg = region->base + offset;

	if (mask != U32_MAX) {
		u32 old = readl_relaxed(reg);

		value |= old & ~mask;
		if (value == old)
			return;
	}
	writel_relaxed(value, reg);
}

static void switch_bit(struct hisi_region *region, const struct hisi_bit *bit, bool on)
{
	if (bit->mask)
		modify(region, bit->offset, bit->mask, on ? bit->mask : 0);
}

static void apply(struct hisi_region *region)
{
	for (struct hisi_edit *edit = region->edits; region->nr_edits; region->nr_edits--, edit++)
		modify(region, edit->offset, edit->mask, edit->value);
}

static void stage(struct hisi_region *region, u32 offset, u32 mask, u32 value)
{
	for (int i = 0; i < region->nr_edits; i++) {
		if (region->edits[i].offset == offset) {
			region->edits[i].mask |= mask;
			region->edits[i].value |= value;
			return;
		}
	}
	if (region->nr_edits == ARRAY_SIZE(region->edits))
		apply(region);
	region->edits[region->nr_edits++] = (struct hisi_edit) { offset, mask, value };
}

static void stage_field(struct hisi_region *region, const struct hisi_array *array,
			unsigned int counter, u32 value)
{
	unsigned int position = counter * array->stride;
	unsigned int shift = position % 32;

	if (array->mask)
		stage(region, array->offset + position / 32 * sizeof(u32), array->mask << shift,
		      value << __ffs(array->mask) << shift);
}

static u32 filter_bits(const struct hisi_filter_field *field, u64 setting)
{
	if (!(setting & field->from))
		return setting & field->when ? field->bits : 0;
	return (setting & field->from) >> __ffs64(field->from) << __ffs(field->bits);
}

/* Stage the registers that differ from the setting @old, or else @all. */
static void stage_shared_filters(struct hisi_region *region, u64 setting, u64 old, bool all)
{
	for (const struct hisi_filter_reg *reg = region->unit->filters; reg && reg->offset; reg++) {
		u32 mask = reg->whole ? U32_MAX : 0, value = 0, old_value = 0;

		for (const struct hisi_filter_field *field = reg->fields; field->bits; field++) {
			mask |= field->bits;
			if (!((setting | old) & (field->from | field->when)))
				continue;
			value |= filter_bits(field, setting);
			old_value |= filter_bits(field, old);
		}
		if (all || value != old_value)
			stage(region, reg->offset, mask, value ^ reg->inverted);
	}
}

/* Codes and filters: real machines have only seen these change during a pause. */
static void stage_selection(struct hisi_region *region, const struct uncore_batch *batch)
{
	const struct hisi_unit *unit = region->unit;
	unsigned long stale = region->filtered & (batch->start | ~batch->running);

	if (batch->shared != region->bank.shared)
		stage_shared_filters(region, batch->shared, region->bank.shared, false);

	region->filtered &= ~stale;
	region->latencies &= ~batch->stop;
	for (; stale; stale &= stale - 1)
		stage_field(region, &unit->counter_filter, __ffs(stale), 0);

	for (unsigned long left = batch->start; left; left &= left - 1) {
		unsigned int n = __ffs(left);
		const struct uncore_slot *slot = &region->bank.slots[n];

		stage_field(region, &unit->layout->codes, n, slot->code);
		if (slot->filter) {
			stage_field(region, &unit->counter_filter, n, slot->filter);
			region->filtered |= BIT(n);
		}
		if (unit->layout->flush.mask && slot->code >= unit->first_latency)
			region->latencies |= BIT(n);
	}
}

static u32 all_counters(const struct hisi_region *region)
{
	return GENMASK(region->unit->nr_counters - 1, 0);
}

static void stage_enables(struct hisi_region *region, unsigned long changed, unsigned long running)
{
	for (; changed; changed &= changed - 1)
		stage_field(region, &region->unit->layout->enables, __ffs(changed),
			    running >> __ffs(changed) & 1);
}

/* Latencies read too high until the requests in flight at a pause have been waited for. */
static int flush_requests(struct hisi_region *region)
{
	const struct hisi_bit *bit = &region->unit->layout->flush;
	void __iomem *reg = region->base + bit->offset;
	u32 value = readl_relaxed(reg);

	/* Interrupts are off, so do not wait again for one that has never ended. */
	if (region->flush_failed && (value & bit->mask))
		return -ETIMEDOUT;

	writel_relaxed(value | bit->mask, reg);
	if (!readl_relaxed_poll_timeout_atomic(reg, value, !(value & bit->mask), FLUSH_POLL_US,
					       FLUSH_TIMEOUT_US))
		return 0;

	uncore_bank_report(&region->bank, "flush timed out, latency counts are unreliable");
	region->flush_failed = true;
	return -ETIMEDOUT;
}

/* A reading is also where a count starts, should the batch start that counter. */
static __always_inline void read_counters(struct hisi_region *region, unsigned long counters)
{
	const struct hisi_layout *layout = region->unit->layout;

	for (; counters; counters &= counters - 1) {
		unsigned int n = __ffs(counters);
		struct uncore_counter *counter = &region->bank.counters[n];

		counter->reading = layout->counters32 ?
			readl_relaxed(region->base + layout->counters32[n]) :
			readq_relaxed(region->base + layout->counters + n * sizeof(u64));
		counter->initial = counter->reading;
	}
}

/*
 * Follows the reading of counters. If a flag is down now, the reading came before
 * any wrap; if it is up, a second reading comes after it. Leave no flag up, as
 * one might keep the next from raising an edge.
 */
static noinline void collect_overflows(struct hisi_region *region, struct uncore_batch *batch)
{
	const struct hisi_layout *layout = region->unit->layout;
	u32 flags, cleared = 0;

	for (;;) {
		flags = readl_relaxed(region->base + layout->int_status) & all_counters(region);
		if (!(flags & ~cleared))
			break;
		batch->unsure |= flags & cleared;
		writel_relaxed(flags, region->base + layout->int_clear);
		read_counters(region, flags);
		cleared |= flags;
	}

	/* A flag that is up again is stuck, or stands for a second wrap. */
	batch->unsure |= flags;
	region->bank.must_poll = flags;
	batch->wrapped = cleared & ~flags & region->bank.running;
	batch->read |= batch->wrapped;
	batch->flagged = (cleared & ~flags) || region->irq_due;
	region->irq_due = batch->flagged && !batch->interrupt;
}

static __always_inline void take_readings(struct hisi_region *region, struct uncore_batch *batch)
{
	read_counters(region, batch->read | batch->start);
	if (region->bank.irq)
		collect_overflows(region, batch);
}

/* A pause costs the other events some counts. A counter's own enable needs none. */
static bool needs_pause(const struct hisi_region *region, const struct uncore_batch *batch)
{
	return !region->bank.running || !batch->running ||
	       batch->shared != region->bank.shared ||
	       (batch->start && region->unit->layout->codes.mask) ||
	       (batch->stop & region->latencies);
}

static noinline void reprogram(struct hisi_region *region, struct uncore_batch *batch)
{
	const struct hisi_layout *layout = region->unit->layout;
	unsigned long was_running = region->bank.running;
	bool pause = needs_pause(region, batch);

	if (!was_running) {
		switch_bit(region, &layout->stay_awake, true);
		/* A stopped counter cannot overflow, so nothing needs masking again. */
		if (region->bank.irq)
			stage(region, layout->int_mask, all_counters(region), 0);
	}

	if (pause) {
		switch_bit(region, &layout->global_enable, false);
		if (region->latencies && flush_requests(region))
			batch->unsure = region->latencies;
		stage_selection(region, batch);
	}
	stage_enables(region, was_running ^ batch->running, batch->running);
	apply(region);

	/* Where a counter changes hands, one reading ends the old count and starts the new. */
	take_readings(region, batch);

	if (!batch->running)
		switch_bit(region, &layout->stay_awake, false);
	else if (pause)
		switch_bit(region, &layout->global_enable, true);
}

static int hisi_access(struct uncore_bank *bank, struct uncore_batch *batch)
{
	struct hisi_region *region = container_of(bank, struct hisi_region, bank);

	if (batch->reprogram)
		reprogram(region, batch);
	else if (batch->read || batch->interrupt)
		take_readings(region, batch);
	return 0;
}

/* Stop all counters, mask their interrupts, and remove all filters. */
static void reset(void *data)
{
	struct hisi_region *region = data;
	const struct hisi_unit *unit = region->unit;
	const struct hisi_layout *layout = unit->layout;
	u32 all = all_counters(region);

	switch_bit(region, &layout->stay_awake, true);
	switch_bit(region, &layout->global_enable, false);
	if (layout->flush.mask)
		flush_requests(region);

	stage_enables(region, all, 0);
	stage_shared_filters(region, 0, 0, true);
	for (int n = 0; n < unit->nr_counters; n++)
		stage_field(region, &unit->counter_filter, n, 0);
	apply(region);

	if (layout->int_mask) {
		modify(region, layout->int_mask, all, all);
		writel_relaxed(all, region->base + layout->int_clear);
	}
	switch_bit(region, &layout->stay_awake, false);
}

/* Make a bank of a mapped region, which firmware or an earlier kernel may have left counting. */
int devm_hisi_region_init(struct uncore_pmu *pmu, struct hisi_region *region)
{
	int err;

	region->bank.access = hisi_access;
	err = uncore_pmu_add_bank(pmu, &region->bank);
	if (err)
		return err;

	reset(region);
	return devm_add_action(pmu->pmu.parent, reset, region);
}
