// SPDX-License-Identifier: GPL-2.0
/* The VPU monitor behind firmware that fails, lies or is slow. */

#include <signal.h>
#include <sys/wait.h>

#include "kselftest_harness.h"
#include "lib/vpu.h"

BEFORE_TESTS(need_pmu("rpi"));

FIXTURE(fault) {};

FIXTURE_VARIANT(fault) {
	const char *shape;
};

FIXTURE_VARIANT_ADD(fault, status) { "status" };
FIXTURE_VARIANT_ADD(fault, dead) { "dead" };
FIXTURE_VARIANT_ADD(fault, refused) { "refused" };
FIXTURE_VARIANT_ADD(fault, unknown) { "unknown" };
FIXTURE_VARIANT_ADD(fault, silent) { "silent" };

FIXTURE_SETUP(fault)
{
	expect_in_log("Request 0x0003[08]045 returned status");
	expect_in_log("Firmware transaction 0x0003[08]045 timeout");
	expect_in_log("WARNING:.*rpi_firmware_property_list");
	vpu_restore();
}

FIXTURE_TEARDOWN(fault)
{
}

/* A dead address reads as a monitor that was reset does, so the driver must start afresh. */
static bool looks_like_a_reset(const char *shape)
{
	return !strcmp(shape, "dead");
}

/* Read a steady load every 200 ms. Each read must work, and be right for its running time. */
static void watch(struct __test_metadata *_metadata, int fd, int intervals)
{
	/* Under KASAN, the wake-ups at the two edges alone take 0.5% of the first interval. */
	double percent = strcmp(getenv("KERNEL"), "debug") ? 0.5 : 1;
	struct reading last = {};

	for (int i = 0; i < intervals; i++) {
		struct reading reading;

		sleep_ms(200);
		ASSERT_EQ(0, event_try_read(fd, &reading));
		EXPECT_GE(reading.count, last.count);
		EXPECT_GE(reading.running, last.running);
		EXPECT_RATE(reading, VPU_RATE, percent);
		last = reading;
	}
}

TEST_F(fault, short_outages_lose_nothing)
{
	bool is_silent = !strcmp(variant->shape, "silent");
	struct accesses outage;
	struct reading reading;
	int fd;

	vpu_stream(3, VPU_RATE);
	fd = vpu_open(NO_LEADER, 0, 3);
	watch(_metadata, fd, 2);
	traffic("firmware fault=%s calls=1", variant->shape);
	watch(_metadata, fd, 8);

	outage = traffic_accesses();
	traffic("firmware fault=%s", variant->shape);
	watch(_metadata, fd, is_silent ? 1 : 10);
	traffic("firmware fault=none");
	EXPECT_LE(accesses_since(outage).mailbox, 15);

	watch(_metadata, fd, 10);
	reading = final_reading(fd);
	EXPECT_RATE(reading, VPU_RATE, 0.1);
	if (looks_like_a_reset(variant->shape))
		EXPECT_MISSED_MS(reading, 2000, 2850);
	else
		EXPECT_EQ(reading.enabled, reading.running);
}

TEST_F(fault, outage_that_can_hide_a_wrap_is_marked)
{
	int waits = event_open(NO_LEADER, 0, RPI_PMU "/monitor=1,bus=3,counter=%d/", RWAIT);
	int beats = vpu_open(NO_LEADER, 0, 3);
	struct reading reading;

	settle();
	traffic("firmware fault=%s", variant->shape);
	vpu_burst(3, 1000);
	rpi_burst(RPI_VPU, 3, 1, RWAIT, (1 << 28) + 5);
	sleep_ms(400);
	traffic("firmware fault=none");
	sleep_ms(1500);
	rpi_burst(RPI_VPU, 3, 1, RWAIT, 77);

	reading = final_reading(waits);
	EXPECT_EQ(77, reading.count);
	EXPECT_MISSED_MS(reading, 400, 1300);
	reading = final_reading(beats);
	EXPECT_EQ(looks_like_a_reset(variant->shape) ? 0 : 1000, reading.count);
	EXPECT_EQ(looks_like_a_reset(variant->shape), reading.running < reading.enabled);
}

TEST_F(fault, outage_across_the_start_is_marked)
{
	struct reading reading;
	int fd;

	vpu_stream(3, VPU_RATE);
	traffic("firmware fault=%s", variant->shape);
	fd = vpu_open(NO_LEADER, 0, 3);
	sleep_ms(50);
	traffic("firmware fault=none");
	sleep_ms(2000);
	EXPECT_EQ(1, vpu_watchers_on());

	reading = final_reading(fd);
	EXPECT_RATE(reading, VPU_RATE, 0.1);
	EXPECT_MISSED_MS(reading, 50, 1100);
}

TEST_F(fault, outage_across_the_stop_is_marked)
{
	struct reading reading;
	int fd;

	vpu_stream(3, VPU_RATE);
	fd = vpu_open(NO_LEADER, 0, 3);
	watch(_metadata, fd, 5);
	sleep_ms(20);
	traffic("firmware fault=%s", variant->shape);
	event_disable(fd);
	sleep_ms(50);
	traffic("firmware fault=none");
	sleep_ms(2000);
	EXPECT_EQ(0, vpu_watchers_on());

	reading = event_read(fd);
	EXPECT_RATE(reading, VPU_RATE, 0.1);
	EXPECT_MISSED_MS(reading, 1, 25);
}

/* Whoever waits for the firmware holds a mutex that all CPU-wide events of that CPU need. */
TEST_F(fault, other_users_are_not_held_up)
{
	int cpu = pmu_cpu(RPI_PMU);
	uint64_t longest = 0;
	pid_t user;

	traffic("later ms=200 firmware fault=%s", variant->shape);
	user = fork();
	if (!user) {
		for (;;) {
			int fds[] = { vpu_open(NO_LEADER, 0, 1), vpu_open(NO_LEADER, 0, 2) };
			struct reading reading;

			for (int i = 0; i < 8; i++) {
				sleep_ms(50 * (i % 2));
				if (event_try_read(fds[i % 2], &reading))
					event_reset(fds[i % 2]);
			}
			for (int i = 0; i < 2; i++) {
				event_disable(fds[i]);
				close(fds[i]);
			}
		}
	}

	for (int round = 0; round < 100; round++) {
		uint64_t start = now_ns();
		int fd = software_leader_open(cpu, EVENT_DISABLED);

		event_enable(fd);
		event_disable(fd);
		close(fd);
		longest = fmax(longest, now_ns() - start);
		sleep_ms(23);
	}
	ASSERT_EQ(0, waitpid(user, nullptr, WNOHANG));
	kill(user, SIGKILL);
	waitpid(user, nullptr, 0);
	TH_LOG("the longest wait was %.1f ms", longest / 1e6);
	EXPECT_LE(longest, 100000000);
}

TEST_F(fault, watcher_whose_stop_was_lost_is_reset_for_its_next_user)
{
	int fd;

	traffic("firmware fault=%s applied=1", variant->shape);
	fd = vpu_open(NO_LEADER, 0, 3);
	sleep_ms(2000);
	vpu_burst(3, 1000);
	traffic("firmware fault=dead");
	close(fd);
	sleep_ms(3000);
	traffic("firmware fault=none");
	sleep_ms(1000);

	fd = vpu_open(NO_LEADER, 0, 4);
	settle();
	vpu_burst(4, 50);
	settle();
	EXPECT_EQ(50, event_count(fd));
}

/* A peak's start resets the watcher, so a second try would take that for a wrap. */
TEST_F(fault, failed_call_that_took_effect_makes_no_spike)
{
	int beats = vpu_open(NO_LEADER, 0, 3);
	struct reading reading;

	settle();
	vpu_burst(3, 1000);
	settle();
	ASSERT_EQ(1000, event_count(beats));
	sleep_ms(10);
	traffic("firmware fault=%s calls=1 applied=1", variant->shape);
	event_open(NO_LEADER, 0, RPI_PMU "/monitor=1,bus=3,counter=%d/", RMAX);
	sleep_ms(2000);
	vpu_burst(3, 50);
	reading = final_reading(beats);
	EXPECT_EQ(1050, reading.count);
	EXPECT_LT(reading.running, reading.enabled);
}

FIXTURE(slow) {};

FIXTURE_SETUP(slow)
{
	vpu_restore();
}

FIXTURE_TEARDOWN(slow)
{
	vpu_restore();
}

TEST_F(slow, buses_stay_apart)
{
	traffic("firmware latency-us=20000");
	for (int round = 0; round < 60; round++) {
		int bus = round % 7;
		int fd = vpu_open(NO_LEADER, 0, bus);

		settle();
		for (int other = 0; other < 7; other++)
			vpu_burst(other, other == bus ? 1000 + round : 1000000);
		/* Every third one is closed while its start or a poll may be under way. */
		if (round % 3) {
			/* The next poll takes that long, and so may the one before it. */
			settle();
			sleep_ms(40);
			EXPECT_EQ(1000 + round, event_count(fd));
		}
		close(fd);
		close(vpu_open(NO_LEADER, 0, 8));
	}
	sleep_ms(100);
	EXPECT_EQ(0, vpu_watchers_on());
}

static void start_six_buses(int fds[6])
{
	for (int bus = 0; bus < 6; bus++) {
		vpu_stream(bus, VPU_RATE);
		fds[bus] = vpu_open(NO_LEADER, 0, bus);
	}
}

/* Firmware that is too slow for the rotation may leave an event with no time at all. */
TEST_F_TIMEOUT(slow, shares_are_right_or_not_counted, 300)
{
	for (int ms = 5; ms <= 65; ms += 10) {
		int fds[6];

		vpu_restore();
		traffic("firmware latency-us=%d", ms * 1000);
		start_six_buses(fds);
		sleep_ms(10000);
		for (int bus = 0; bus < 6; bus++)
			event_disable(fds[bus]);
		sleep_ms(200);
		for (int bus = 0; bus < 6; bus++) {
			struct reading reading = event_read(fds[bus]);

			if (reading.running || reading.count || ms < 10)
				EXPECT_RATE(reading, VPU_RATE, 3);
			close(fds[bus]);
		}
	}
}

/* Look at just the second that has the slow call, as it would not show over a long run. */
static void check_one_slow_call(struct __test_metadata *_metadata, int latency_us)
{
	struct reading before[6];
	struct accesses start;
	int fds[6];

	start_six_buses(fds);
	sleep_ms(500);
	for (int bus = 0; bus < 6; bus++)
		before[bus] = event_read(fds[bus]);

	start = traffic_accesses();
	traffic("firmware latency-us=%d", latency_us);
	while (!accesses_since(start).mailbox)
		sleep_ms(1);
	traffic("firmware latency-us=200");
	sleep_ms(1200);

	for (int bus = 0; bus < 6; bus++) {
		struct reading after;

		ASSERT_EQ(0, event_try_read(fds[bus], &after));
		after.count -= before[bus].count;
		after.running -= before[bus].running;
		EXPECT_RATE(after, VPU_RATE, 1);
	}
}

TEST_F(slow, one_call_of_10_ms_spoils_no_share)
{
	check_one_slow_call(_metadata, 10000);
}

/* The driver cannot know at which point of a call the firmware reads the counters. */
TEST_F(slow, one_call_of_900_ms_served_at_once_spoils_no_share)
{
	traffic("firmware serve-at=0");
	check_one_slow_call(_metadata, 900000);
}

TEST_F(slow, one_call_of_900_ms_served_at_last_spoils_no_share)
{
	traffic("firmware serve-at=100");
	check_one_slow_call(_metadata, 900000);
}

TEST_HARNESS_MAIN
