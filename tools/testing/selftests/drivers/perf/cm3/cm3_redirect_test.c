// SPDX-License-Identifier: GPL-2.0
/* A cluster without CPUs, on eyeq6h-io: what it costs, and an outside agent's power cuts. */

#include "kselftest_harness.h"
#include "lib/cm3.h"

BEFORE_TESTS(need_pmu("cm3"));

/*
 * Each trip to the cluster takes five accesses beside those to its counters: two
 * for the redirect lock, two to aim the window, and one for the power state.
 */
constexpr int TRIP = 5;

TEST(cost_of_a_group)
{
	int group = cm3_open_full_group(1);
	struct accesses start;

	/* The first use of a cluster takes one write more. */
	close(cm3_open(1, "cycles"));
	start = traffic_accesses();
	event_enable(group);
	EXPECT_EQ(TRIP + 4, bus_accesses_since(start));
	start = traffic_accesses();
	event_disable(group);
	EXPECT_EQ(TRIP + 5, bus_accesses_since(start));
}

TEST(cost_of_reading_and_polling)
{
	int fd = cm3_open(1, "mem_reads");
	struct accesses start = traffic_accesses();

	cm3_send_reads(1, 5);
	EXPECT_EQ(5, event_count(fd));
	EXPECT_EQ(TRIP + 1, bus_accesses_since(start));

	/* A counter that stands still may have lost its programming. */
	start = traffic_accesses();
	EXPECT_EQ(5, event_count(fd));
	EXPECT_EQ(TRIP + 2, bus_accesses_since(start));

	start = traffic_accesses();
	sleep_ms(10000);
	EXPECT_GE(19 * (TRIP + 2), bus_accesses_since(start));
}

/* The model fails the run at any access to a cluster that is off. */
FIXTURE(power) {
	int losses;
};

FIXTURE_SETUP(power)
{
	self->losses = cm3_power_losses(1);
}

FIXTURE_TEARDOWN(power)
{
	traffic("stop");
	traffic("cm3-power cluster=1 state=on");
}

TEST_F(power, opening_needs_it)
{
	for (int round = 1; round <= 2; round++) {
		int fd = cm3_open(1, "mem_reads");

		cm3_send_reads(1, round);
		EXPECT_EQ(round, event_count(fd));
		close(fd);
		traffic("cm3-power cluster=1 state=off");
		EXPECT_EQ(-ENODEV, cm3_try_open(1, "mem_reads"));
		traffic("cm3-power cluster=1 state=on");
	}
	EXPECT_EQ(self->losses, cm3_power_losses(1));
}

TEST_F(power, events_outlast_a_cut)
{
	int fd = cm3_open(1, "mem_reads");
	struct reading reading;

	cm3_send_reads(1, 1000);
	sleep_ms(1000);
	traffic("cm3-power cluster=1 state=off");
	sleep_ms(5000);
	traffic("cm3-power cluster=1 state=on");
	sleep_ms(1000);
	cm3_send_reads(1, 20);
	reading = event_read(fd);
	EXPECT_EQ(1020, reading.count);
	EXPECT_EQ(self->losses + 1, cm3_power_losses(1));

	/* Only the two edges are in doubt. In between there was no traffic to miss. */
	EXPECT_LT(0, uncounted_ms(reading));
	EXPECT_GE(2 * CM3_POLL_MS, uncounted_ms(reading));
}

TEST_F(power, a_cycle_half_way_through_a_steady_load_is_marked)
{
	int fd = cm3_open(1, "mem_reads");
	struct reading reading;

	traffic("cm3 cluster=1 event=3 rate=1000000");
	sleep_ms(1000);
	traffic("cm3-power cluster=1 state=cycle");
	sleep_ms(1000);
	reading = event_read(fd);
	EXPECT_LT(0, uncounted_ms(reading));
	EXPECT_GE(CM3_POLL_MS, uncounted_ms(reading));
	EXPECT_TRUE(scales_to(reading, 1000000, 0.1));
}

/* Starting another counter rewrites CTL, which is what shows the loss. */
TEST_F(power, a_cycle_just_before_another_event_starts_is_marked)
{
	int fd = cm3_open(1, "mem_reads");
	struct reading reading;

	cm3_send_reads(1, 1000);
	traffic("cm3-power cluster=1 state=cycle");
	cm3_open(1, "mem_writes");
	cm3_send_reads(1, 20);
	reading = event_read(fd);
	EXPECT_EQ(20, reading.count);
	EXPECT_GT(reading.enabled, reading.running);
}

/* Both readings find the cluster down, but an open has seen it up in between. */
TEST_F(power, a_spell_of_power_that_an_open_has_seen_is_marked)
{
	int fd = cm3_open(1, "mem_reads");
	struct reading last = {}, interval;

	traffic("cm3-power cluster=1 state=off");
	read_interval(fd, &last);
	traffic("cm3-power cluster=1 state=on");
	event_open(NO_LEADER, EVENT_DISABLED, "mips_cm3_pmu_1/cycles/");
	cm3_send_reads(1, 1000);
	traffic("cm3-power cluster=1 state=off");
	interval = read_interval(fd, &last);
	EXPECT_GT(interval.enabled, interval.running);

	sleep_ms(1000);
	interval = read_interval(fd, &last);
	EXPECT_EQ(interval.enabled, interval.running);
}

TEST_F(power, a_cycle_between_two_polls_is_noticed)
{
	int group = cm3_open_full_group(1);
	uint64_t counts[3];

	event_enable(group);
	cm3_send_reads(1, 1000);
	sleep_ms(1000);
	traffic("cm3-power cluster=1 state=cycle");
	sleep_ms(1000);
	cm3_send_reads(1, 20);
	ASSERT_EQ(3, group_read(group, counts, 3));
	EXPECT_EQ(1020, counts[1]);
	EXPECT_EQ(0, counts[2]);
	EXPECT_GT(2 * CM3_HZ, counts[0]);
	EXPECT_EQ(self->losses + 1, cm3_power_losses(1));
}

TEST_F(power, a_cycle_just_before_the_stop_is_marked)
{
	int fd = cm3_open(1, "mem_reads");
	struct reading reading;

	cm3_send_reads(1, 1000);
	EXPECT_EQ(1000, event_count(fd));
	cm3_send_reads(1, 20);
	traffic("cm3-power cluster=1 state=cycle");
	event_disable(fd);
	reading = event_read(fd);
	EXPECT_EQ(1000, reading.count);
	EXPECT_GT(reading.enabled, reading.running);
}

TEST_F(power, enabled_and_closed_while_off)
{
	int fd = event_open(NO_LEADER, EVENT_DISABLED, "mips_cm3_pmu_1/mem_reads/");
	struct accesses start;

	traffic("cm3-power cluster=1 state=off");
	event_enable(fd);
	traffic("cm3-power cluster=1 state=on");
	sleep_ms(1000);
	cm3_send_reads(1, 5);
	EXPECT_EQ(5, event_count(fd));
	EXPECT_LT(0, uncounted_ms(event_read(fd)));

	traffic("cm3-power cluster=1 state=off");
	sleep_ms(1000);
	close(fd);
	start = traffic_accesses();
	sleep_ms(5000);
	EXPECT_EQ(0, bus_accesses_since(start));
}

TEST_F(power, off_at_probe)
{
	int fd;

	traffic("cm3-power cluster=1 state=off");
	ASSERT_EQ(0, shell("drivers ours"));
	EXPECT_EQ(0, shell("dmesg | grep -q 'manager: mips_cm3_pmu_1: cluster powered down$'"));
	EXPECT_EQ(-ENODEV, cm3_try_open(1, "cycles"));

	/* As other software might leave it: about to overflow, which would stop all three */
	traffic("cm3-power cluster=1 state=on");
	traffic("cm3-set cluster=1 event=0x303 cnt0=0xfffffffe cnt1=9 ctl=0x60000150");
	fd = cm3_open(1, "mem_reads");
	cm3_send_reads(1, 5);
	EXPECT_EQ(5, event_count(fd));
}

TEST_HARNESS_MAIN
