// SPDX-License-Identifier: GPL-2.0
/* Stalls, and overflow interrupts that are lost or false: a count is exact or marked. */

#include "kselftest_harness.h"
#include "lib/cm3.h"

BEFORE_TESTS(need_pmu("cm3"));

constexpr unsigned long long CTL_INT_EN = 1 << 30;

FIXTURE(fault) {};

FIXTURE_SETUP(fault)
{
}

FIXTURE_TEARDOWN(fault)
{
	traffic("stop");
}

TEST_F(fault, a_lost_interrupt_loses_nothing)
{
	int fd = cm3_open(0, "mem_reads");
	struct reading reading;

	traffic("cm3-set ctl=%llu", cm3_get(0, "ctl") & ~CTL_INT_EN);
	cm3_stream_reads(0, 3 * CM3_TURN + 5);
	reading = event_read(fd);
	EXPECT_EQ(3 * CM3_TURN + 5, reading.count);
	EXPECT_EQ(reading.enabled, reading.running);
}

TEST_F(fault, a_false_flag_adds_nothing)
{
	int fd = cm3_open(0, "mem_reads");
	struct reading reading;

	cm3_send_reads(0, 1000);
	traffic("cm3-set ov=7");
	sleep_ms(10);
	reading = event_read(fd);
	EXPECT_EQ(1000, reading.count);
	EXPECT_EQ(reading.enabled, reading.running);
}

TEST_F(fault, a_stall_that_can_hide_no_wrap_loses_nothing)
{
	int fd = cm3_open(0, "mem_reads");
	struct reading reading;

	traffic("cm3 event=3 rate=%llu count=%llu", CM3_TOP_RATE, 2 * CM3_TURN);
	traffic("stall ms=650");
	sleep_ms(2000);
	reading = event_read(fd);
	EXPECT_EQ(2 * CM3_TURN, reading.count);
	EXPECT_EQ(reading.enabled, reading.running);
}

TEST_F(fault, a_stall_of_two_wraps_is_marked)
{
	int fd = cm3_open(last_cluster(), "mem_reads");
	struct reading reading;

	traffic("cm3 cluster=%d event=3 rate=%llu", last_cluster(), CM3_TOP_RATE);
	sleep_ms(1000);
	traffic("stall ms=3000");
	sleep_ms(1000);
	reading = event_read(fd);

	/* It costs its own time and that since the last poll, and no more. */
	EXPECT_LE(2990, uncounted_ms(reading));
	EXPECT_GE(3000 + CM3_POLL_MS, uncounted_ms(reading));
	EXPECT_TRUE(scales_to(reading, CM3_TOP_RATE, 1));
}

/* Only the reads wrap. Unless the writes lose the same time, their ratio is wrong. */
TEST_F(fault, a_stall_costs_all_of_a_group_the_same_time)
{
	int cluster = last_cluster(), group = cm3_open_full_group(cluster);
	uint64_t counts[3];

	traffic("cm3 cluster=%d event=3 direction=0 rate=%llu", cluster, CM3_TOP_RATE);
	traffic("cm3 cluster=%d event=3 direction=1 rate=%llu", cluster, CM3_TOP_RATE / 1000);
	event_enable(group);
	sleep_ms(1000);
	traffic("stall ms=3000");
	sleep_ms(1000);
	ASSERT_EQ(3, group_read(group, counts, 3));
	ASSERT_LE(CM3_TOP_RATE, counts[1]);
	EXPECT_EQ(1000, llround((double)counts[1] / counts[2]));
}

TEST_HARNESS_MAIN
