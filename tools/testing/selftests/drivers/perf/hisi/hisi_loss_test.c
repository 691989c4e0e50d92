// SPDX-License-Identifier: GPL-2.0
/*
 * Resets, stalls and bad interrupts on every kind of HiSilicon unit: a count is
 * exact or shows as partial, and counting goes on.
 */

#include <math.h>

#include "lib/hisi_kind_test.h"

BEFORE_TESTS(need_pmu("hisi"));

static bool is_partial(struct reading reading, uint64_t count)
{
	if (reading.count != count)
		ksft_print_msg("the count is %llu\n", (unsigned long long)reading.count);
	return reading.count == count && reading.running < reading.enabled;
}

/* Is a further burst of event 1 counted, with no more time lost? */
static bool counts_on(const struct hisi_kind *kind, int fd)
{
	struct reading before = event_read(fd), after;

	burst(kind, 1, 30);
	after = event_read(fd);
	return after.count - before.count == 30 &&
	       after.running - before.running == after.enabled - before.enabled;
}

static void reset_unit(const struct hisi_kind *kind, bool dirty)
{
	traffic("hisi-reset unit=%s dirty=%d", kind->pmu, dirty);
}

/* Count a first burst of 1000, and leave a second one unread. */
static int count_then_lose(const struct hisi_kind *kind)
{
	int fd = open_code(kind, 1);

	burst(kind, 1, 1000);
	event_count(fd);
	burst(kind, 1, 200);
	return fd;
}

KIND_TEST(a_reset_costs_one_span_however_many_counters_run, true)
{
	for (int i = 0; i < 4; i++) {
		int others = i % 2 ? kind->counters - 1 : 0, fds[kind->counters];
		bool dirty = i / 2;
		int fd;

		/* Nothing would tell this from the state that the driver had set. */
		if (dirty && others && strstr(kind->pmu, "ddrc"))
			continue;
		for (int n = 0; n < others; n++)
			fds[n] = open_code(kind, n ? n + 1 : 0);
		fd = count_then_lose(kind);
		reset_unit(kind, dirty);
		ASSERT_TRUE(is_partial(event_read(fd), 1000));
		ASSERT_TRUE(counts_on(kind, fd));
		close(fd);
		for (int n = 0; n < others; n++)
			close(fds[n]);
	}
}

KIND_TEST(a_newcomer_after_a_reset_is_exact, true)
{
	for (int code = 1; code <= 2; code++) {
		int fd = count_then_lose(kind), newcomer;

		reset_unit(kind, false);
		newcomer = open_code(kind, code);
		burst(kind, code, 7);
		ASSERT_EQ(7, hisi_whole_count(newcomer));
		ASSERT_TRUE(is_partial(event_read(fd), code == 1 ? 1007 : 1000));
		close(newcomer);
		close(fd);
	}
}

KIND_TEST(a_reset_while_idle_costs_nothing, true)
{
	for (int dirty = 0; dirty < 2; dirty++) {
		int fd;

		close(open_code(kind, 1));
		reset_unit(kind, dirty);
		fd = open_code(kind, 1);
		burst(kind, 1, 1000);
		ASSERT_EQ(1000, hisi_whole_count(fd));
		close(fd);
	}
}

/* Leave the counter of count_then_lose() @rise above its last reading, after a reset. */
static int reset_to_rise(const struct hisi_kind *kind, int *neighbour, uint64_t rise)
{
	unsigned long long last;
	int fd;

	*neighbour = open_code(kind, 0);
	fd = count_then_lose(kind);
	last = strtoull(traffic("hisi-peek unit=%s offset=%d", kind->pmu, kind->counter_1), nullptr,
			16) - 200;
	reset_unit(kind, false);
	traffic("hisi-poke unit=%s offset=%d value=%llu", kind->pmu, kind->counter_1, last + rise);
	return fd;
}

KIND_TEST(a_reset_that_looks_like_a_jump_is_noticed, true)
{
	int neighbour, fd = reset_to_rise(kind, &neighbour, 1ULL << (kind->width - 15));

	ASSERT_TRUE(is_partial(event_read(fd), 1000));
	ASSERT_TRUE(counts_on(kind, fd));
	close(fd);
	close(neighbour);
}

KIND_TEST(a_reset_that_looks_like_traffic_is_noticed_at_the_end, true)
{
	int neighbour, fd = reset_to_rise(kind, &neighbour, 500);

	event_disable(fd);
	ASSERT_TRUE(is_partial(event_read(fd), 1000));
	close(fd);
	close(neighbour);
}

KIND_TEST(a_false_flag_or_interrupt_adds_no_turn, interrupts(kind))
{
	int fd;

	traffic("hisi-fault unit=%s irq=spurious", kind->pmu);
	fd = open_code(kind, 1);
	burst(kind, 1, 1000);
	traffic("hisi-fault unit=%s irq=spurious", kind->pmu);
	traffic("hisi-poke unit=%s offset=%d value=0xffff", kind->pmu, kind->status);
	await_interrupts();
	ASSERT_EQ(0, hisi_state(kind->pmu, "status"));
	ASSERT_EQ(1000, hisi_whole_count(fd));
	close(fd);
}

/* SATURATE in the environment says that the model's counters stick at all ones. */
KIND_TEST(a_counter_that_reaches_its_top_goes_on, true)
{
	int neighbour = open_code(kind, 0), fd;
	struct reading reading;

	traffic("hisi-poke unit=%s offset=%d value=%llu", kind->pmu, kind->counter_1, -500ULL);
	fd = open_code(kind, 1);
	burst(kind, 1, 1000);
	await_interrupts();
	reading = event_read(fd);
	ASSERT_TRUE(getenv("SATURATE") ? is_partial(reading, 0) : hisi_whole_count(fd) == 1000);
	ASSERT_TRUE(counts_on(kind, fd));
	close(fd);

	traffic("hisi-poke unit=%s offset=%d value=%llu", kind->pmu, kind->counter_1, -1ULL);
	fd = open_code(kind, 1);
	burst(kind, 1, 1000);
	ASSERT_EQ(1000, hisi_whole_count(fd));
	close(fd);
	close(neighbour);
}

/* Only the DDRC v1 of kunpeng920 wraps in seconds. Other boards leave this fixture out with -F. */
FIXTURE(ddrc_v1) {
	const struct hisi_kind *kind;
	int fd;
};

FIXTURE_SETUP(ddrc_v1)
{
	do
		self->kind = hisi_next_kind(self->kind);
	while (self->kind && self->kind->width != 32);
	ASSERT_NE(NULL, self->kind);
	self->fd = open_code(self->kind, 1);
}

FIXTURE_TEARDOWN(ddrc_v1)
{
	traffic("stop");
}

TEST_F(ddrc_v1, a_lost_interrupt_loses_no_turn)
{
	uint64_t total = 3 * turn(self->kind) + 3;

	traffic("hisi-fault unit=%s irq=lost", self->kind->pmu);
	sleep_ms(fast_stream(self->kind, 1, total));
	EXPECT_EQ(total, hisi_whole_count(self->fd));
	traffic("hisi-fault unit=%s irq=normal", self->kind->pmu);
}

/* A reader comes straight after the stall, and then only after the timer and the interrupt. */
TEST_F(ddrc_v1, a_stall_that_hides_wraps_is_marked)
{
	for (int delay_ms = 0; delay_ms <= 20; delay_ms += 20) {
		int fd = open_code(self->kind, 1);
		unsigned long long stall_ms;

		burst(self->kind, 1, 1000);
		event_count(fd);
		stall_ms = fast_stream(self->kind, 1, 2 * turn(self->kind) + 5);
		traffic("stall ms=%llu", stall_ms);
		if (delay_ms)
			sleep_ms(delay_ms);
		EXPECT_TRUE(is_partial(event_read(fd), 1000));
		EXPECT_TRUE(counts_on(self->kind, fd));
		close(fd);
	}
}

/* If counters saturate, each turn costs the tenth of it that follows the last read. */
TEST_F(ddrc_v1, a_steady_load_scales_right_over_many_turns)
{
	unsigned long long rate = fast_rate(self->kind);
	struct reading reading;

	traffic("hisi unit=%s event=1 rate=%llu", self->kind->pmu, rate);
	for (int i = 0; i < 30; i++) {
		sleep_ms(turn(self->kind) / (rate / 100));
		reading = event_read(self->fd);
	}
	EXPECT_TRUE(fabs(share_of_rate(reading, rate) - 1) < 0.001);
	EXPECT_LT(reading.enabled * 0.85, reading.running);
}

TEST_HARNESS_MAIN
