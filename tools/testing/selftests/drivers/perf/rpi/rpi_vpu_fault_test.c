// SPDX-License-Identifier: GPL-2.0
/* The VPU monitor behind firmware that fails, lies or is slow. */

#include <math.h>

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
	if (!kernel_is_patched())
		expect_in_log("counts may be wrong");
	vpu_restore();
}

FIXTURE_TEARDOWN(fault)
{
}

static bool logged_once(void)
{
	return !shell("[ $(dmesg | grep -c 'counts may be wrong') = 1 ]");
}

/* Read every 200 ms. No count may exceed the traffic so far, or fall. */
static void watch(struct __test_metadata *_metadata, int fd, int intervals, uint64_t start)
{
	struct reading reading;
	uint64_t last = 0;

	for (int i = 0; i < intervals; i++) {
		int err;

		sleep_ms(200);
		err = event_try_read(fd, &reading);
		if (err == -EAGAIN)
			continue;
		ASSERT_EQ(0, err);
		EXPECT_GE(reading.count, last);
		EXPECT_LE(reading.count, (now_ns() - start) * (VPU_RATE / 1e9));
		last = reading.count;
	}
}

TEST_F(fault, short_outages_lose_nothing)
{
	int fd = vpu_open(NO_LEADER, 0, 3);
	struct accesses outage;
	uint64_t start;

	settle();
	start = now_ns();
	traffic("axi monitor=1 bus=3 counter=rtrans rate=%d count=%d", VPU_RATE, 5 * VPU_RATE);
	watch(_metadata, fd, 2, start);
	traffic("firmware fault=%s calls=1", variant->shape);
	watch(_metadata, fd, 3, start);

	outage = traffic_accesses();
	traffic("firmware fault=%s", variant->shape);
	watch(_metadata, fd, strcmp(variant->shape, "silent") ? 10 : 1, start);
	traffic("firmware fault=none");
	EXPECT_LE(accesses_since(outage).mailbox, 15);

	watch(_metadata, fd, 25, start);
	EXPECT_EQ(5 * VPU_RATE, event_count(fd));
}

TEST_F(fault, outage_that_can_hide_a_wrap_is_reported)
{
	int wait = event_open(NO_LEADER, 0, "rpi_axi_pmu/monitor=1,bus=3,counter=6/");
	int beats = vpu_open(NO_LEADER, 0, 3);
	struct reading reading;

	settle();
	traffic("firmware fault=%s", variant->shape);
	vpu_burst(3, 1000);
	sleep_ms(400);
	if (kernel_is_patched())
		EXPECT_EQ(-EIO, event_try_read(wait, &reading));
	traffic("firmware fault=none");
	sleep_ms(1500);

	EXPECT_EQ(1000, event_count(beats));
	if (!kernel_is_patched()) {
		EXPECT_TRUE(logged_once());
		return;
	}
	EXPECT_EQ(-EIO, event_try_read(wait, &reading));
	event_reset(wait);
	traffic("axi monitor=1 bus=3 counter=rwait count=77");
	EXPECT_EQ(77, event_count(wait));
}

TEST_F(fault, failed_start_is_not_a_zero)
{
	uint64_t count;
	int fd;

	traffic("firmware fault=%s", variant->shape);
	fd = vpu_open(NO_LEADER, EVENT_GROUP_READ, 3);
	vpu_burst(3, 1000);
	sleep_ms(50);
	traffic("firmware fault=none");
	sleep_ms(2000);
	/* A group read can fail on any kernel. */
	EXPECT_EQ(-EIO, group_read(fd, &count, 1));

	close(fd);
	fd = vpu_open(NO_LEADER, 0, 4);
	settle();
	vpu_burst(4, 50);
	settle();
	EXPECT_EQ(50, event_count(fd));
	EXPECT_EQ(1, vpu_watchers_on());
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
	int beats = vpu_open(NO_LEADER, EVENT_GROUP_READ, 3);
	uint64_t count = 0;
	int members;

	settle();
	vpu_burst(3, 1000);
	settle();
	ASSERT_EQ(1, group_read(beats, &count, 1));
	traffic("firmware fault=%s calls=1 applied=1", variant->shape);
	event_open(NO_LEADER, 0, "rpi_axi_pmu/monitor=1,bus=3,counter=8/");
	sleep_ms(2000);
	members = group_read(beats, &count, 1);
	EXPECT_TRUE(members == -EIO || (members == 1 && count == 1000));
}

FIXTURE(slow) {};

FIXTURE_SETUP(slow)
{
	if (!kernel_is_patched())
		expect_in_log("counts may be wrong");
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
			settle();
			EXPECT_EQ(1000 + round, event_count(fd));
		}
		close(fd);
		close(vpu_open(NO_LEADER, 0, 8));
	}
	sleep_ms(100);
	EXPECT_EQ(0, vpu_watchers_on());
}

/* Firmware slower than the rotation cannot follow it. */
TEST_F_TIMEOUT(slow, shares_are_right_or_refused, 300)
{
	for (int ms = 5; ms <= 65; ms += 5) {
		struct reading reading;
		int fds[6];

		vpu_restore();
		traffic("firmware latency-us=%d", ms * 1000);
		for (int bus = 0; bus < 6; bus++) {
			vpu_stream(bus, VPU_RATE);
			fds[bus] = vpu_open(NO_LEADER, 0, bus);
		}
		sleep_ms(10000);
		for (int bus = 0; bus < 6; bus++)
			event_disable(fds[bus]);
		sleep_ms(200);
		for (int bus = 0; bus < 6; bus++) {
			int err = event_try_read(fds[bus], &reading);
			double error = fabs(share_of_rate(reading, VPU_RATE) - 1);
			bool told = kernel_is_patched() ? err == -EIO : logged_once();

			EXPECT_TRUE((!err && error <= 0.03) || (told && ms >= 10))
				TH_LOG("error %d, %.1f%% off, at %d ms", err, error * 100, ms);
			close(fds[bus]);
		}
	}
}

/* Over the whole run, one slow call is too little to show. */
TEST_F_TIMEOUT(slow, one_slow_call_spoils_no_interval_unseen, 300)
{
	struct reading before[6], after;
	int fds[6], refused = 0;

	for (int bus = 0; bus < 6; bus++) {
		vpu_stream(bus, VPU_RATE);
		fds[bus] = vpu_open(NO_LEADER, 0, bus);
	}
	sleep_ms(100 * 1000);
	for (int bus = 0; bus < 6; bus++)
		before[bus] = event_read(fds[bus]);
	traffic("firmware latency-us=900000");
	sleep_ms(50);
	traffic("firmware latency-us=200");
	sleep_ms(950);

	for (int bus = 0; bus < 6; bus++) {
		if (event_try_read(fds[bus], &after) == -EIO) {
			refused++;
			continue;
		}
		after.count -= before[bus].count;
		after.enabled -= before[bus].enabled;
		after.running -= before[bus].running;
		if (kernel_is_patched())
			EXPECT_TRUE(fabs(share_of_rate(after, VPU_RATE) - 1) <= 0.03);
	}
	EXPECT_EQ(kernel_is_patched(), refused > 0);
}

TEST_HARNESS_MAIN
