// SPDX-License-Identifier: GPL-2.0
/* The overflow interrupt of cluster 0 comes once a wrap, and never storms. */

#include "kselftest_harness.h"
#include "lib/cm3.h"

BEFORE_TESTS(need_pmu("cm3"));

/* How often the CM has interrupted since boot */
static uint64_t nr_interrupts(void)
{
	const char *text = strstr(file_text("/proc/interrupts"), "coherency-manager");
	uint64_t sum = 0;
	char *rest;

	while (text[-1] != ':')
		text--;
	for (uint64_t count; count = strtoull(text, &rest, 10), rest != text; text = rest)
		sum += count;
	return sum;
}

FIXTURE(interrupt) {};

/* The flag of a counter that rests at 0xffffffff then cannot be cleared. */
FIXTURE_SETUP(interrupt)
{
	traffic("cm3-choose flag-at-wrap=0 flag-returns=1");
	traffic("cm3-set cnt0=0 cnt1=0 ov=0");
}

FIXTURE_TEARDOWN(interrupt)
{
}

TEST_F(interrupt, ten_seconds_of_cycles_take_four)
{
	int fd = event_open(NO_LEADER, EVENT_DISABLED, "mips_cm3_pmu_0/cycles/");
	uint64_t cycles, before;

	/* Earlier software may have left the cycle counter running. */
	close(cm3_open(0, "cycles"));
	cycles = cm3_get(0, "cycles");
	before = nr_interrupts();
	event_enable(fd);
	sleep_ms(10000);
	event_disable(fd);
	EXPECT_EQ(4, nr_interrupts() - before);
	EXPECT_LE(10 * CM3_HZ, event_count(fd));
	EXPECT_EQ(cm3_get(0, "cycles") - cycles, event_count(fd));
}

TEST_F(interrupt, a_read_touches_only_a_counter_that_has_risen)
{
	int fd = cm3_open(0, "mem_reads");
	struct accesses start = traffic_accesses();

	cm3_send_reads(0, 5);
	EXPECT_EQ(5, event_count(fd));
	EXPECT_EQ(1, bus_accesses_since(start));
}

TEST_F(interrupt, a_rest_at_the_top_takes_one_and_the_next_wrap_another)
{
	int fd = cm3_open(0, "mem_reads");
	uint64_t before = nr_interrupts();

	cm3_stream_reads(0, CM3_TURN - 1);
	for (int i = 0; i < 200; i++) {
		close(cm3_open(0, "mem_writes"));
		ASSERT_EQ(CM3_TURN - 1, event_count(fd));
	}
	sleep_ms(2000);
	EXPECT_EQ(1, nr_interrupts() - before);

	cm3_send_reads(0, 2);
	sleep_ms(1000);
	before = nr_interrupts();
	cm3_stream_reads(0, CM3_TURN);
	EXPECT_EQ(1, nr_interrupts() - before);
	EXPECT_EQ(2 * CM3_TURN + 1, event_count(fd));
}

TEST_F(interrupt, a_counter_that_is_closed_at_the_top_raises_no_more)
{
	int other = cm3_open(0, "mem_writes"), fd = cm3_open(0, "mem_reads");
	uint64_t before = nr_interrupts();

	cm3_stream_reads(0, CM3_TURN - 1);
	close(fd);
	sleep_ms(5000);
	EXPECT_EQ(0, event_count(other));
	close(other);
	close(cm3_open(0, "cycles"));
	EXPECT_EQ(1, nr_interrupts() - before);
}

TEST_HARNESS_MAIN
