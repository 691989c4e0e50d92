// SPDX-License-Identifier: GPL-2.0
/* The System monitor's sums, peaks and levels. Run it first after boot. */

#include <errno.h>
#include <math.h>

#include "kselftest_harness.h"
#include "lib/rpi.h"

BEFORE_TESTS(need_pmu("rpi"));

/* One count in each cycle of the bus clock */
constexpr unsigned long long FULL_RATE = 500000000;

#define EVENT		RPI_PMU "/bus=%d,counter=%d/"

static int open_counter(int bus, int counter)
{
	return event_open(NO_LEADER, 0, EVENT, bus, counter);
}

static void burst(int bus, int counter, unsigned int count)
{
	rpi_burst(RPI_SYSTEM, bus, 1, counter, count);
}

FIXTURE(system) {};

FIXTURE_SETUP(system)
{
	traffic("stop");
}

FIXTURE_TEARDOWN(system)
{
	traffic("stop");
}

TEST_F(system, first_use_is_a_group_on_two_buses)
{
	int leader = event_open(NO_LEADER, EVENT_DISABLED | EVENT_GROUP_READ, EVENT, 1, RTRANS);
	uint64_t counts[2];

	event_open(leader, 0, EVENT, 2, RTRANS);
	burst(1, RTRANS, 5);
	event_enable(leader);
	burst(1, RTRANS, 1000);
	burst(2, RTRANS, 2000);
	ASSERT_EQ(2, group_read(leader, counts, 2));
	EXPECT_EQ(1000, counts[0]);
	EXPECT_EQ(2000, counts[1]);
}

TEST_F_TIMEOUT(system, ten_minutes_at_full_rate_unread, 700)
{
	static const int sums[] = { ATWAIT, ATRANS, WWAIT, WTRANS, RWAIT, RTRANS, RATRANS };
	int nr_sums = rpi_chip()->nr_counters > RATRANS ? 7 : 6, fds[7];

	for (int i = 0; i < nr_sums; i++) {
		fds[i] = open_counter(i % RPI_WATCHERS, sums[i]);
		traffic("axi bus=%d counter=%s rate=%llu count=%llu", i % RPI_WATCHERS,
			rpi_suffixes[sums[i]], FULL_RATE, 600 * FULL_RATE + i);
	}
	sleep_ms(601 * 1000);
	for (int i = 0; i < nr_sums; i++)
		EXPECT_EQ(600 * FULL_RATE + i, event_count(fds[i]));
}

/* Polled alone, a beat counter gets a longer period than a wait counter allows. */
TEST_F_TIMEOUT(system, wait_counter_joins_a_beat_counter, 100)
{
	int beats = open_counter(1, RTRANS), waits;

	traffic("axi bus=1 counter=rtrans rate=%llu count=%llu", FULL_RATE, 40 * FULL_RATE);
	sleep_ms(30 * 1000);
	waits = open_counter(1, RWAIT);
	traffic("axi bus=1 counter=rwait rate=%llu count=%llu", FULL_RATE, 10 * FULL_RATE);
	sleep_ms(11 * 1000);
	EXPECT_EQ(40 * FULL_RATE, event_count(beats));
	EXPECT_EQ(10 * FULL_RATE, event_count(waits));
}

TEST_F(system, six_buses_multiplex_within_1_percent)
{
	int fds[6];

	for (int bus = 0; bus < 6; bus++) {
		traffic("axi bus=%d counter=wtrans rate=%d", bus, (bus + 1) * 10000000);
		fds[bus] = open_counter(bus, WTRANS);
	}
	sleep_ms(2000);
	for (int bus = 0; bus < 6; bus++) {
		struct reading reading = event_read(fds[bus]);
		double error = (share_of_rate(reading, (bus + 1) * 1e7) - 1) * 100;

		TH_LOG("bus %d: error %+.3f%%", bus, error);
		EXPECT_TRUE(fabs(error) <= 1);
		EXPECT_TRUE(fabs((double)reading.running / reading.enabled - 0.5) < 0.05);
	}
}

TEST_F(system, all_counters_of_three_buses_run_at_once)
{
	int fds[RPI_WATCHERS][RATRANS + 1];

	for (int bus = 0; bus < RPI_WATCHERS; bus++)
		for (int counter = 0; counter < rpi_chip()->nr_counters; counter++)
			fds[bus][counter] = open_counter(bus, counter);
	sleep_ms(100);
	for (int bus = 0; bus < RPI_WATCHERS; bus++)
		for (int counter = 0; counter < rpi_chip()->nr_counters; counter++) {
			struct reading reading;

			burst(bus, counter, 1 + 20 * bus + counter);
			reading = event_read(fds[bus][counter]);
			EXPECT_EQ(1 + 20 * bus + counter, reading.count);
			EXPECT_EQ(reading.enabled, reading.running);
		}
}

TEST_F(system, levels_are_not_summed_over_reads)
{
	int peak = open_counter(1, RMAX), level = open_counter(1, RPEND);
	static const int values[] = { 40, 255, 7, 0 }, peaks[] = { 40, 255, 255, 255 };

	for (int i = 0; i < 4; i++) {
		burst(1, RMAX, values[i]);
		burst(1, RPEND, values[i]);
		for (int reads = 0; reads < 3; reads++) {
			sleep_ms(300);
			EXPECT_EQ(peaks[i], event_count(peak));
			EXPECT_EQ(values[i], event_count(level));
		}
	}
}

TEST_F(system, peak_fills_its_register)
{
	uint64_t top = rpi_is("bcm283") ? (1 << 24) - 1 : (1 << 28) - 1;
	int peak = open_counter(1, AMAX);

	burst(1, AMAX, top);
	EXPECT_EQ(top, event_count(peak));
}

TEST_F(system, each_peak_is_of_its_own_run)
{
	int sum = open_counter(3, RTRANS), first, second, third;

	burst(3, RTRANS, 1000);
	burst(3, RMAX, 9000);
	first = open_counter(3, RMAX);
	burst(3, RMAX, 100);
	second = open_counter(3, RMAX);
	burst(3, RMAX, 700);
	third = open_counter(3, RMAX);
	burst(3, RMAX, 30);
	burst(3, RTRANS, 1);
	EXPECT_EQ(700, event_count(first));
	EXPECT_EQ(700, event_count(second));
	EXPECT_EQ(30, event_count(third));

	event_disable(first);
	burst(3, RMAX, 800);
	EXPECT_EQ(700, event_count(first));
	EXPECT_EQ(800, event_count(second));
	EXPECT_EQ(1001, event_count(sum));
}

TEST_F(system, reset_starts_a_new_peak_for_that_event_alone)
{
	int reset = open_counter(3, RMAX), other = open_counter(3, RMAX);

	burst(3, RMAX, 9000);
	event_reset(reset);
	burst(3, RMAX, 100);
	EXPECT_EQ(100, event_count(reset));
	EXPECT_EQ(9000, event_count(other));
}

TEST_F(system, peak_runs_throughout_while_sums_multiplex)
{
	struct reading reading;
	int peak;

	for (int bus = 1; bus < 6; bus++)
		open_counter(bus, ATRANS);
	peak = open_counter(0, RMAX);
	for (int latency = 1; latency <= 50; latency++) {
		burst(0, RMAX, latency);
		sleep_ms(7);
		EXPECT_EQ(latency, event_count(peak));
	}
	reading = event_read(peak);
	EXPECT_EQ(reading.enabled, reading.running);
}

TEST_F(system, fourth_level_is_visibly_not_counted)
{
	struct reading reading;

	for (int bus = 0; bus < RPI_WATCHERS; bus++)
		open_counter(bus, RMAX);
	EXPECT_EQ(-ENODATA, event_try_read(open_counter(RPI_WATCHERS, RPEND), &reading));
}

TEST_F(system, levels_join_only_a_pinned_group)
{
	int loose = event_open(NO_LEADER, 0, EVENT, 1, ATRANS);
	int pinned = event_open(NO_LEADER, EVENT_PINNED, EVENT, 1, ATRANS), peak;

	EXPECT_EQ(-EINVAL, event_try_open(loose, 0, EVENT, 1, RMAX));
	EXPECT_EQ(-EINVAL, event_try_open(loose, 0, EVENT, 1, RPEND));
	EXPECT_EQ(-EINVAL, event_try_open(open_counter(1, RMAX), 0, EVENT, 1, ATRANS));
	peak = event_open(pinned, 0, EVENT, 1, RMAX);
	burst(1, RMAX, 321);
	EXPECT_EQ(321, event_count(peak));
}

TEST_F(system, last_close_turns_the_watchers_off)
{
	int fds[] = { open_counter(1, ATRANS), open_counter(1, RTRANS), open_counter(2, ATRANS) };

	for (int i = 0; i < 3; i++) {
		EXPECT_EQ(i < 2 ? 2 : 1, atoi(traffic("watchers") + strlen("on=")));
		close(fds[i]);
	}
	EXPECT_EQ(0, atoi(traffic("watchers") + strlen("on=")));
}

TEST_HARNESS_MAIN
