// SPDX-License-Identifier: GPL-2.0
/*
 * Linux takes the CPUs of a second cluster down and up again, on eyeq6h. No PMU
 * driver takes part. CPUs 4 to 7 have the core and VP numbers of CPUs 0 to 3.
 */

#include "kselftest_harness.h"
#include "lib/rig.h"

BEFORE_TESTS(need_model("cm3"));

constexpr int CLUSTER_CPUS = 4;
constexpr int ALL_CPUS = 2 * CLUSTER_CPUS;

static bool cm_powered(void)
{
	return !strcmp(traffic("cm3-get cluster=1 name=powered"), "1");
}

static bool set_cluster_online(bool online)
{
	for (int cpu = CLUSTER_CPUS; cpu < ALL_CPUS; cpu++)
		if (cpu_set_online(cpu, online))
			return false;
	return true;
}

FIXTURE(hotplug) {};

FIXTURE_SETUP(hotplug)
{
	ASSERT_STREQ("0-7", file_text("/sys/devices/system/cpu/online"));
}

/*
 * To move to a CPU takes its IPIs, and to sleep there takes its timer. A CPU that
 * comes back with a wrong preempt count shows in the kernel log.
 */
FIXTURE_TEARDOWN(hotplug)
{
	for (int cpu = 1; cpu < ALL_CPUS; cpu++) {
		ASSERT_EQ(0, cpu_set_online(cpu, true));
		pin_to_cpu(cpu);
		sleep_ms(1);
	}
	EXPECT_TRUE(cm_powered());
}

/* A kernel that watches cluster 0 instead warns that CPU 6 has not powered down. */
TEST_F(hotplug, last_vp_of_a_core_whose_twin_runs)
{
	ASSERT_EQ(0, cpu_set_online(3, false));
	ASSERT_EQ(0, cpu_set_online(7, false));
	ASSERT_EQ(0, cpu_set_online(6, false));
	EXPECT_NE(0, shell("dmesg | grep 'powered down, seq. state'"));
}

/* Such a kernel waits here for ever, for CPU 1 to stop. */
TEST_F(hotplug, vp_whose_sibling_and_twin_run)
{
	EXPECT_EQ(0, cpu_set_online(5, false));
}

TEST_F(hotplug, cm_goes_down_with_its_last_cpu)
{
	for (int first = 0; first < CLUSTER_CPUS; first++) {
		for (int i = 0; i < CLUSTER_CPUS; i++) {
			EXPECT_TRUE(cm_powered());
			ASSERT_EQ(0, cpu_set_online(CLUSTER_CPUS + i, false));
		}
		EXPECT_FALSE(cm_powered());

		/* Any VP of any core can be the one that brings it back. */
		ASSERT_EQ(0, cpu_set_online(CLUSTER_CPUS + first, true));
		EXPECT_TRUE(cm_powered());
		ASSERT_TRUE(set_cluster_online(true));
	}
}

TEST_F(hotplug, pwrup_keeps_the_cm_up)
{
	traffic("cm3-power cluster=1 state=on");
	ASSERT_TRUE(set_cluster_online(false));
	EXPECT_TRUE(cm_powered());
	traffic("cm3-power cluster=1 state=off");
	EXPECT_FALSE(cm_powered());
}

TEST_HARNESS_MAIN
