// SPDX-License-Identifier: GPL-2.0
/* A cluster with CPUs of its own, 4 to 7 on eyeq6h, as they go and come back. */

#include "kselftest_harness.h"
#include "lib/cm3.h"

BEFORE_TESTS(need_pmu("cm3"));

#define PMU	"mips_cm3_pmu_1"

/* perf's clock moves in steps of this. */
constexpr int TICK_MS = 4;

FIXTURE(owner) {};

FIXTURE_SETUP(owner)
{
	for (int cpu = 4; cpu < 8; cpu++)
		ASSERT_EQ(0, cpu_set_online(cpu, true));
}

FIXTURE_TEARDOWN(owner)
{
	traffic("stop");
}

static void take_cluster_offline(struct __test_metadata *_metadata)
{
	for (int cpu = 4; cpu < 8; cpu++) {
		ASSERT_LE(4, pmu_cpu(PMU));
		ASSERT_EQ(0, cpu_set_online(cpu, false));
	}
	ASSERT_GT(4, pmu_cpu(PMU));
}

TEST_F(owner, needs_no_redirect)
{
	uint64_t pairs = cm3_get(1, "redirects"), counts[3];
	int group;

	pin_to_cpu(0);
	group = cm3_open_full_group(1);
	event_enable(group);
	cm3_send_reads(1, 1000);
	cm3_send_reads(0, 30);
	sleep_ms(2000);
	event_disable(group);
	ASSERT_EQ(3, group_read(group, counts, 3));
	EXPECT_EQ(1000, counts[1]);
	EXPECT_EQ(pairs, cm3_get(1, "redirects"));
}

TEST_F(owner, events_outlast_the_last_cpu)
{
	struct reading last = {}, interval;
	int fd = cm3_open(1, "mem_reads");

	/* No poll falls between the burst and the move. */
	cm3_send_reads(1, 1000);
	take_cluster_offline(_metadata);
	ASSERT_EQ(0, cm3_get(1, "powered"));
	EXPECT_EQ(-ENODEV, cm3_try_open(1, "cycles"));
	EXPECT_EQ(1000, read_interval(fd, &last).count);

	/* With no power there is no traffic, so 0 is exact after the tick of the move. */
	sleep_ms(TICK_MS);
	read_interval(fd, &last);
	sleep_ms(1500);
	interval = read_interval(fd, &last);
	EXPECT_EQ(0, interval.count);
	EXPECT_EQ(interval.enabled, interval.running);

	ASSERT_EQ(0, cpu_set_online(7, true));
	cm3_send_reads(1, 7);
	sleep_ms(TICK_MS);
	EXPECT_EQ(7, read_interval(fd, &last).count);
	cm3_send_reads(1, 20);
	sleep_ms(100);
	interval = read_interval(fd, &last);
	EXPECT_EQ(20, interval.count);
	EXPECT_EQ(interval.enabled, interval.running);
}

/* The event stays on a CPU of cluster 0, and both its reads find cluster 1 down. */
TEST_F(owner, a_cpu_that_comes_and_goes_is_counted)
{
	struct reading last = {}, interval;
	int fd = cm3_open(1, "mem_reads");

	take_cluster_offline(_metadata);
	sleep_ms(100);
	read_interval(fd, &last);
	ASSERT_EQ(0, cpu_set_online(4, true));
	cm3_send_reads(1, 1000);
	sleep_ms(20);
	ASSERT_EQ(0, cpu_set_online(4, false));
	interval = read_interval(fd, &last);
	EXPECT_EQ(1000, interval.count);
	/* Nobody saw the moments at which the power came and went. */
	EXPECT_GT(interval.enabled, interval.running);
}

TEST_F(owner, pwrup_keeps_it_counting)
{
	int fd = cm3_open(1, "mem_reads"), losses = cm3_power_losses(1);
	struct accesses start;

	traffic("cm3-power cluster=1 state=on");
	cm3_send_reads(1, 1000);
	take_cluster_offline(_metadata);
	cm3_send_reads(1, 20);
	EXPECT_EQ(1020, event_count(fd));
	EXPECT_LE(0, cm3_try_open(1, "cycles"));
	EXPECT_EQ(losses, cm3_power_losses(1));

	/* CM_PWRUP is not looked at again. */
	cm3_send_reads(1, 3);
	start = traffic_accesses();
	EXPECT_EQ(1023, event_count(fd));
	EXPECT_EQ(6, bus_accesses_since(start));
}

TEST_HARNESS_MAIN
