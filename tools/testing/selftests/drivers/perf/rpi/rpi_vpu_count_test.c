// SPDX-License-Identifier: GPL-2.0
/* How exact the VPU monitor's counts are, and how many firmware calls they take. */

#include <sched.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

#include "kselftest_harness.h"
#include "lib/vpu.h"

BEFORE_TESTS(need_pmu("rpi"));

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
	EXPECT_RATE(run_for(100), VPU_RATE, 1);
}

TEST_F(vpu, run_of_1_s)
{
	struct reading reading = run_for(1000);

	EXPECT_RATE(reading, VPU_RATE, 0.1);
	EXPECT_MISSED_MS(reading, 0, kernel_is_patched() ? 0 : 100);
}

TEST_F(vpu, burst_at_the_end_is_exact_or_marked_and_then_exact)
{
	int fd = vpu_open(NO_LEADER, 0, 3);
	struct reading reading;

	sleep_ms(6000);
	vpu_burst(3, 1000000);
	event_disable(fd);
	reading = event_read(fd);
	EXPECT_TRUE(reading.count == 1000000 ||
		    (!kernel_is_patched() && reading.running < reading.enabled));

	sleep_ms(10);
	reading = event_read(fd);
	EXPECT_EQ(1000000, reading.count);
	EXPECT_EQ(reading.enabled, reading.running);
}

/* The task keeps its CPU for longer than a wait counter may go unread. */
TEST_F(vpu, real_time_task_on_the_owner_cpu)
{
	int fd = event_open(NO_LEADER, 0, RPI_PMU "/monitor=1,bus=3,counter=%d/", RWAIT);
	struct reading reading;
	uint64_t end;

	settle();
	pin_to_cpu(pmu_cpu(RPI_PMU));
	ASSERT_EQ(0, sched_setscheduler(0, SCHED_FIFO, &(struct sched_param) { 99 }));
	traffic("axi monitor=1 bus=3 counter=rwait rate=1000000000 count=290000000");
	for (end = now_ns() + 300000000; now_ns() < end;)
		for (int i = 0; i < 100000; i++)
			asm("nop; nop; nop; nop; nop; nop; nop; nop");
	reading = final_reading(fd);

	/* On the only CPU, nothing can take a reading meanwhile. */
	if (get_nprocs() == 1) {
		EXPECT_MISSED_MS(reading, 300, 400);
	} else {
		EXPECT_EQ(290000000, reading.count);
		EXPECT_EQ(reading.enabled, reading.running);
	}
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

TEST_F(vpu, group_is_read_in_one_call)
{
	int leader = vpu_open(NO_LEADER, EVENT_DISABLED | EVENT_GROUP_READ, 0);
	struct accesses start;
	uint64_t counts[3];

	for (int bus = 1; bus < 3; bus++)
		vpu_open(leader, 0, bus);
	event_enable(leader);
	settle();
	for (int bus = 0; bus < 3; bus++)
		vpu_burst(bus, 100 + bus);
	settle();

	start = traffic_accesses();
	ASSERT_EQ(3, group_read(leader, counts, 3));
	sleep_ms(10);
	EXPECT_EQ(1, accesses_since(start).mailbox);
	for (int bus = 0; bus < 3; bus++)
		EXPECT_EQ(100 + bus, counts[bus]);
}

TEST_F(vpu, each_read_shows_the_traffic_of_its_running_time)
{
	int fd = vpu_open(NO_LEADER, EVENT_DISABLED, 3);

	vpu_stream(3, VPU_RATE);
	event_enable(fd);
	for (int ms = 10; ms <= 300; ms += 10) {
		struct reading reading;
		double excess_ms;

		sleep_ms(ms);
		reading = event_read(fd);
		excess_ms = reading.count * 1e3 / VPU_RATE - reading.running / 1e6;

		/* A call of 0.2 ms is allowed at each edge. */
		ASSERT_TRUE(fabs(excess_ms) <= 0.4)
			TH_LOG("%+.3f ms of traffic, at a read after %d ms", excess_ms, ms);
		EXPECT_MISSED_MS(reading, 0, kernel_is_patched() ? 0 : 100);
	}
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
		EXPECT_RATE(reading, VPU_RATE * (bus + 1), percent);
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
	EXPECT_LE(calls, kernel_is_patched() ? 50 : 104);

	close(fd);
	sleep_ms(1);
	EXPECT_EQ(0, vpu_watchers_on());
	start = traffic_accesses();
	sleep_ms(10000);
	EXPECT_EQ(0, accesses_since(start).mailbox);
}

TEST_HARNESS_MAIN
