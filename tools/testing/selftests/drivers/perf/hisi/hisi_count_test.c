// SPDX-License-Identifier: GPL-2.0
/* What holds for every kind of HiSilicon unit: codes, overflows, and the bits of others. */

#include <errno.h>
#include <math.h>

#include "kselftest_harness.h"
#include "lib/hisi_kinds.h"

BEFORE_TESTS(need_pmu("hisi"));

/* More accesses than any one system call or interrupt below makes */
constexpr int POSITIONS = 20;

/* A test whose body runs for each kind of unit that meets a condition */
#define KIND_TEST(name, condition)							\
	static void name##_on(struct __test_metadata *_metadata,			\
			      const struct hisi_kind *kind);				\
	TEST_F_TIMEOUT(kinds, name, 100000)						\
	{										\
		const struct hisi_kind *kind = nullptr;					\
											\
		while ((kind = hisi_next_kind(kind))) {					\
			self->pmu = kind->pmu;						\
			if (condition)							\
				name##_on(_metadata, kind);				\
			traffic("stop");						\
		}									\
		ASSERT_NE(NULL, self->pmu);						\
	}										\
	static void name##_on(struct __test_metadata *_metadata, const struct hisi_kind *kind)

FIXTURE(kinds) {
	const char *pmu;
};

FIXTURE_SETUP(kinds)
{
}

/* Tests use ASSERT, so that they stop at the unit that fails. */
FIXTURE_TEARDOWN(kinds)
{
	if (!__test_passed(_metadata))
		TH_LOG("on %s", self->pmu);
	traffic("stop");
}

static int open_code(const struct hisi_kind *kind, int code)
{
	return event_open(NO_LEADER, 0, "%s/event=%d/", kind->pmu, code);
}

static void burst(const struct hisi_kind *kind, int code, unsigned long long count)
{
	traffic("hisi unit=%s event=%d count=%llu", kind->pmu, code, count);
}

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
	return event_count(fd);
}

/* The ITS has no interrupt, and is polled. */
static bool interrupts(const struct hisi_kind *kind)
{
	return kind->width < 64 && !strstr(kind->pmu, "_its");
}

static uint64_t turn(const struct hisi_kind *kind)
{
	return 1ULL << kind->width;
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

KIND_TEST(an_event_opened_on_any_cpu_counts_once_on_one_counter, true)
{
	struct perf_event_attr attr;
	int fds[6];

	event_parse(&attr, "%s/event=1/", kind->pmu);
	for (int cpu = 0; cpu < ARRAY_SIZE(fds); cpu++) {
		fds[cpu] = attr_open(&attr, -1, cpu, NO_LEADER);
		ASSERT_LE(0, fds[cpu]);
	}
	ASSERT_EQ(1, __builtin_popcountll(hisi_state(kind->pmu, "counters")));
	burst(kind, 1, 500);
	for (int cpu = 0; cpu < ARRAY_SIZE(fds); cpu++) {
		ASSERT_EQ(500, event_count(fds[cpu]));
		close(fds[cpu]);
	}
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
		ASSERT_EQ((i + 1) * (quarter + 1), event_count(fd));
	}
	close(fd);
}

KIND_TEST(many_turns_without_a_read, kind->width < 64)
{
	unsigned long long rate = kind->width == 32 ? 1000000000 : 800000000000;
	unsigned long long total = 3 * turn(kind) + 12345;
	int fds[] = { open_code(kind, 1), open_code(kind, 2) };

	/* The two overflow at different times. */
	traffic("hisi unit=%s event=1 rate=%llu count=%llu", kind->pmu, rate, total);
	traffic("hisi unit=%s event=2 rate=%llu count=%llu", kind->pmu, rate + rate / 7, total);
	sleep_ms((total / rate + 1) * 1000);
	for (int i = 0; i < ARRAY_SIZE(fds); i++) {
		ASSERT_EQ(total, event_count(fds[i]));
		close(fds[i]);
	}
}

/* A whole turn shows only in the flag; the shorter one also makes the value fall, at times. */
KIND_TEST(overflow_at_every_access_of_a_read, interrupts(kind))
{
	const uint64_t amounts[] = { turn(kind), turn(kind) - turn(kind) / 8 };
	int fd = open_code(kind, 1);
	uint64_t total = 0;

	/* Enough overflows that reads take care of to look like a stuck interrupt */
	for (int i = 0; i < 240; i++) {
		uint64_t amount = amounts[i % 2], during;

		burst_at(kind, i / 120, amount);
		during = event_count(fd);
		ASSERT_TRUE(during == total || during == total + amount);
		total += amount;
		ASSERT_EQ(total, event_count(fd));
	}
	close(fd);
}

KIND_TEST(traffic_at_every_access_of_the_interrupt, interrupts(kind))
{
	int fd = open_code(kind, 1), other = open_code(kind, 2);

	for (int position = 0; position < POSITIONS; position++) {
		burst_at(kind, position, 1000);
		burst(kind, 1, turn(kind));
		await_interrupts();
		ASSERT_EQ((position + 1) * (turn(kind) + 1000), settled_count(fd));
	}
	ASSERT_EQ(0, event_count(other));
	close(other);
	close(fd);
}

/* No read may help here: a flag that is left up can keep the next interrupt away. */
KIND_TEST(a_second_overflow_at_every_access_of_the_interrupt, interrupts(kind))
{
	int fd = open_code(kind, 1), other = open_code(kind, 2);

	for (int position = 0; position < 6; position++) {
		burst_at(kind, position, turn(kind));
		for (int i = 0; i < 3; i++) {
			burst(kind, 2, turn(kind));
			await_interrupts();
		}
		ASSERT_EQ(0, hisi_state(kind->pmu, "status"));
		ASSERT_EQ((position + 1) * turn(kind), event_count(fd));
		ASSERT_EQ((position + 1) * turn(kind) * 3, event_count(other));
	}
	close(other);
	close(fd);
}

/* At its own start or stop, an event gets all of a burst or none, and leaves none to the next. */
KIND_TEST(overflow_at_every_access_of_a_start_or_stop, interrupts(kind))
{
	int other = open_code(kind, 2);

	for (int i = 0; i < 2 * POSITIONS; i++) {
		bool starts = i % 2;
		int fd = event_open(NO_LEADER, starts ? EVENT_DISABLED : 0, "%s/event=1/",
				    kind->pmu);
		uint64_t count;

		burst_at(kind, i / 2, turn(kind) + 9);
		if (starts)
			event_enable(fd);
		else
			event_disable(fd);
		ASSERT_EQ(0, settled_count(other));
		count = event_count(fd);
		ASSERT_TRUE(count == 0 || count == turn(kind) + 9);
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

KIND_TEST(a_spurious_or_lost_interrupt_does_no_harm, interrupts(kind))
{
	int fd;

	traffic("hisi-fault unit=%s irq=spurious", kind->pmu);
	fd = open_code(kind, 1);
	traffic("hisi-fault unit=%s irq=spurious", kind->pmu);
	traffic("hisi-fault unit=%s irq=lost", kind->pmu);
	burst(kind, 1, turn(kind) + 3);
	ASSERT_EQ(turn(kind) + 3, settled_count(fd));
	traffic("hisi-fault unit=%s irq=normal", kind->pmu);
	close(fd);
}

TEST_HARNESS_MAIN
