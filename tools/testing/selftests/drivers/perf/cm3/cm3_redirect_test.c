// SPDX-License-Identifier: GPL-2.0
/* A cluster without CPUs, on eyeq6h-io: what it costs, and an outside agent's power cuts. */

#include "kselftest_harness.h"
#include "lib/cm3.h"

BEFORE_TESTS(need_pmu("cm3"));

TEST(cost_of_a_group)
{
	int group = cm3_open_full_group(1);
	uint64_t pairs = cm3_get(1, "redirects");
	struct accesses start = traffic_accesses();

	event_enable(group);
	event_disable(group);
	pairs = cm3_get(1, "redirects") - pairs;
	TH_LOG("%d pairs, %d accesses", (int)pairs, (int)bus_accesses_since(start));
	EXPECT_EQ(4, pairs);
	EXPECT_GE(28, bus_accesses_since(start));
}

TEST(cost_of_a_group_read_and_of_polling)
{
	int group = cm3_open_full_group(1);
	uint64_t pairs, counts[3];

	event_enable(group);
	pairs = cm3_get(1, "redirects");
	ASSERT_EQ(3, group_read(group, counts, 3));
	EXPECT_EQ(pairs + 2, cm3_get(1, "redirects"));

	/* One tick */
	sleep_ms(800);
	EXPECT_EQ(pairs + 4, cm3_get(1, "redirects"));

	sleep_ms(10000);
	pairs = cm3_get(1, "redirects") - pairs - 4;
	TH_LOG("%d pairs in 10 s", (int)pairs);
	EXPECT_GE(2 * 2 * 10, pairs);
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

	cm3_send_reads(1, 1000);
	sleep_ms(1000);
	traffic("cm3-power cluster=1 state=off");
	sleep_ms(2000);
	EXPECT_EQ(1000, event_count(fd));
	traffic("cm3-power cluster=1 state=on");
	sleep_ms(1000);
	cm3_send_reads(1, 20);
	EXPECT_EQ(1020, event_count(fd));
	EXPECT_EQ(self->losses + 1, cm3_power_losses(1));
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
	EXPECT_GT(2 * 1800000000ULL, counts[0]);
	EXPECT_EQ(self->losses + 1, cm3_power_losses(1));
}

TEST_F(power, a_cycle_just_before_the_stop_adds_nothing)
{
	int fd = cm3_open(1, "mem_reads");

	cm3_send_reads(1, 1000);
	EXPECT_EQ(1000, event_count(fd));
	traffic("cm3-power cluster=1 state=cycle");
	event_disable(fd);
	EXPECT_EQ(1000, event_count(fd));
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
	EXPECT_EQ(self->losses + 1, cm3_power_losses(1));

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
