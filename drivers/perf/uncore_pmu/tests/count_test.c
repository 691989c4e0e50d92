// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit tests of the core's rule: a count is the traffic during its time_running.
 * Kernel counters cannot form groups, so the selftests cover those.
 */

#include <linux/delay.h>
#include <linux/prandom.h>

#include "fake_pmu.h"

/* At this top rate a 32-bit counter takes over an hour to wrap. */
#define SLOW		1000000
/* At this one it takes 400 ms. */
#define FAST		(BIT_ULL(32) * 10 / 4)

/* Longer than a bank that sleeps needs to catch up, even after a failure */
#define CATCH_UP_MS	200

/* These need a variable "test". They are macros so that a failure names the caller's line. */
#define EXPECT_EXACT(event, expected) do {				\
	struct fake_reading reading = fake_read(event);			\
									\
	KUNIT_EXPECT_EQ(test, reading.count, expected);			\
	KUNIT_EXPECT_EQ(test, reading.running, reading.enabled);	\
} while (0)

#define EXPECT_PARTIAL(event, expected) do {				\
	struct fake_reading reading = fake_read(event);			\
									\
	KUNIT_EXPECT_EQ(test, reading.count, expected);			\
	KUNIT_EXPECT_LT(test, reading.running, reading.enabled);	\
} while (0)

static const u8 widths[] = { 8, 24, 28, 32, 48, 63, 64 };

static void describe_width(const u8 *width, char *text)
{
	snprintf(text, KUNIT_PARAM_DESC_SIZE, "%u bits", *width);
}

KUNIT_ARRAY_PARAM(width, widths, describe_width);

static void counters_of_every_width_extend_to_64_bits(struct kunit *test)
{
	u8 width = *(const u8 *)test->param_value;
	struct fake_pmu *fake = fake_pmu_create(test, width, width < 48 ? 1 : BIT_ULL(40), false);
	struct perf_event *event = fake_open(fake, 1, FAKE_SUM);
	u64 step = GENMASK_ULL(width - 1, 0) - 2;

	for (u64 steps = 1; steps <= 5; steps++) {
		fake_traffic(fake, 1, FAKE_SUM, step);
		EXPECT_EXACT(event, steps * step);
	}
}

static void an_unread_counter_is_polled_before_it_can_wrap(struct kunit *test)
{
	struct fake_pmu *fake = fake_pmu_create(test, 32, FAST, false);
	struct perf_event *event = fake_open(fake, 1, FAKE_SUM);

	for (int i = 0; i < 10; i++) {
		fake_traffic(fake, 1, FAKE_SUM, BIT_ULL(29));
		msleep(100);
	}
	EXPECT_EXACT(event, 10 * BIT_ULL(29));
}

static void only_a_scheduled_sum_is_polled(struct kunit *test)
{
	struct fake_pmu *fake = fake_pmu_create(test, 32, FAST, false);
	unsigned int nr_batches;

	fake_open(fake, 1, FAKE_PEAK);
	perf_event_disable(fake_open(fake, 1, FAKE_SUM));
	nr_batches = fake->nr_batches;
	msleep(500);
	KUNIT_EXPECT_EQ(test, fake->nr_batches, nr_batches);
}

static void joining_a_slot_costs_one_read_and_disturbs_nobody(struct kunit *test)
{
	struct fake_pmu *fake = fake_pmu_create(test, 32, SLOW, false);
	struct perf_event *first = fake_open(fake, 1, FAKE_SUM), *second;

	fake_open(fake, 2, FAKE_SUM);
	fake_traffic(fake, 1, FAKE_SUM, 5);

	/* perf takes the other two off and puts them back, and that must cancel out. */
	fake->nr_reads = 0;
	second = fake_open(fake, 1, FAKE_SUM);
	KUNIT_EXPECT_EQ(test, fake->nr_reads, 1);

	fake_traffic(fake, 1, FAKE_SUM, 70);
	EXPECT_EXACT(first, 75);
	EXPECT_EXACT(second, 70);
}

static void a_rising_reading_needs_no_check_unless_it_is_the_last(struct kunit *test)
{
	struct fake_pmu *fake = fake_pmu_create(test, 32, SLOW, false);
	struct perf_event *event = fake_open(fake, 1, FAKE_SUM);

	fake_traffic(fake, 1, FAKE_SUM, 1);
	fake_read(event);
	KUNIT_EXPECT_EQ(test, fake->nr_checks, 0);

	fake_read(event);
	KUNIT_EXPECT_EQ(test, fake->nr_checks, 1);

	fake_traffic(fake, 1, FAKE_SUM, 1);
	perf_event_disable(event);
	KUNIT_EXPECT_EQ(test, fake->nr_checks, 2);
}

static void a_new_peak_saves_the_other_counts_of_its_slot(struct kunit *test)
{
	struct fake_pmu *fake = fake_pmu_create(test, 32, SLOW, false);
	struct perf_event *sum = fake_open(fake, 1, FAKE_SUM);
	struct perf_event *old_peak = fake_open(fake, 1, FAKE_PEAK), *new_peak;

	fake_traffic(fake, 1, FAKE_SUM, 100);
	fake_traffic(fake, 1, FAKE_PEAK, 90);
	new_peak = fake_open(fake, 1, FAKE_PEAK);
	fake_traffic(fake, 1, FAKE_SUM, 11);
	fake_traffic(fake, 1, FAKE_PEAK, 40);

	EXPECT_EXACT(sum, 111);
	EXPECT_EXACT(old_peak, 90);
	EXPECT_EXACT(new_peak, 40);
}

static void a_level_is_its_last_reading(struct kunit *test)
{
	struct fake_pmu *fake = fake_pmu_create(test, 32, SLOW, false);
	struct perf_event *event = fake_open(fake, 1, FAKE_LEVEL);

	fake_traffic(fake, 1, FAKE_LEVEL, 9);
	EXPECT_EXACT(event, 9);
	fake_traffic(fake, 1, FAKE_LEVEL, 2);
	EXPECT_EXACT(event, 2);
}

/* @fault must cost the span since the last read, and no more. */
static void expect_one_span_lost(struct kunit *test, void (*fault)(struct fake_pmu *fake))
{
	struct fake_pmu *fake = fake_pmu_create(test, 32, SLOW, false);
	struct perf_event *event = fake_open(fake, 1, FAKE_SUM);
	struct perf_event *peak = fake_open(fake, 2, FAKE_PEAK);
	struct fake_reading before, during, after;

	fake_traffic(fake, 1, FAKE_SUM, 1000);
	fake_traffic(fake, 2, FAKE_PEAK, 8);
	EXPECT_EXACT(peak, 8);
	before = fake_read(event);

	fake_traffic(fake, 1, FAKE_SUM, 200);
	msleep(20);
	fault(fake);
	during = fake_read(event);
	KUNIT_EXPECT_EQ(test, during.count, 1000);
	KUNIT_EXPECT_EQ(test, during.running, before.running);
	KUNIT_EXPECT_GT(test, during.enabled, before.enabled);

	fake_traffic(fake, 1, FAKE_SUM, 30);
	msleep(20);
	after = fake_read(event);
	KUNIT_EXPECT_EQ(test, after.count, 1030);
	KUNIT_EXPECT_EQ(test, after.running - during.running, after.enabled - during.enabled);
	EXPECT_EXACT(peak, 8);
}

static void lost_registers_cost_their_span(struct kunit *test)
{
	expect_one_span_lost(test, fake_lose_registers);
}

static void doubt_next_reading(struct fake_pmu *fake)
{
	fake->doubts = true;
}

static void a_doubtful_reading_costs_its_span(struct kunit *test)
{
	expect_one_span_lost(test, doubt_next_reading);
}

static void time_runs_on_while_a_bank_is_off(struct kunit *test)
{
	struct fake_pmu *fake = fake_pmu_create(test, 32, SLOW, false);
	struct perf_event *event;

	fake_set_error(fake, -ENODEV);
	event = fake_open(fake, 1, FAKE_SUM);
	msleep(20);
	EXPECT_EXACT(event, 0);

	/* Nobody knows when the power came back, or what passed since. */
	fake_set_error(fake, 0);
	msleep(20);
	EXPECT_PARTIAL(event, 0);
	fake_traffic(fake, 1, FAKE_SUM, 4);
	EXPECT_PARTIAL(event, 4);
}

static void the_last_reading_checks_that_a_bank_is_still_off(struct kunit *test)
{
	struct fake_pmu *fake = fake_pmu_create(test, 32, FAST, false);
	struct perf_event *event;
	unsigned int nr_batches;

	fake_set_error(fake, -ENODEV);
	event = fake_open(fake, 1, FAKE_SUM);
	fake_set_error(fake, 0);
	msleep(20);
	perf_event_disable(event);
	EXPECT_PARTIAL(event, 0);

	nr_batches = fake->nr_batches;
	msleep(500);
	KUNIT_EXPECT_EQ(test, fake->nr_batches, nr_batches);
}

static void a_failed_reading_is_made_up_for(struct kunit *test)
{
	struct fake_pmu *fake = fake_pmu_create(test, 32, SLOW, true);
	struct perf_event *event = fake_open(fake, 1, FAKE_SUM);

	fake_traffic(fake, 1, FAKE_SUM, 60);
	fake_set_error(fake, -EIO);
	EXPECT_PARTIAL(event, 0);

	fake_set_error(fake, 0);
	msleep(CATCH_UP_MS);
	KUNIT_EXPECT_EQ(test, fake_read(event).count, 60);
}

static void an_outage_that_could_hide_a_wrap_is_dropped(struct kunit *test)
{
	struct fake_pmu *fake = fake_pmu_create(test, 32, FAST, true);
	struct perf_event *event = fake_open(fake, 1, FAKE_SUM);

	fake_set_error(fake, -EIO);
	fake_traffic(fake, 1, FAKE_SUM, BIT_ULL(32) + 7);
	msleep(450);
	fake_set_error(fake, 0);
	msleep(4 * CATCH_UP_MS);

	fake_traffic(fake, 1, FAKE_SUM, 3);
	msleep(CATCH_UP_MS);
	EXPECT_PARTIAL(event, 3);
}

static void a_failed_start_is_marked_and_made_again(struct kunit *test)
{
	struct fake_pmu *fake = fake_pmu_create(test, 32, SLOW, true);
	struct perf_event *event;

	fake_set_error(fake, -EIO);
	event = fake_open(fake, 1, FAKE_SUM);
	KUNIT_EXPECT_EQ(test, fake_read(event).running, 0);

	fake_set_error(fake, 0);
	msleep(CATCH_UP_MS);
	fake_traffic(fake, 1, FAKE_SUM, 3);
	msleep(CATCH_UP_MS);
	EXPECT_PARTIAL(event, 3);
}

static void a_late_last_reading_is_dropped(struct kunit *test)
{
	struct fake_pmu *fake = fake_pmu_create(test, 32, SLOW, true);
	struct perf_event *event = fake_open(fake, 1, FAKE_SUM);

	/* The traffic comes after the disable, but before the call reads the counter. */
	WRITE_ONCE(fake->call_ms, CATCH_UP_MS);
	perf_event_disable(event);
	fake_traffic(fake, 1, FAKE_SUM, 500);
	msleep(3 * CATCH_UP_MS);

	EXPECT_PARTIAL(event, 0);
	KUNIT_EXPECT_EQ(test, fake->running, 0);
}

/* Calls that outlast perf's wait leave events free to come and go in the middle of a visit. */
static void edits_during_a_visit_never_inflate_a_count(struct kunit *test)
{
	struct fake_pmu *fake = fake_pmu_create(test, 32, SLOW, true);
	struct fake_reading last[FAKE_SLOTS + 1] = {};
	struct perf_event *events[ARRAY_SIZE(last)];
	u64 truth[ARRAY_SIZE(last)] = {}, counted = 0;
	unsigned long enabled = GENMASK(ARRAY_SIZE(last) - 1, 0);
	struct rnd_state random;

	prandom_seed_state(&random, 1);
	for (int i = 0; i < ARRAY_SIZE(last); i++)
		events[i] = fake_open(fake, i % FAKE_SLOTS, FAKE_SUM);

	for (int step = 0; step < 100; step++) {
		unsigned int i = prandom_u32_state(&random) % ARRAY_SIZE(last), other;
		struct fake_reading now;

		WRITE_ONCE(fake->call_ms, prandom_u32_state(&random) % 4 ? 0 : 60);
		if (__test_and_change_bit(i, &enabled))
			perf_event_disable(events[i]);
		else
			perf_event_enable(events[i]);

		/* Further from any edit than the slack of the slowest transport */
		msleep(25);
		fake_traffic(fake, i % FAKE_SLOTS, FAKE_SUM, step);
		for_each_set_bit(other, &enabled, ARRAY_SIZE(last))
			truth[other] += other % FAKE_SLOTS == i % FAKE_SLOTS ? step : 0;
		msleep(25);

		now = fake_read(events[i]);
		KUNIT_ASSERT_LE_MSG(test, now.count, truth[i], "step %d", step);
		KUNIT_ASSERT_TRUE(test, now.count == truth[i] || now.running < now.enabled);
		KUNIT_ASSERT_GE(test, now.count, last[i].count);
		KUNIT_ASSERT_GE(test, now.running, last[i].running);
		counted += now.count - last[i].count;
		last[i] = now;
	}
	KUNIT_EXPECT_GT(test, counted, 0);
}

static struct kunit_case count_cases[] = {
	KUNIT_CASE_PARAM(counters_of_every_width_extend_to_64_bits, width_gen_params),
	KUNIT_CASE_SLOW(an_unread_counter_is_polled_before_it_can_wrap),
	KUNIT_CASE(only_a_scheduled_sum_is_polled),
	KUNIT_CASE(joining_a_slot_costs_one_read_and_disturbs_nobody),
	KUNIT_CASE(a_rising_reading_needs_no_check_unless_it_is_the_last),
	KUNIT_CASE(a_new_peak_saves_the_other_counts_of_its_slot),
	KUNIT_CASE(a_level_is_its_last_reading),
	KUNIT_CASE(lost_registers_cost_their_span),
	KUNIT_CASE(a_doubtful_reading_costs_its_span),
	KUNIT_CASE(time_runs_on_while_a_bank_is_off),
	KUNIT_CASE(the_last_reading_checks_that_a_bank_is_still_off),
	KUNIT_CASE(a_failed_reading_is_made_up_for),
	KUNIT_CASE_SLOW(an_outage_that_could_hide_a_wrap_is_dropped),
	KUNIT_CASE(a_failed_start_is_marked_and_made_again),
	KUNIT_CASE(a_late_last_reading_is_dropped),
	KUNIT_CASE_SLOW(edits_during_a_visit_never_inflate_a_count),
	{}
};

static struct kunit_suite count_suite = {
	.name = "uncore_pmu_count",
	.test_cases = count_cases,
};

kunit_test_suite(count_suite);
