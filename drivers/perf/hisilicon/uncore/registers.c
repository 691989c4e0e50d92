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

/* Changes that wait, so that a register is written once however many fields change */
struct edits {
	struct hisi_region *region;
	unsigned int nr;
	struct edit {
		u32 offset;
		u32 mask;
		u32 value;
	} list[8];
};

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

static void apply(struct edits *edits)
{
	for (struct edit *edit = edits->list; edit < edits->list + edits->nr; edit++)
		modify(edits->region, edit->offset, edit->mask, edit->value);
	edits->nr = 0;
}

static void stage(struct edits *edits, u32 offset, u32 mask, u32 value)
{
	for (struct edit *edit = edits->list; edit < edits->list + edits->nr; edit++) {
		if (edit->offset == offset) {
			edit->mask |= mask;
			edit->value |= value;
			return;
		}
	}
	if (edits->nr == ARRAY_SIZE(edits->list))
		apply(edits);
	edits->list[edits->nr++] = (struct edit) { offset, mask, value };
}

static void stage_field(struct edits *edits, const struct hisi_array *array, unsigned int counter,
			u32 value)
{
	unsigned int position = counter * array->stride;
	unsigned int shift = position % 32;

	if (array->mask)
		stage(edits, array->offset + position / 32 * sizeof(u32), array->mask << shift,
		      value << __ffs(array->mask) << shift);
}

static struct edit filter_edit(const struct hisi_filter_reg *reg, u64 setting)
{
	struct edit edit = { reg->offset, reg->whole ? U32_MAX : 0 };

	for (int i = 0; i < ARRAY_SIZE(reg->fields) && reg->fields[i].bits; i++) {
		const struct hisi_filter_field *field = &reg->fields[i];

		edit.mask |= field->bits;
		if (setting & field->when)
			edit.value |= field->bits;
		if (setting & field->from)
			edit.value |= (setting & field->from) >> __ffs64(field->from)
				      << __ffs(field->bits);
	}
	edit.value ^= reg->inverted;
	return edit;
}

/* Stage the registers that differ from the setting @old, or all if that is NULL. */
static void stage_shared_filters(struct edits *edits, u64 setting, const u64 *old)
{
	const struct hisi_filter_reg *reg;

	for (reg = edits->region->unit->filters; reg && reg->offset; reg++) {
		struct edit edit = filter_edit(reg, setting);

		if (!old || edit.value != filter_edit(reg, *old).value)
			stage(edits, edit.offset, edit.mask, edit.value);
	}
}

/* Codes and filters: real machines have only seen these change during a pause. */
static void stage_selection(struct edits *edits, const struct uncore_batch *batch)
{
	struct hisi_region *region = edits->region;
	const struct hisi_unit *unit = region->unit;
	unsigned long stale = region->filtered & (batch->start | ~batch->running);
	unsigned int n;

	if (batch->shared != region->bank.shared)
		stage_shared_filters(edits, batch->shared, &region->bank.shared);

	region->filtered &= ~stale;
	region->latencies &= ~batch->stop;
	for_each_set_bit(n, &stale, UNCORE_MAX_SLOTS)
		stage_field(edits, &unit->counter_filter, n, 0);

	for_each_set_bit(n, &batch->start, UNCORE_MAX_SLOTS) {
		const struct uncore_slot *slot = &region->bank.slots[n];

		stage_field(edits, &unit->layout->codes, n, slot->code);
		if (slot->filter) {
			stage_field(edits, &unit->counter_filter, n, slot->filter);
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

static void stage_enables(struct edits *edits, unsigned long changed, unsigned long running)
{
	unsigned int n;

	for_each_set_bit(n, &changed, UNCORE_MAX_SLOTS)
		stage_field(edits, &edits->region->unit->layout->enables, n, !!(running & BIT(n)));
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

static void read_counters(struct hisi_region *region, unsigned long counters)
{
	const struct hisi_layout *layout = region->unit->layout;
	unsigned int n;

	for_each_set_bit(n, &counters, UNCORE_MAX_SLOTS)
		region->bank.counters[n].reading = layout->counters32 ?
			readl_relaxed(region->base + layout->counters32[n]) :
			readq_relaxed(region->base + layout->counters + n * sizeof(u64));
}

/*
 * Follows the reading of counters. If a flag is down now, the reading came before
 * any wrap; if it is up, a second reading comes after it. Leave no flag up, as
 * one might keep the next from raising an edge.
 */
static void collect_overflows(struct hisi_region *region, struct uncore_batch *batch)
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

static void take_readings(struct hisi_region *region, struct uncore_batch *batch)
{
	unsigned int n;

	read_counters(region, batch->read | batch->start);
	if (region->bank.irq)
		collect_overflows(region, batch);

	for_each_set_bit(n, &batch->start, UNCORE_MAX_SLOTS)
		region->bank.counters[n].initial = region->bank.counters[n].reading;
}

/* A pause costs the other events some counts. A counter's own enable needs none. */
static bool needs_pause(const struct hisi_region *region, const struct uncore_batch *batch)
{
	return !region->bank.running || !batch->running ||
	       batch->shared != region->bank.shared ||
	       (batch->start && region->unit->layout->codes.mask) ||
	       (batch->stop & region->latencies);
}

static void reprogram(struct hisi_region *region, struct uncore_batch *batch)
{
	const struct hisi_layout *layout = region->unit->layout;
	unsigned long was_running = region->bank.running;
	struct edits edits = { .region = region };
	bool pause = needs_pause(region, batch);

	if (!was_running) {
		switch_bit(region, &layout->stay_awake, true);
		/* A stopped counter cannot overflow, so nothing needs masking again. */
		if (region->bank.irq)
			stage(&edits, layout->int_mask, all_counters(region), 0);
	}

	if (pause) {
		switch_bit(region, &layout->global_enable, false);
		if (region->latencies && flush_requests(region))
			batch->unsure = region->latencies;
		stage_selection(&edits, batch);
	}
	stage_enables(&edits, was_running ^ batch->running, batch->running);
	apply(&edits);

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
	struct edits edits = { .region = region };
	u32 all = all_counters(region);

	switch_bit(region, &layout->stay_awake, true);
	switch_bit(region, &layout->global_enable, false);
	if (layout->flush.mask)
		flush_requests(region);

	stage_enables(&edits, all, 0);
	stage_shared_filters(&edits, 0, NULL);
	for (int n = 0; n < unit->nr_counters; n++)
		stage_field(&edits, &unit->counter_filter, n, 0);
	apply(&edits);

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
