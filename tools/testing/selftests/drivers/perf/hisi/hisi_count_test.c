// SPDX-License-Identifier: GPL-2.0
/* What holds for every kind of HiSilicon unit: codes, wraps, and the bits of others. */

#include <errno.h>
#include <math.h>

#include "lib/hisi_kind_test.h"

BEFORE_TESTS(need_pmu("hisi"));

/* More accesses than any one system call or interrupt below makes */
constexpr int POSITIONS = 20;
constexpr int BOARD_CPUS = 6;

/* A burst of event 1 just before the driver's access number @position from now */
static void burst_at(const struct hisi_kind *kind, int position, unsigned long long count)
{
	traffic("hisi unit=%s event=1 count=%llu after=%d", kind->pmu, count, position);
}

/* Make enough accesses for that burst to arrive, and let its interrupt be handled. */
static uint64_t settled_count(int fd)
{
	for (int i = 0; i < POSITIONS; i++)
		event_count(fd);
	await_interrupts();
	return hisi_whole_count(fd);
}

KIND_TEST(highest_code_counts_and_the_next_is_refused, true)
{
	int fd = open_code(kind, kind->max_code);

	burst(kind, kind->max_code, 77);
	ASSERT_EQ(77, event_count(fd));
	close(fd);
	ASSERT_EQ(-EINVAL, event_try_open(NO_LEADER, 0, "%s/config=%d/", kind->pmu,
					  kind->max_code + 1));
	ASSERT_EQ(-EINVAL, event_try_open(NO_LEADER, 0, "%s/config=0x161/", kind->pmu));
}

KIND_TEST(each_counter_counts_its_own_event_as_others_leave, true)
{
	int fds[kind->counters];

	for (int i = 0; i < kind->counters; i++)
		fds[i] = open_code(kind, i);
	for (int first = 0; first < kind->counters; first++) {
		for (int i = 0; i < kind->counters; i++)
			burst(kind, i, 100 + i);
		for (int i = first; i < kind->counters; i++)
			ASSERT_EQ((first + 1) * (100 + i), event_count(fds[i]));
		close(fds[first]);
	}
	ASSERT_EQ(0, hisi_state(kind->pmu, "enabled"));
	ASSERT_EQ(0, hisi_state(kind->pmu, "counters"));
}

/* Such a start replaces whole registers of event codes, without reading them. */
KIND_TEST(a_full_group_starts_at_once_after_another_event, true)
{
	int fds[kind->counters];

	close(open_code(kind, 3));
	for (int i = 0; i < kind->counters; i++)
		fds[i] = event_open(i ? fds[0] : NO_LEADER, i ? 0 : EVENT_DISABLED, "%s/event=%d/",
				    kind->pmu, i);
	event_enable(fds[0]);
	for (int i = 0; i < kind->counters; i++) {
		burst(kind, i, 100 + i);
		ASSERT_EQ(100 + i, hisi_whole_count(fds[i]));
	}
	for (int i = 0; i < kind->counters; i++)
		close(fds[i]);
}

/* The model fails the run if the driver puts an old value back into an unlisted bit. */
KIND_TEST(multiplexing_while_firmware_changes_other_bits, true)
{
	int nr = fmin(kind->counters * 3 / 2, kind->max_code + 1);
	int fds[nr];

	for (int i = 0; i < nr; i++) {
		traffic("hisi unit=%s event=%d rate=%d", kind->pmu, i, (i + 1) * 10000000);
		fds[i] = open_code(kind, i);
		traffic("hisi-scramble unit=%s", kind->pmu);
	}
	for (int i = 0; i < 15; i++) {
		sleep_ms(20);
		traffic("hisi-scramble unit=%s", kind->pmu);
	}
	for (int i = 0; i < nr; i++) {
		ASSERT_TRUE(fabs(share_of_rate(event_read(fds[i]), (i + 1) * 1e7) - 1) < 0.01);
		close(fds[i]);
	}
}

KIND_TEST(an_event_counts_on_any_cpu_but_not_through_two, true)
{
	struct perf_event_attr attr;

	event_parse(&attr, "%s/event=1/", kind->pmu);
	for (int cpu = 0; cpu < BOARD_CPUS; cpu++) {
		int fd = attr_open(&attr, -1, cpu, NO_LEADER);

		ASSERT_LE(0, fd);
		ASSERT_EQ(-EINVAL, attr_open(&attr, -1, (cpu + 1) % BOARD_CPUS, NO_LEADER));
		burst(kind, 1, 500);
		ASSERT_EQ(500, hisi_whole_count(fd));
		close(fd);
	}
}

KIND_TEST(a_read_of_steady_traffic_is_one_access, true)
{
	int fd = open_code(kind, 1);
	struct accesses used;

	for (int i = 0; i < 10; i++) {
		/* The first read has no earlier rise to go by. */
		if (i == 1)
			used = traffic_accesses();
		burst(kind, 1, 1000000);
		ASSERT_EQ((i + 1) * 1000000, hisi_whole_count(fd));
	}
	used = accesses_since(used);
	ASSERT_EQ(9, used.reads + used.writes);
	close(fd);
}

KIND_TEST(closing_a_neighbour_loses_nothing, true)
{
	int fd = open_code(kind, 1);

	for (int position = 0; position < POSITIONS; position++) {
		int neighbour = open_code(kind, 2);

		burst_at(kind, position, 1000);
		close(neighbour);
		ASSERT_EQ((position + 1) * 1000, settled_count(fd));
	}
	close(fd);
}

KIND_TEST(counters_pass_through_zero, true)
{
	uint64_t quarter = 1ULL << (kind->width - 2);
	int fd = open_code(kind, 1);

	for (int i = 0; i < 4; i++) {
		burst(kind, 1, quarter + 1);
		ASSERT_EQ((i + 1) * (quarter + 1), hisi_whole_count(fd));
	}
	close(fd);
}

KIND_TEST(many_turns_without_a_read, kind->width < 64)
{
	const uint64_t totals[] = { 3 * turn(kind) + 12345, 2 * turn(kind) };
	int fds[] = { open_code(kind, 1), open_code(kind, 2) };

	fast_stream(kind, 2, totals[1]);
	sleep_ms(fast_stream(kind, 1, totals[0]));
	for (int i = 0; i < ARRAY_SIZE(fds); i++) {
		ASSERT_EQ(totals[i], hisi_whole_count(fds[i]));
		close(fds[i]);
	}
}

/* Most of these bursts wrap the counter. One of a whole turn would be beyond any top rate. */
static uint64_t most_of_a_turn(const struct hisi_kind *kind)
{
	return turn(kind) - turn(kind) / 8;
}

KIND_TEST(wrap_at_every_access_of_a_read, interrupts(kind))
{
	uint64_t amount = most_of_a_turn(kind), total = 0;
	int fd = open_code(kind, 1);

	for (int i = 0; i < 16; i++) {
		uint64_t during;

		burst_at(kind, i / 8, amount);
		during = event_count(fd);
		ASSERT_TRUE(during == total || during == total + amount);
		total += amount;
		ASSERT_EQ(total, settled_count(fd));
	}
	close(fd);
}

/* A flag that the handler leaves up can keep the next interrupt away. */
KIND_TEST(a_second_wrap_at_every_access_of_the_interrupt, interrupts(kind))
{
	int fd = open_code(kind, 1), other = open_code(kind, 2);
	uint64_t amount = most_of_a_turn(kind);

	for (int position = 0; position < 8; position++) {
		burst_at(kind, position, amount);
		burst(kind, 2, amount);
		await_interrupts();
		ASSERT_EQ((position + 1) * amount, settled_count(fd));
		ASSERT_EQ((position + 1) * amount, hisi_whole_count(other));
		ASSERT_EQ(0, hisi_state(kind->pmu, "status"));
	}
	close(other);
	close(fd);
}

/* At its own start or stop, an event gets all of a burst or none, and leaves none to the next. */
KIND_TEST(wrap_at_every_access_of_a_start_or_stop, interrupts(kind))
{
	uint64_t amount = most_of_a_turn(kind);
	int other = open_code(kind, 2);

	for (int i = 0; i < 2 * POSITIONS; i++) {
		bool starts = i % 2;
		int fd = event_open(NO_LEADER, starts ? EVENT_DISABLED : 0, "%s/event=1/",
				    kind->pmu);
		uint64_t count;

		burst_at(kind, i / 2, amount);
		if (starts)
			event_enable(fd);
		else
			event_disable(fd);
		ASSERT_EQ(0, settled_count(other));
		count = event_count(fd);
		ASSERT_TRUE(count == 0 || count == amount);
		/* Well inside the run, or well outside it */
		if (i < 2 || i >= 2 * POSITIONS - 2)
			ASSERT_EQ(starts != (i < 2), count != 0);

		event_enable(fd);
		burst(kind, 1, 5);
		ASSERT_EQ(count + 5, settled_count(fd));
		close(fd);
	}
	close(other);
}

TEST_HARNESS_MAIN
