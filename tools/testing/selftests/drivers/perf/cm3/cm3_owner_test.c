// SPDX-License-Identifier: GPL-2.0
/* A cluster with CPUs of its own, 4 to 7 on eyeq6h, as they go and come back. */

#include "kselftest_harness.h"
#include "lib/cm3.h"

BEFORE_TESTS(need_pmu("cm3"));

#define PMU	"mips_cm3_pmu_1"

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
	int fd = cm3_open(1, "mem_reads");

	for (int round = 1; round <= 2; round++) {
		/* No poll falls between the burst and the move. */
		cm3_send_reads(1, 1000);
		take_cluster_offline(_metadata);
		ASSERT_EQ(0, cm3_get(1, "powered"));
		EXPECT_EQ(-ENODEV, cm3_try_open(1, "cycles"));
		sleep_ms(1500);
		EXPECT_EQ(round * 1020 - 20, event_count(fd));

		for (int cpu = 7; cpu >= 4; cpu--)
			ASSERT_EQ(0, cpu_set_online(cpu, true));
		EXPECT_EQ(7, pmu_cpu(PMU));
		cm3_send_reads(1, 20);
		EXPECT_EQ(round * 1020, event_count(fd));
	}
}

TEST_F(owner, pwrup_keeps_it_counting)
{
	int fd = cm3_open(1, "mem_reads"), losses = cm3_power_losses(1);
	uint64_t pairs;

	traffic("cm3-power cluster=1 state=on");
	cm3_send_reads(1, 1000);
	take_cluster_offline(_metadata);
	cm3_send_reads(1, 20);
	EXPECT_EQ(1020, event_count(fd));
	EXPECT_LE(0, cm3_try_open(1, "cycles"));
	EXPECT_EQ(losses, cm3_power_losses(1));

	pairs = cm3_get(1, "redirects");
	EXPECT_EQ(1020, event_count(fd));
	EXPECT_EQ(pairs + 2, cm3_get(1, "redirects"));
}

TEST_HARNESS_MAIN
