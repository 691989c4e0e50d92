// SPDX-License-Identifier: GPL-2.0
/* The counters cannot follow a cgroup. Needs a kernel that has them: KERNEL=6.12. */
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/syscall.h>

#include "lib/each_bank.h"

BEFORE_TESTS(need_pmu("any"));

#define CGROUP	"/sys/fs/cgroup"

BANK_TEST(a_group_that_follows_a_cgroup_is_refused)
{
	struct perf_event_attr attr = { .size = sizeof(attr), .type = PERF_TYPE_SOFTWARE };
	int cgroup, leader;

	ASSERT_EQ(0, mount("none", CGROUP, "cgroup2", 0, nullptr));
	cgroup = open(CGROUP, O_RDONLY);
	leader = syscall(SYS_perf_event_open, &attr, cgroup, pmu_cpu(bank->pmu), NO_LEADER,
			 PERF_FLAG_PID_CGROUP);
	ASSERT_GE(leader, 0);
	ASSERT_EQ(-EINVAL, plain_open(bank, 0, leader));
	ASSERT_TRUE(bank_counts(bank));

	close(leader);
	close(cgroup);
	ASSERT_EQ(0, umount(CGROUP));
}

TEST_HARNESS_MAIN
