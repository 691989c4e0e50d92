// SPDX-License-Identifier: GPL-2.0
/* With the overflow interrupt, cluster 0 needs no timer. */

#include "kselftest_harness.h"
#include "lib/cm3.h"

BEFORE_TESTS(need_pmu("cm3"));

TEST(ten_seconds_of_cycles_take_four_interrupts)
{
	uint64_t cycles = cm3_get(0, "cycles");
	int fd = cm3_open(0, "cycles");
	struct accesses start = traffic_accesses();

	sleep_ms(10000);
	/* One write each, to clear the flag */
	EXPECT_EQ(4, accesses_since(start).writes);
	EXPECT_GE(4 * 6, bus_accesses_since(start));
	event_disable(fd);
	EXPECT_LE(18000000000, event_count(fd));
	EXPECT_EQ(cm3_get(0, "cycles") - cycles, event_count(fd));
}

TEST(the_timer_stops_when_a_rest_ends)
{
	int fd = cm3_open(0, "mem_reads");
	struct accesses start;

	cm3_send_reads(0, UINT32_MAX);
	EXPECT_EQ(UINT32_MAX, event_count(fd));
	cm3_send_reads(0, 2);
	sleep_ms(2000);

	start = traffic_accesses();
	sleep_ms(20000);
	EXPECT_EQ(0, bus_accesses_since(start));
	EXPECT_EQ(UINT32_MAX + 2ULL, event_count(fd));
}

TEST(a_counter_that_is_closed_at_rest_leaves_no_timer_or_storm)
{
	int other = cm3_open(0, "mem_writes"), fd = cm3_open(0, "mem_reads");
	struct accesses start;

	traffic("cm3-choose flag-at-wrap=0 flag-returns=1");
	cm3_send_reads(0, UINT32_MAX);
	close(fd);

	start = traffic_accesses();
	sleep_ms(5000);
	EXPECT_EQ(0, bus_accesses_since(start));
	EXPECT_EQ(0, event_count(other));
}

TEST_HARNESS_MAIN
