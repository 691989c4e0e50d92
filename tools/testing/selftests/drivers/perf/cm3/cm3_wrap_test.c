// SPDX-License-Identifier: GPL-2.0
/* The CM3's 32-bit counters give exact totals, wherever their flags rise. For any board. */

#include "kselftest_harness.h"
#include "lib/cm3.h"

BEFORE_TESTS(need_pmu("cm3"));

FIXTURE(wrap) {
	int cluster;
};

FIXTURE_VARIANT(wrap) {
	const char *choices;
};

FIXTURE_VARIANT_ADD(wrap, flag_at_top) { "flag-at-wrap=0 flag-returns=0" };
FIXTURE_VARIANT_ADD(wrap, flag_returns) { "flag-at-wrap=0 flag-returns=1" };
FIXTURE_VARIANT_ADD(wrap, flag_at_wrap) { "flag-at-wrap=1 flag-returns=0" };

FIXTURE_SETUP(wrap)
{
	self->cluster = last_cluster();
	/* Reads from elsewhere would wait for an IPI, and not be tight. */
	pin_to_cpu(pmu_cpu(self->cluster ? "mips_cm3_pmu_1" : "mips_cm3_pmu_0"));
	traffic("cm3-choose %s", variant->choices);
}

FIXTURE_TEARDOWN(wrap)
{
	traffic("stop");
}

TEST_F_TIMEOUT(wrap, ten_minutes_at_two_events_a_cycle, 700)
{
	uint64_t cycles = cm3_get(self->cluster, "cycles"), counts[3];
	int group = cm3_open_full_group(self->cluster);

	event_enable(group);
	traffic("cm3 cluster=%d event=3 direction=0 rate=%llu count=%llu", self->cluster,
		CM3_TOP_RATE, 600 * CM3_TOP_RATE);
	traffic("cm3 cluster=%d event=3 direction=1 rate=%llu count=%llu", self->cluster,
		CM3_HZ / 7, 600 * (CM3_HZ / 7));
	sleep_ms(601000);
	event_disable(group);
	ASSERT_EQ(3, group_read(group, counts, 3));
	EXPECT_EQ(cm3_get(self->cluster, "cycles") - cycles, counts[0]);
	EXPECT_LE(601 * CM3_HZ, counts[0]);
	EXPECT_EQ(600 * CM3_TOP_RATE, counts[1]);
	EXPECT_EQ(600 * (CM3_HZ / 7), counts[2]);
}

/* Each round reads in a tight loop while the counter passes 0, at another phase. */
TEST_F_TIMEOUT(wrap, tight_reads_across_wraps, 100)
{
	int fd = cm3_open(self->cluster, "mem_reads");
	uint64_t sent = 0;

	for (uint64_t round = 1; round <= 30; round++) {
		uint64_t count, before = round * CM3_TURN - 100 - round, deadline;

		cm3_stream_reads(self->cluster, before - sent);
		ASSERT_EQ(before, event_count(fd));
		sent = before + 200;
		traffic("cm3 cluster=%d event=3 rate=%llu count=200", self->cluster,
			(unsigned long long)round * 200000);
		for (deadline = now_ns() + 1000000000; before < sent; before = count) {
			count = event_count(fd);
			ASSERT_LE(before, count);
			ASSERT_GE(sent, count);
			ASSERT_GT(deadline, now_ns());
		}
	}
}

/* Two steps land before any two of the driver's accesses: to, from and over 0xffffffff. */
TEST_F_TIMEOUT(wrap, between_any_two_accesses, 200)
{
	/* An interrupt makes three accesses, and a read up to two. */
	constexpr int PLACES = 4;
	static const struct {
		int below, first, second;
	} moves[] = { { 2, 1, 1 }, { 2, 2, 1 }, { 1, 1, 1 }, { 3, 1, 1 }, { 3, 1, 3 } };
	int fd = cm3_open(self->cluster, "mem_reads");
	uint64_t sent = 0, top = 0;

	for (int i = 0; i < ARRAY_SIZE(moves) * PLACES * PLACES; i++) {
		int move = i / PLACES / PLACES, first_at = i / PLACES % PLACES;
		int second_at = first_at + i % PLACES;
		uint64_t count, start;

		top += CM3_TURN;
		start = top - moves[move].below;
		cm3_stream_reads(self->cluster, start - sent);
		ASSERT_EQ(start, event_count(fd));

		traffic("cm3 cluster=%d event=3 count=%d after=%d", self->cluster,
			moves[move].first, first_at);
		traffic("cm3 cluster=%d event=3 count=%d after=%d", self->cluster,
			moves[move].second, second_at);
		sent = start + moves[move].first + moves[move].second;
		for (int reads = 0; reads < 8; reads++, start = count) {
			count = event_count(fd);
			ASSERT_LE(start, count);
			ASSERT_GE(sent, count);
		}
		ASSERT_EQ(sent, count);

		cm3_send_reads(self->cluster, 10);
		sent += 10;
		ASSERT_EQ(sent, event_count(fd));
	}
}

/* Nobody reads, so the driver alone must tell a rest from whole turns. */
TEST_F(wrap, rest_at_the_top_then_whole_turns)
{
	int fd = cm3_open(self->cluster, "mem_reads");
	struct accesses start;

	cm3_stream_reads(self->cluster, CM3_TURN - 1);
	start = traffic_accesses();
	sleep_ms(10000);
	/* No storm: only 19 polls, each with a check of the programming and perhaps of the power */
	EXPECT_GE(19 * 7, bus_accesses_since(start));

	cm3_stream_reads(self->cluster, 3 * CM3_TURN);
	EXPECT_EQ(4 * CM3_TURN - 1, event_count(fd));
}

TEST_F(wrap, closed_at_the_top_beside_a_running_counter)
{
	int other = cm3_open(self->cluster, "mem_writes");
	int fd = cm3_open(self->cluster, "mem_reads");

	cm3_stream_reads(self->cluster, CM3_TURN - 1);
	event_disable(fd);
	EXPECT_EQ(CM3_TURN - 1, event_count(fd));

	traffic("cm3 cluster=%d event=3 direction=1 rate=%llu count=%llu", self->cluster,
		CM3_TOP_RATE, 2 * CM3_TURN + 5);
	sleep_ms(3000);
	EXPECT_EQ(2 * CM3_TURN + 5, event_count(other));

	event_enable(fd);
	cm3_send_reads(self->cluster, 3);
	EXPECT_EQ(CM3_TURN + 2, event_count(fd));
}

TEST_HARNESS_MAIN
