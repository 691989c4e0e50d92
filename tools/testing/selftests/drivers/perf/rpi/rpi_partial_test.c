// SPDX-License-Identifier: GPL-2.0
/* On either monitor, a reset or a stall costs its own span, and the times say so. */

#include <errno.h>

#include "kselftest_harness.h"
#include "lib/rule.h"
#include "lib/vpu.h"

BEFORE_TESTS(need_pmu("rpi"));

#define EVENT	RPI_PMU "/monitor=%d,bus=%d,counter=%d/"

/* At this rate a wait counter wraps in a stall of STALL_MS, and a beat counter does not. */
constexpr int RATE = 500000000;
constexpr int STALL_MS = 1100;

FIXTURE(monitor) {};

FIXTURE_VARIANT(monitor) {
	int number;
};

FIXTURE_VARIANT_ADD(monitor, system) { RPI_SYSTEM };
FIXTURE_VARIANT_ADD(monitor, vpu) { RPI_VPU };

FIXTURE_SETUP(monitor)
{
	vpu_restore();
}

FIXTURE_TEARDOWN(monitor)
{
	traffic("stop");
}

static int open_stream(int leader, int flags, int monitor, int counter)
{
	traffic("axi monitor=%d bus=1 counter=%s rate=%d", monitor, rpi_suffixes[counter], RATE);
	return event_open(leader, flags, EVENT, monitor, 1, counter);
}

TEST_F(monitor, reset_costs_one_interval)
{
	int fd = open_stream(NO_LEADER, 0, variant->number, RTRANS);
	struct reading reading;

	for (int interval = 0; interval < 10; interval++) {
		sleep_ms(150);
		if (interval == 4)
			traffic("axi-reset monitor=%d", variant->number);
		sleep_ms(50);
		EXPECT_RATE(event_read(fd), RATE, 0.5);
	}
	reading = final_reading(fd);
	EXPECT_RATE(reading, RATE, 0.5);
	EXPECT_MISSED_MS(reading, 1, 220);
}

/* perf does not tell an unpatched kernel's driver that an event which waits is disabled. */
TEST(a_wait_before_a_disable_does_not_mark_a_later_interval)
{
	int pinned[RPI_WATCHERS], fd;
	struct reading before;

	for (int bus = 0; bus < RPI_WATCHERS; bus++)
		pinned[bus] = event_open(NO_LEADER, EVENT_PINNED, EVENT, RPI_SYSTEM, bus, RTRANS);
	fd = event_open(NO_LEADER, 0, EVENT, RPI_SYSTEM, RPI_WATCHERS, RTRANS);
	sleep_ms(10);
	event_disable(fd);
	for (int bus = 0; bus < RPI_WATCHERS; bus++)
		close(pinned[bus]);

	before = event_read(fd);
	event_enable(fd);
	rpi_burst(RPI_SYSTEM, RPI_WATCHERS, 1, RTRANS, 1000);
	EXPECT_TRUE(is_exact(interval(before, event_read(fd)), 1000));
}

TEST_F(monitor, reset_of_the_other_monitor_costs_nothing)
{
	int fd = open_stream(NO_LEADER, 0, variant->number, RTRANS);
	struct reading reading;

	sleep_ms(200);
	traffic("axi-reset monitor=%d", !variant->number);
	sleep_ms(200);
	reading = final_reading(fd);
	EXPECT_RATE(reading, RATE, 0.5);
	EXPECT_EQ(reading.enabled, reading.running);
}

TEST_F(monitor, reset_while_idle_costs_nothing)
{
	int fd = event_open(NO_LEADER, 0, EVENT, variant->number, 1, RTRANS);
	struct reading reading;

	settle();
	final_reading(fd);
	traffic("axi-reset");
	event_enable(fd);
	settle();
	rpi_burst(variant->number, 1, 1, RTRANS, 1000);
	reading = final_reading(fd);
	EXPECT_EQ(1000, reading.count);
	EXPECT_EQ(reading.enabled, reading.running);
}

/* The counter is at 0 before and after, so it gives no hint. */
TEST_F(monitor, reset_that_wipes_a_burst_is_marked)
{
	int fd = event_open(NO_LEADER, 0, EVENT, variant->number, 1, RTRANS);
	struct reading reading;

	settle();
	rpi_burst(variant->number, 1, 1, RTRANS, 1000);
	traffic("axi-reset");
	reading = final_reading(fd);
	EXPECT_EQ(0, reading.count);
	EXPECT_LT(reading.running, reading.enabled);
}

TEST_F(monitor, users_who_come_after_a_reset_count)
{
	int gone = event_open(NO_LEADER, 0, EVENT, variant->number, 0, RTRANS);
	int old = event_open(NO_LEADER, 0, EVENT, variant->number, 1, RTRANS), fds[2];
	struct reading reading;

	/* One newcomer gets the first watcher, which is then the only one that is programmed. */
	settle();
	close(gone);
	settle();
	traffic("axi-reset");
	fds[0] = event_open(NO_LEADER, 0, EVENT, variant->number, 0, RTRANS);
	settle();
	rpi_burst(variant->number, 0, 1, RTRANS, 1000);
	reading = final_reading(fds[0]);
	EXPECT_TRUE(reading.count == 1000 || (!reading.count && reading.running < reading.enabled));

	/* The other shares the watcher of the event that was there before. */
	fds[1] = event_open(NO_LEADER, 0, EVENT, variant->number, 1, RTRANS);
	settle();
	rpi_burst(variant->number, 1, 1, RTRANS, 77);
	reading = final_reading(fds[1]);
	EXPECT_EQ(77, reading.count);
	EXPECT_EQ(reading.enabled, reading.running);
	reading = final_reading(old);
	EXPECT_EQ(77, reading.count);
	EXPECT_LT(reading.running, reading.enabled);
}

static void stall_and_read(struct __test_metadata *_metadata, int monitor, int pause_ms)
{
	int beats = open_stream(NO_LEADER, 0, monitor, RTRANS);
	int waits = open_stream(NO_LEADER, 0, monitor, RWAIT);
	struct reading reading;

	sleep_ms(500);
	traffic("stall ms=%d", STALL_MS);
	if (pause_ms)
		sleep_ms(pause_ms);
	reading = event_read(waits);
	EXPECT_RATE(reading, RATE, 0.5);
	EXPECT_MISSED_MS(reading, STALL_MS, STALL_MS + 220);

	sleep_ms(500);
	reading = final_reading(waits);
	EXPECT_RATE(reading, RATE, 0.5);
	EXPECT_MISSED_MS(reading, STALL_MS, STALL_MS + 220);
	reading = final_reading(beats);
	EXPECT_RATE(reading, RATE, 0.5);
	EXPECT_EQ(reading.enabled, reading.running);
}

TEST_F(monitor, stall_is_marked_where_it_can_hide_a_wrap)
{
	stall_and_read(_metadata, variant->number, 1);
}

TEST_F(monitor, stall_is_marked_if_a_read_beats_the_late_timer)
{
	stall_and_read(_metadata, variant->number, 0);
}

struct group_reading {
	uint64_t members;
	uint64_t enabled;
	uint64_t running;
	uint64_t counts[3];
};

/* Lead a group that is read with its times. @counter is negative for cpu-clock. */
static int open_leader(int monitor, int counter)
{
	struct perf_event_attr attr;
	int cpu = event_parse(&attr, EVENT, monitor, 1, counter < 0 ? 0 : counter);

	if (counter < 0) {
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = PERF_COUNT_SW_CPU_CLOCK;
	}
	attr.read_format |= PERF_FORMAT_GROUP;
	attr.disabled = 1;
	attr.pinned = counter == RMAX;
	return attr_open(&attr, -1, cpu, NO_LEADER);
}

static void run_through_a_stall(int leader)
{
	event_enable(leader);
	sleep_ms(500);
	traffic("stall ms=%d", STALL_MS);
	sleep_ms(500);
}

TEST_F(monitor, group_of_sums_loses_a_span_together)
{
	int leader = open_leader(variant->number, RTRANS);
	struct group_reading group;

	traffic("axi monitor=%d bus=1 counter=rtrans rate=%d", variant->number, RATE);
	open_stream(leader, 0, variant->number, RWAIT);
	run_through_a_stall(leader);
	ASSERT_LT(0, read(leader, &group, sizeof(group)));
	for (int i = 0; i < 2; i++) {
		struct reading reading = { group.counts[i], group.enabled, group.running };

		EXPECT_RATE(reading, RATE, 0.5);
		EXPECT_MISSED_MS(reading, STALL_MS, STALL_MS + 320);
	}
}

/* perf would scale the leader's own value too, so these groups cannot show a partial time. */
static void check_unscalable_group(struct __test_metadata *_metadata, int monitor, int counter)
{
	int leader = open_leader(monitor, counter);
	struct group_reading group;
	ssize_t length;

	open_stream(leader, 0, monitor, RWAIT);
	run_through_a_stall(leader);
	ASSERT_EQ(-1, read(leader, &group, sizeof(group)));
	EXPECT_EQ(EIO, errno);

	/* Without our patches, perf reads a disabled group without asking the driver. */
	event_disable(leader);
	sleep_ms(10);
	length = read(leader, &group, sizeof(group));
	if (kernel_is_patched()) {
		ASSERT_EQ(-1, length);
		EXPECT_EQ(EIO, errno);
	} else {
		ASSERT_LT(0, length);
		EXPECT_EQ(0, group.running);
	}
}

TEST_F(monitor, partial_group_with_a_software_leader_fails)
{
	check_unscalable_group(_metadata, variant->number, -1);
}

TEST_F(monitor, partial_group_with_a_peak_fails)
{
	check_unscalable_group(_metadata, variant->number, RMAX);
}

TEST_HARNESS_MAIN
