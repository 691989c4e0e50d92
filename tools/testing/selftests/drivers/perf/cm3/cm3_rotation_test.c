// SPDX-License-Identifier: GPL-2.0
/* More events than counters, taking turns of the default length. For any board. */

#include "kselftest_harness.h"
#include "lib/cm3.h"

BEFORE_TESTS(need_pmu("cm3"));

constexpr int NR_IOCUS = 8;

/*
 * Count the requests at the first @nr_events IOCUs, as perf stat would. Each gets
 * the traffic @amount, which comes to @rate a second. Returns true if every
 * event took turns, and its estimate for the whole run is within @percent.
 */
static bool estimates_are_within(double percent, int nr_events, int run_ms, const char *amount,
				 double rate)
{
	int cluster = last_cluster(), fds[NR_IOCUS];
	bool all_good = true;
	uint64_t start;
	double seconds;

	for (int i = 0; i < nr_events; i++) {
		fds[i] = event_open(NO_LEADER, EVENT_DISABLED,
				    "mips_cm3_pmu_%d/iocu_requests,iocu%d/", cluster, i);
		traffic("cm3 cluster=%d event=2 iocu=%d %s", cluster, i, amount);
	}

	start = now_ns();
	for (int i = 0; i < nr_events; i++)
		event_enable(fds[i]);
	sleep_ms(run_ms);
	for (int i = 0; i < nr_events; i++)
		event_disable(fds[i]);
	seconds = (now_ns() - start) / 1e9;
	traffic("stop");

	for (int i = 0; i < nr_events; i++) {
		struct reading reading = event_read(fds[i]);
		double shown = share_of_rate(reading, rate) * reading.enabled / 1e9 / seconds;

		if (reading.running >= reading.enabled || fabs(shown - 1) > percent / 100) {
			ksft_print_msg("event %d of %d, %s: %.3f of the truth, %d ms uncounted\n",
				       i, nr_events, amount, shown, uncounted_ms(reading));
			all_good = false;
		}
		close(fds[i]);
	}
	return all_good;
}

static bool frames_are_estimated(int nr_events, int hz)
{
	char amount[32];

	snprintf(amount, sizeof(amount), "count=100000 hz=%d", hz);
	return estimates_are_within(15, nr_events, 10000, amount, 100000.0 * hz);
}

FIXTURE(turns) {};

FIXTURE_SETUP(turns)
{
}

FIXTURE_TEARDOWN(turns)
{
	traffic("stop");
}

TEST_F(turns, a_steady_load_for_a_second)
{
	for (int nr_events = 3; nr_events <= NR_IOCUS; nr_events++)
		EXPECT_TRUE(estimates_are_within(1, nr_events, 1000, "rate=100000000", 1e8));
}

/* On eyeq6h, time_enabled alone can be off by a tick, which is 4% of this run. */
/* perf does not offer the driver an event that is queued behind one that does not fit. */
TEST_F(turns, a_wait_too_short_for_perfs_clock_is_marked)
{
	int cluster = last_cluster(), fds[4];
	struct reading reading;

	sleep_ms(10);
	for (int i = 0; i < 4; i++)
		fds[i] = event_open(NO_LEADER, 0, "mips_cm3_pmu_%d/iocu_requests,iocu%d/",
				    cluster, i);
	traffic("cm3 cluster=%d event=2 iocu=3 count=1000", cluster);

	/* Enabling an event makes perf fill the counters again. */
	for (int i = 0; i < 3; i++)
		event_disable(fds[i]);
	event_enable(fds[0]);
	sleep_ms(10);

	reading = event_read(fds[3]);
	EXPECT_EQ(0, reading.count);
	EXPECT_LT(reading.running, reading.enabled);
	for (int i = 0; i < 4; i++)
		close(fds[i]);
}

TEST_F(turns, a_short_wait_marks_the_interval_between_two_reads)
{
	struct reading before, after;
	int cluster = last_cluster(), fds[3];

	for (int i = 0; i < 3; i++)
		fds[i] = event_open(NO_LEADER, i < 2 ? EVENT_PINNED : 0,
				    "mips_cm3_pmu_%d/iocu_requests,iocu%d/", cluster, i);
	sleep_ms(10);
	before = event_read(fds[2]);
	traffic("cm3 cluster=%d event=2 iocu=2 count=1000", cluster);

	for (int i = 0; i < 3; i++)
		event_disable(fds[i]);
	event_enable(fds[2]);
	sleep_ms(10);

	after = event_read(fds[2]);
	EXPECT_EQ(0, after.count);
	EXPECT_LT(after.running - before.running, after.enabled - before.enabled);
	for (int i = 0; i < 3; i++)
		close(fds[i]);
}

TEST_F(turns, five_events_each_get_a_turn_in_100_ms)
{
	EXPECT_TRUE(estimates_are_within(5, 5, 100, "rate=100000000", 1e8));
}

/* Five turns of a round length, such as perf's default of one tick, keep step with these. */
TEST_F_TIMEOUT(turns, one_burst_a_frame, 60)
{
	EXPECT_TRUE(frames_are_estimated(5, 50));
	EXPECT_TRUE(frames_are_estimated(5, 25));
	EXPECT_TRUE(frames_are_estimated(5, 60));
}

TEST_F_TIMEOUT(turns, every_frame_rate, 4000)
{
	for (int nr_events = 3; nr_events <= NR_IOCUS; nr_events++)
		for (int hz = 10; hz <= 60; hz++)
			EXPECT_TRUE(frames_are_estimated(nr_events, hz));
}

TEST_HARNESS_MAIN
