// SPDX-License-Identifier: GPL-2.0
/* KUnit tests of the uncore PMU core's accounting, against a bank made of variables. */

#include <linux/units.h>

#include "../batch.h"
#include "bank_fixture.h"

#define NR_SLOTS	3
#define NR_EVENTS	8
#define TOP_RATE	1000

enum { NARROW, WIDE, PEAK, LEVEL, NR_TYPES };

static const struct uncore_counter_type types[NR_TYPES] = {
	[NARROW] = { 12, UNCORE_SUM },
	[WIDE] = { 64, UNCORE_SUM },
	[PEAK] = { 12, UNCORE_PEAK },
	[LEVEL] = { 12, UNCORE_LEVEL },
};

struct test_event {
	struct uncore_event core;
	local64_t count;
	bool in_plan;		/* it was wanted when the last plan was made */
	bool running;		/* and that plan has reached the hardware */
	u64 truth;
};

struct machine {
	struct bank_fixture fixture;
	struct test_event events[NR_EVENTS];
	struct uncore_batch batch;

	/* The hardware */
	unsigned long running;
	u64 shared;
	u32 codes[NR_SLOTS];
	u64 registers[NR_SLOTS][NR_TYPES];
};

static void machine_init(struct machine *machine, u64 seed)
{
	memset(machine, 0, sizeof(*machine));
	bank_fixture_init(&machine->fixture, NR_SLOTS, seed);
	machine->fixture.bank.types = types;
	machine->fixture.bank.nr_types = NR_TYPES;
	machine->fixture.bank.top_rate = TOP_RATE;
	uncore_init_counters(&machine->fixture.bank);
}

static struct test_event *open_event(struct machine *machine, int index, u32 code, u8 type)
{
	struct test_event *event = &machine->events[index];

	*event = (struct test_event) {
		.core.request = {
			.bank = &machine->fixture.bank,
			.slots = BIT(NR_SLOTS) - 1,
			.code = code,
			.counter = type,
		},
		.core.kind = types[type].kind,
		.core.count = &event->count,
	};
	INIT_LIST_HEAD(&event->core.node);
	return event;
}

static void apply(u64 *value, u8 type, u64 amount)
{
	switch (types[type].kind) {
	case UNCORE_SUM:
		*value += amount;
		break;
	case UNCORE_PEAK:
		*value = max(*value, amount);
		break;
	case UNCORE_LEVEL:
		*value = amount;
		break;
	}
}

static void inject(struct machine *machine, u32 code, u64 shared, u8 type, u64 amount)
{
	for (int slot = 0; slot < NR_SLOTS; slot++)
		if ((machine->running & BIT(slot)) && machine->codes[slot] == code &&
		    machine->shared == shared)
			apply(&machine->registers[slot][type], type, amount);

	for (struct test_event *event = machine->events; event < machine->events + NR_EVENTS;
	     event++) {
		const struct uncore_request *request = &event->core.request;

		if (event->running && request->code == code && request->shared == shared &&
		    request->counter == type)
			apply(&event->truth, type, amount);
	}
}

static void plan(struct machine *machine, u64 read)
{
	struct uncore_bank *bank = &machine->fixture.bank;

	machine->batch = (struct uncore_batch) {
		.read = read & bank->in_use,
		.running = bank->running,
		.shared = bank->shared,
	};
	if (bank->pending)
		uncore_plan(bank, &machine->batch);
	for (int i = 0; i < NR_EVENTS; i++)
		machine->events[i].in_plan = machine->events[i].core.wanted;
}

/* As a driver would. Sums start from anywhere, and the bits above a counter are junk. */
static void access(struct machine *machine)
{
	struct bank_fixture *fixture = &machine->fixture;
	const struct uncore_batch *batch = &machine->batch;

	for (int index = 0; index < NR_SLOTS * NR_TYPES; index++) {
		struct uncore_counter *counter = &fixture->counters[index];
		int slot = index / NR_TYPES, type = index % NR_TYPES;
		u64 *value = &machine->registers[slot][type];
		u64 junk = type == WIDE ? 0 : (u64)random_below(fixture, 99) << types[type].width;

		if (batch->read & BIT_ULL(index))
			counter->reading = *value ^ junk;
		if (batch->start & BIT(slot)) {
			*value = type < PEAK ? -(u64)random_below(fixture, 9) : 0;
			if (*value)
				counter->initial = *value;
			machine->codes[slot] = fixture->slots[slot].code;
		}
	}
	if (batch->reprogram) {
		machine->running = (machine->running & ~batch->stop) | batch->start;
		machine->shared = batch->shared;
	}
	for (int i = 0; i < NR_EVENTS; i++)
		machine->events[i].running = machine->events[i].in_plan;
}

static void settle(struct machine *machine, int err)
{
	uncore_settle(&machine->fixture.bank, &machine->batch, err);
}

static void visit(struct machine *machine, u64 read)
{
	plan(machine, read);
	access(machine);
	settle(machine, 0);
}

static void fail_visit(struct machine *machine, int err)
{
	plan(machine, U64_MAX);
	settle(machine, err);
}

static struct test_event *start_event(struct kunit *test, int index, u32 code, u8 type)
{
	struct test_event *event = open_event(test->priv, index, code, type);

	KUNIT_ASSERT_EQ(test, uncore_want(&event->core), 0);
	visit(test->priv, 0);
	return event;
}

static u64 count_of(struct test_event *event)
{
	if (event->core.counter)
		uncore_credit(&event->core);
	return local64_read(&event->count);
}

static u64 read_event(struct machine *machine, struct test_event *event)
{
	visit(machine, U64_MAX);
	return count_of(event);
}

static void counters_of_every_width_extend_to_64_bits(struct kunit *test)
{
	struct machine *machine = test->priv;
	struct bank_fixture *fixture = &machine->fixture;

	for (int width = 1; width <= 64; width++) {
		const struct uncore_counter_type type = { width, UNCORE_SUM };
		u64 top = U64_MAX >> (64 - width), truth = 0;

		bank_fixture_init(fixture, 1, width);
		fixture->bank.types = &type;
		fixture->bank.nr_types = 1;
		fixture->bank.top_rate = TERA;
		uncore_init_counters(&fixture->bank);

		for (int i = 0; i < 200; i++) {
			u64 steps[] = { 0, 1, top, top - (truth & top), 0 }, step;
			struct uncore_batch batch = { .read = 1 };
			bool wraps;

			prandom_bytes_state(&fixture->random, &steps[4], sizeof(*steps));
			step = steps[random_below(fixture, ARRAY_SIZE(steps))] & top;
			wraps = step > top - (truth & top);
			/* Only the flag shows a whole turn; for less, it must change nothing. */
			batch.wrapped = random_below(fixture, 2);
			truth += step + (batch.wrapped && !wraps ? top + 1 : 0);

			fixture->counters[0].reading = truth | ~top;
			uncore_extend(&fixture->bank, &batch);
			KUNIT_ASSERT_EQ_MSG(test, fixture->counters[0].total, truth,
					    "width %d, step %d", width, i);
		}
	}
}

static void the_period_follows_the_narrowest_sum_in_use(struct kunit *test)
{
	struct machine *machine = test->priv;
	struct uncore_bank *bank = &machine->fixture.bank;
	ktime_t wrap = NSEC_PER_SEC / TOP_RATE * BIT_ULL(types[NARROW].width);
	struct test_event *narrow;

	start_event(test, 0, 1, WIDE);
	start_event(test, 1, 1, PEAK);
	start_event(test, 2, 1, LEVEL);
	KUNIT_EXPECT_EQ(test, bank->period, KTIME_MAX);

	narrow = start_event(test, 3, 1, NARROW);
	KUNIT_EXPECT_GE(test, bank->period, wrap >> 1);
	KUNIT_EXPECT_LT(test, bank->period, wrap);

	uncore_unwant(&narrow->core);
	visit(machine, 0);
	KUNIT_EXPECT_EQ(test, bank->period, KTIME_MAX);
}

static void changes_that_cancel_out_cost_no_batch(struct kunit *test)
{
	struct machine *machine = test->priv;
	struct test_event *stays = start_event(test, 0, 1, NARROW);
	struct test_event *tries = open_event(machine, 1, 2, NARROW);

	uncore_unwant(&stays->core);
	KUNIT_ASSERT_EQ(test, uncore_want(&tries->core), 0);
	KUNIT_ASSERT_EQ(test, uncore_want(&stays->core), 0);
	uncore_unwant(&tries->core);
	KUNIT_EXPECT_EQ(test, machine->fixture.bank.pending, 0);
}

static void joining_a_slot_costs_one_read(struct kunit *test)
{
	struct machine *machine = test->priv;
	struct test_event *first = start_event(test, 0, 1, NARROW), *second;

	inject(machine, 1, 0, NARROW, 100);
	second = start_event(test, 1, 1, NARROW);
	KUNIT_EXPECT_FALSE(test, machine->batch.reprogram);
	KUNIT_EXPECT_EQ(test, hweight64(machine->batch.read), 1);

	inject(machine, 1, 0, NARROW, 20);
	KUNIT_EXPECT_EQ(test, read_event(machine, first), 120);
	KUNIT_EXPECT_EQ(test, read_event(machine, second), 20);
}

static void a_new_peak_saves_the_slots_other_counts(struct kunit *test)
{
	struct machine *machine = test->priv;
	struct test_event *sum = start_event(test, 0, 1, NARROW);
	struct test_event *early = start_event(test, 1, 1, PEAK), *late;

	inject(machine, 1, 0, NARROW, 100);
	inject(machine, 1, 0, PEAK, 70);
	late = start_event(test, 2, 1, PEAK);
	inject(machine, 1, 0, NARROW, 20);
	inject(machine, 1, 0, PEAK, 30);

	KUNIT_EXPECT_EQ(test, read_event(machine, sum), 120);
	KUNIT_EXPECT_EQ(test, read_event(machine, early), 70);
	KUNIT_EXPECT_EQ(test, read_event(machine, late), 30);
}

static void a_level_is_its_last_reading(struct kunit *test)
{
	struct machine *machine = test->priv;
	struct test_event *level = start_event(test, 0, 1, LEVEL);

	inject(machine, 1, 0, LEVEL, 200);
	KUNIT_EXPECT_EQ(test, read_event(machine, level), 200);
	inject(machine, 1, 0, LEVEL, 3);
	KUNIT_EXPECT_EQ(test, read_event(machine, level), 3);
	KUNIT_EXPECT_EQ(test, read_event(machine, level), 3);
}

static void a_failed_read_is_made_up_for(struct kunit *test)
{
	struct machine *machine = test->priv;
	struct test_event *event = start_event(test, 0, 1, NARROW);

	inject(machine, 1, 0, NARROW, 100);
	machine->fixture.counters[__ffs64(event->core.counter)].reading = 999;
	fail_visit(machine, -EIO);
	KUNIT_EXPECT_EQ(test, count_of(event), 0);
	KUNIT_EXPECT_EQ(test, read_event(machine, event), 100);
	KUNIT_EXPECT_FALSE(test, event->core.lost);
}

static void a_failed_change_spoils_only_those_that_it_changed(struct kunit *test)
{
	struct machine *machine = test->priv;
	struct test_event *stays = start_event(test, 0, 1, NARROW);
	struct test_event *leaves = start_event(test, 1, 2, NARROW);
	struct test_event *joins = open_event(machine, 2, 3, NARROW);

	uncore_unwant(&leaves->core);
	KUNIT_ASSERT_EQ(test, uncore_want(&joins->core), 0);
	fail_visit(machine, -EIO);
	KUNIT_EXPECT_FALSE(test, stays->core.lost);
	KUNIT_EXPECT_TRUE(test, leaves->core.lost);
	KUNIT_EXPECT_TRUE(test, joins->core.lost);

	visit(machine, 0);
	inject(machine, 3, 0, NARROW, 5);
	KUNIT_EXPECT_EQ(test, read_event(machine, joins), 5);
}

static void a_reset_bank_is_programmed_anew(struct kunit *test)
{
	struct machine *machine = test->priv;
	struct test_event *event = start_event(test, 0, 1, NARROW);

	inject(machine, 1, 0, NARROW, 100);
	visit(machine, U64_MAX);

	machine->running = 0;
	memset(machine->registers, 0, sizeof(machine->registers));
	fail_visit(machine, -ENODEV);
	fail_visit(machine, -ESTALE);
	visit(machine, 0);

	inject(machine, 1, 0, NARROW, 20);
	KUNIT_EXPECT_EQ(test, read_event(machine, event), 120);
	KUNIT_EXPECT_FALSE(test, event->core.lost);
}

static void polling_ends_with_the_last_event_of_a_bank_that_is_off(struct kunit *test)
{
	struct machine *machine = test->priv;
	struct uncore_bank *bank = &machine->fixture.bank;
	struct test_event *event = start_event(test, 0, 1, NARROW);

	fail_visit(machine, -ENODEV);
	KUNIT_EXPECT_NE(test, bank->period, KTIME_MAX);

	uncore_unwant(&event->core);
	if (bank->pending)
		fail_visit(machine, -ENODEV);
	KUNIT_EXPECT_EQ(test, bank->period, KTIME_MAX);
	KUNIT_EXPECT_EQ(test, bank->pending, 0);
}

static void reopen_at_random(struct machine *machine, int index)
{
	struct bank_fixture *fixture = &machine->fixture;
	u32 code = random_below(fixture, NR_SLOTS + 1);
	struct test_event *event = open_event(machine, index, code, random_below(fixture, LEVEL));

	event->core.request.shared = !random_below(fixture, 5);
}

/* Add, remove and destroy events. */
static void edit_at_random(struct machine *machine)
{
	struct bank_fixture *fixture = &machine->fixture;

	while (random_below(fixture, 2)) {
		int index = random_below(fixture, NR_EVENTS);
		struct uncore_event *event = &machine->events[index].core;

		if (event->wanted) {
			uncore_unwant(event);
		} else if (random_below(fixture, 4)) {
			uncore_want(event);
		} else {
			list_del(&event->node);
			reopen_at_random(machine, index);
		}
	}
}

/* Three of these stay below one turn of a narrow counter. */
static void inject_at_random(struct machine *machine)
{
	struct bank_fixture *fixture = &machine->fixture;

	for (u32 code = 0; code <= NR_SLOTS; code++) {
		u64 shared = random_below(fixture, 2);

		inject(machine, code, shared, NARROW, random_below(fixture, 1300));
		inject(machine, code, shared, WIDE, (u64)random_below(fixture, U32_MAX) << 20);
		inject(machine, code, shared, PEAK, random_below(fixture, 4096));
	}
}

/* A sleeping bank drops the lock, so events change between all of a visit's steps. */
static void counts_are_exact_whatever_happens_during_a_visit(struct kunit *test)
{
	struct machine *machine = test->priv;
	int nonzero = 0;

	for (int seed = 0; seed < 100; seed++) {
		machine_init(machine, seed);
		for (int i = 0; i < NR_EVENTS; i++)
			reopen_at_random(machine, i);

		for (int round = 0; round < 100; round++) {
			edit_at_random(machine);
			inject_at_random(machine);
			plan(machine, U64_MAX);
			edit_at_random(machine);
			inject_at_random(machine);
			access(machine);
			edit_at_random(machine);
			settle(machine, 0);

			KUNIT_ASSERT_EQ(test, machine->running, machine->fixture.bank.running);
			for (int i = 0; i < NR_EVENTS; i++) {
				struct test_event *event = &machine->events[i];

				/* A check credits an event, so some must wait for theirs. */
				if (round < 99 && random_below(&machine->fixture, 2))
					continue;
				KUNIT_ASSERT_EQ_MSG(test, count_of(event), event->truth,
						    "seed %d, round %d, event %d", seed, round, i);
				nonzero += !!event->truth;
			}
			inject_at_random(machine);
		}
	}
	KUNIT_EXPECT_GT(test, nonzero, 100 * 100);
}

static int batch_test_init(struct kunit *test)
{
	test->priv = kunit_kmalloc(test, sizeof(struct machine), GFP_KERNEL);
	if (!test->priv)
		return -ENOMEM;
	machine_init(test->priv, 0);
	return 0;
}

static struct kunit_case batch_cases[] = {
	KUNIT_CASE(counters_of_every_width_extend_to_64_bits),
	KUNIT_CASE(the_period_follows_the_narrowest_sum_in_use),
	KUNIT_CASE(changes_that_cancel_out_cost_no_batch),
	KUNIT_CASE(joining_a_slot_costs_one_read),
	KUNIT_CASE(a_new_peak_saves_the_slots_other_counts),
	KUNIT_CASE(a_level_is_its_last_reading),
	KUNIT_CASE(a_failed_read_is_made_up_for),
	KUNIT_CASE(a_failed_change_spoils_only_those_that_it_changed),
	KUNIT_CASE(a_reset_bank_is_programmed_anew),
	KUNIT_CASE(polling_ends_with_the_last_event_of_a_bank_that_is_off),
	KUNIT_CASE(counts_are_exact_whatever_happens_during_a_visit),
	{}
};

static struct kunit_suite batch_suite = {
	.name = "uncore_pmu_batch",
	.init = batch_test_init,
	.test_cases = batch_cases,
};

kunit_test_suite(batch_suite);
