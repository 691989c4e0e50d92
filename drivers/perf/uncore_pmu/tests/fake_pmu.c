// SPDX-License-Identifier: GPL-2.0
/* A PMU whose registers are memory, for tests that go through perf and the whole core. */

#include <kunit/device.h>
#include <kunit/resource.h>
#include <linux/delay.h>

#include "../internal.h"
#include "fake_pmu.h"

/* What a driver must not rely on: the value that a counter starts from, and its excess bits */
#define INITIAL_SUM	0xfffffffffffffff0ULL

enum { CODE, TYPE };

static const struct uncore_format fake_formats[] = {
	[CODE] = { "code", 0, GENMASK(7, 0) },
	[TYPE] = { "type", 1, GENMASK(1, 0) },
	{ }
};

static int fake_decode(struct uncore_pmu_desc *desc, const struct perf_event_attr *attr,
		       struct uncore_request *request)
{
	request->bank = &container_of(desc, struct fake_pmu, desc)->bank;
	request->code = uncore_field(attr, &fake_formats[CODE]);
	request->counter = uncore_field(attr, &fake_formats[TYPE]);
	request->slots = GENMASK(FAKE_SLOTS - 1, 0);
	return 0;
}

static int carry_out(struct fake_pmu *fake, struct uncore_batch *batch)
{
	unsigned int i;

	for_each_set_bit(i, batch->read, UNCORE_MAX_COUNTERS) {
		batch->readings[i] = fake->values[i / FAKE_TYPES][i % FAKE_TYPES];
		fake->nr_reads++;
	}
	if (fake->doubts)
		bitmap_copy(batch->doubtful, batch->read, UNCORE_MAX_COUNTERS);
	fake->doubts = false;

	if (uncore_readings_need_check(batch)) {
		fake->nr_checks++;
		if (fake->running != batch->was_running)
			return -ESTALE;
	}

	for_each_set_bit(i, &batch->start, FAKE_SLOTS) {
		fake->codes[i] = batch->slots[i].code;
		fake->values[i][FAKE_SUM] = INITIAL_SUM;
		fake->values[i][FAKE_PEAK] = 0;
		batch->initial[i * FAKE_TYPES + FAKE_SUM] = INITIAL_SUM;
	}
	fake->running = (batch->reset ? 0 : fake->running & ~batch->stop) | batch->start;
	return 0;
}

static int fake_access(struct uncore_bank_desc *bank, struct uncore_batch *batch)
{
	struct fake_pmu *fake = container_of(bank, struct fake_pmu, bank);

	if (READ_ONCE(fake->call_ms))
		msleep(READ_ONCE(fake->call_ms));

	guard(raw_spinlock_irqsave)(&fake->lock);
	fake->nr_batches++;
	return fake->error ?: carry_out(fake, batch);
}

static const struct uncore_pmu_ops fake_ops = {
	.decode = fake_decode,
	.access = fake_access,
};

struct fake_pmu *fake_pmu_create(struct kunit *test, u8 width, u64 top_rate, bool can_sleep)
{
	struct fake_pmu *fake = kunit_kzalloc(test, sizeof(*fake), GFP_KERNEL);
	struct device *dev = kunit_device_register(test, "uncore_fake");

	KUNIT_ASSERT_NOT_NULL(test, fake);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, dev);

	fake->test = test;
	raw_spin_lock_init(&fake->lock);
	fake->types[FAKE_SUM] = (struct uncore_counter_type) { width, UNCORE_SUM };
	fake->types[FAKE_PEAK] = (struct uncore_counter_type) { 24, UNCORE_PEAK };
	fake->types[FAKE_LEVEL] = (struct uncore_counter_type) { 8, UNCORE_LEVEL };
	fake->bank = (struct uncore_bank_desc) {
		.types = fake->types,
		.nr_types = FAKE_TYPES,
		.nr_slots = FAKE_SLOTS,
		.top_rate = top_rate,
		.can_sleep = can_sleep,
	};
	fake->desc = (struct uncore_pmu_desc) {
		.name = "uncore_fake",
		.parent = dev,
		.module = THIS_MODULE,
		.ops = &fake_ops,
		.formats = fake_formats,
	};

	KUNIT_ASSERT_EQ(test, devm_uncore_pmu_init(&fake->desc), 0);
	KUNIT_ASSERT_EQ(test, uncore_pmu_add_bank(&fake->desc, &fake->bank), 0);
	KUNIT_ASSERT_EQ(test, devm_uncore_pmu_register(&fake->desc), 0);
	return fake;
}

KUNIT_DEFINE_ACTION_WRAPPER(release_event, perf_event_release_kernel, struct perf_event *);

/* The event is enabled, and the hardware has had time to follow. */
struct perf_event *fake_open(struct fake_pmu *fake, u32 code, enum fake_type type)
{
	struct uncore_pmu_core *core = fake->desc.core;
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = core->perf.type,
		.config = code,
		.config1 = type,
		.disabled = true,
	};
	struct perf_event *event;

	event = perf_event_create_kernel_counter(&attr, core->cpu, NULL, NULL, NULL);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(fake->test, event);
	KUNIT_ASSERT_EQ(fake->test, kunit_add_action_or_reset(fake->test, release_event, event), 0);
	perf_event_enable(event);
	if (fake->bank.can_sleep)
		msleep(20);
	return event;
}

void fake_traffic(struct fake_pmu *fake, u32 code, enum fake_type type, u64 amount)
{
	unsigned int slot;

	guard(raw_spinlock_irqsave)(&fake->lock);
	for_each_set_bit(slot, &fake->running, FAKE_SLOTS) {
		u64 *value = &fake->values[slot][type];

		if (fake->codes[slot] != code)
			continue;
		if (type == FAKE_SUM)
			*value += amount;
		else if (type == FAKE_LEVEL || amount > *value)
			*value = amount;
	}
}

void fake_lose_registers(struct fake_pmu *fake)
{
	guard(raw_spinlock_irqsave)(&fake->lock);
	fake->running = 0;
	memset(fake->values, 0, sizeof(fake->values));
}

void fake_set_error(struct fake_pmu *fake, int error)
{
	guard(raw_spinlock_irqsave)(&fake->lock);
	fake->error = error;
}

struct fake_reading fake_read(struct perf_event *event)
{
	struct fake_reading reading;

	reading.count = perf_event_read_value(event, &reading.enabled, &reading.running);
	return reading;
}
