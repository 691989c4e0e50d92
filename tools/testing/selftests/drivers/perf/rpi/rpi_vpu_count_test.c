// SPDX-License-Identifier: GPL-2.0
/* How exact the VPU monitor's counts are, and how many firmware calls they take. */

#include <math.h>
#include <sys/mman.h>

#include "kselftest_harness.h"
#include "lib/vpu.h"

BEFORE_TESTS(need_pmu("rpi"));

/* Print how far a count is from the truth, and check that against a bound in percent. */
#define EXPECT_WITHIN(share, percent) do {				\
	double error = ((share) - 1) * 100;				\
									\
	TH_LOG("error %+.3f%%", error);					\
	EXPECT_TRUE(fabs(error) <= (percent));				\
} while (0)

FIXTURE(vpu) {};

FIXTURE_SETUP(vpu)
{
	vpu_restore();
}

FIXTURE_TEARDOWN(vpu)
{
}

/* As perf stat does it */
static struct reading run_for(int ms)
{
	int fd = vpu_open(NO_LEADER, EVENT_DISABLED, 3);

	vpu_stream(3, VPU_RATE);
	event_enable(fd);
	sleep_ms(ms);
	event_disable(fd);
	return event_read(fd);
}

TEST_F(vpu, run_of_100_ms)
{
	EXPECT_WITHIN(share_of_rate(run_for(100), VPU_RATE), kernel_is_patched() ? 1 : 3);
}

TEST_F(vpu, run_of_1_s)
{
	EXPECT_WITHIN(share_of_rate(run_for(1000), VPU_RATE), kernel_is_patched() ? 0.1 : 2.5);
}

TEST_F(vpu, only_traffic_between_enable_and_disable_counts)
{
	int fd = vpu_open(NO_LEADER, EVENT_DISABLED, 3);

	for (int round = 1; round <= 3; round++) {
		vpu_burst(3, 5);
		event_enable(fd);
		settle();
		vpu_burst(3, 1000);
		event_disable(fd);
		settle();
		vpu_burst(3, 7);
		EXPECT_EQ(1000 * round, event_count(fd));
	}
}

TEST_F(vpu, open_read_and_reset_catch_up)
{
	int fd = vpu_open(NO_LEADER, 0, 3);

	settle();
	vpu_burst(3, 1000);
	settle();
	EXPECT_EQ(1000, event_count(fd));
	vpu_burst(3, 200);
	settle();
	event_reset(fd);
	vpu_burst(3, 30);
	settle();
	EXPECT_EQ(30, event_count(fd));
}

/* Like a BPF program, a sample reads the count with no chance to wait. */
TEST_F(vpu, samples_lag_by_a_poll_at_most)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = 50000000,
		.sample_type = PERF_SAMPLE_READ,
		.read_format = PERF_FORMAT_GROUP,
	};
	int leader = attr_open(&attr, -1, pmu_cpu("rpi_axi_pmu"), NO_LEADER);
	struct perf_event_mmap_page *ring = mmap(nullptr, 2 * getpagesize(), PROT_READ | PROT_WRITE,
						 MAP_SHARED, leader, 0);

	ASSERT_TRUE(ring != MAP_FAILED);
	vpu_open(leader, 0, 3);
	sleep_ms(200);
	vpu_burst(3, 1000);
	sleep_ms(200);
	/* The last sample ends with the last member's count. */
	EXPECT_EQ(1000, ((uint64_t *)((char *)ring + ring->data_offset + ring->data_head))[-1]);
}

TEST_F(vpu, group_of_both_monitors_is_read_in_one_call)
{
	int cpu = pmu_cpu("rpi_axi_pmu");
	int leader = software_leader_open(cpu, EVENT_DISABLED | EVENT_GROUP_READ);
	struct accesses start;
	uint64_t counts[5];

	event_open(leader, 0, "rpi_axi_pmu/monitor=0,bus=1,counter=7/");
	for (int bus = 1; bus <= 3; bus++)
		vpu_open(leader, 0, bus);
	event_enable(leader);
	settle();
	traffic("axi monitor=0 bus=1 counter=rtrans count=9");
	for (int bus = 1; bus <= 3; bus++)
		vpu_burst(bus, bus * 100);
	settle();

	start = traffic_accesses();
	ASSERT_EQ(5, group_read(leader, counts, 5));
	EXPECT_EQ(kernel_is_patched(), accesses_since(start).mailbox);
	EXPECT_EQ(9, counts[1]);
	for (int bus = 1; bus <= 3; bus++)
		EXPECT_EQ(bus * 100, counts[1 + bus]);
}

TEST_F(vpu, intervals_of_100_ms)
{
	int fd = vpu_open(NO_LEADER, EVENT_DISABLED, 3);
	struct reading last = {};
	double worst = 0;

	vpu_stream(3, VPU_RATE);
	event_enable(fd);
	for (int i = 0; i < 30; i++) {
		struct reading now;
		double lag_ms, rate;

		sleep_ms(100);
		now = event_read(fd);
		rate = (now.count - last.count) * 1e9 / (now.running - last.running);
		worst = fmax(worst, fabs(rate / VPU_RATE - 1));
		last = now;

		/* The documented bound, with calls of 0.2 ms */
		lag_ms = (now.running / 1e9 - (double)now.count / VPU_RATE) * 1e3;
		EXPECT_TRUE(lag_ms >= -0.2 && lag_ms <= now.enabled / 1e6 * 0.02 + 0.4)
			TH_LOG("lag %.3f ms", lag_ms);
	}
	TH_LOG("worst interval %.3f%%", worst * 100);
	EXPECT_TRUE(!kernel_is_patched() || worst <= 0.01);
}

static void multiplex(struct __test_metadata *_metadata, int monitor, int buses, int ms,
		      double percent)
{
	int fds[buses];

	for (int bus = 0; bus < buses; bus++) {
		traffic("axi monitor=%d bus=%d counter=rtrans rate=%d", monitor, bus,
			VPU_RATE * (bus + 1));
		fds[bus] = event_open(NO_LEADER, EVENT_DISABLED,
				      "rpi_axi_pmu/monitor=%d,bus=%d,counter=7/", monitor, bus);
	}
	for (int bus = 0; bus < buses; bus++)
		event_enable(fds[bus]);
	sleep_ms(ms);
	for (int bus = 0; bus < buses; bus++)
		event_disable(fds[bus]);
	for (int bus = 0; bus < buses; bus++) {
		struct reading reading = event_read(fds[bus]);

		EXPECT_LT(reading.running, reading.enabled);
		EXPECT_WITHIN(share_of_rate(reading, VPU_RATE * (bus + 1)), percent);
	}
}

TEST_F(vpu, six_buses_take_turns)
{
	multiplex(_metadata, 1, 6, 10000, 1);
}

TEST_F(vpu, five_system_buses_take_turns_in_a_short_run)
{
	multiplex(_metadata, 0, 5, 500, 5);
}

TEST_F_TIMEOUT(vpu, calls, 60)
{
	struct accesses start = traffic_accesses();
	int fd = event_open(NO_LEADER, EVENT_DISABLED, "rpi_axi_pmu/vpu_l2_in_rwait/");
	uint64_t calls;

	sleep_ms(1000);
	EXPECT_EQ(0, accesses_since(start).mailbox);

	event_enable(fd);
	sleep_us(500);
	EXPECT_EQ(1, vpu_watchers_on());
	EXPECT_EQ(1, accesses_since(start).mailbox);

	sleep_ms(10000);
	start = traffic_accesses();
	sleep_ms(10000);
	calls = accesses_since(start).mailbox;
	TH_LOG("%.1f calls a second", calls / 10.0);
	EXPECT_LE(calls, kernel_is_patched() ? 50 : 100);

	close(fd);
	sleep_ms(1);
	EXPECT_EQ(0, vpu_watchers_on());
	start = traffic_accesses();
	sleep_ms(10000);
	EXPECT_EQ(0, accesses_since(start).mailbox);
}

TEST_HARNESS_MAIN
