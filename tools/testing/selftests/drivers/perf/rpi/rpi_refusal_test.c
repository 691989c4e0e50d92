// SPDX-License-Identifier: GPL-2.0
/* What a Raspberry Pi cannot count is refused at open, and disturbs no running count. */

#include <errno.h>

#include "kselftest_harness.h"
#include "lib/rpi.h"

BEFORE_TESTS(need_pmu("rpi"));

#define EXPECT_INVALID(terms, ...) \
	EXPECT_EQ(-EINVAL, event_try_open(NO_LEADER, 0, RPI_PMU "/" terms "/", __VA_ARGS__))

FIXTURE(refused) {
	int bystander;
	struct perf_event_attr attr;
	int cpu;
};

FIXTURE_SETUP(refused)
{
	self->cpu = event_parse(&self->attr, RPI_PMU "/bus=1,counter=%d/", ATRANS);
	self->bystander = attr_open(&self->attr, -1, self->cpu, NO_LEADER);
	rpi_burst(RPI_SYSTEM, 1, 1, ATRANS, 1000);
}

FIXTURE_TEARDOWN(refused)
{
	rpi_burst(RPI_SYSTEM, 1, 1, ATRANS, 1);
	EXPECT_EQ(1001, event_count(self->bystander));
}

TEST_F(refused, absent_buses_counters_and_masters)
{
	for (int monitor = 0; monitor < RPI_MONITORS; monitor++) {
		for (int bus = rpi_chip()->nr_buses[monitor]; bus < 32; bus++)
			EXPECT_INVALID("monitor=%d,bus=%d", monitor, bus);
		for (int counter = rpi_chip()->nr_counters; counter < 16; counter++)
			EXPECT_INVALID("monitor=%d,counter=%d", monitor, counter);
		for (int master = rpi_chip()->nr_masters; master < 64; master++)
			EXPECT_INVALID("monitor=%d,filter=%d", monitor, master);
	}
}

TEST_F(refused, filters_that_mean_nothing)
{
	for (const struct rpi_device *device = rpi_chip()->devices; device->name; device++) {
		EXPECT_INVALID("%s_atrans,filter=5", device->name);
		if (device->master != RPI_OWN_IDS)
			continue;
		EXPECT_INVALID("%s_atrans,filter=11", device->bus);
		EXPECT_INVALID("%s_atrans,filter_en=1", device->bus);
	}
}

TEST_F(refused, unknown_config_bits)
{
	for (int bit = 24; bit < 64; bit++)
		EXPECT_INVALID("config=%#llx", 1ULL << bit);
	/* Linux 6.12 has no config4. */
	for (int word = 1; word <= (strcmp(getenv("KERNEL"), "6.12") ? 4 : 3); word++)
		EXPECT_INVALID("config%d=1", word);
}

TEST_F(refused, sampling)
{
	self->attr.sample_period = 1000;
	EXPECT_EQ(-EOPNOTSUPP, attr_open(&self->attr, -1, self->cpu, NO_LEADER));
}

TEST_F(refused, per_task)
{
	EXPECT_EQ(-EOPNOTSUPP, attr_open(&self->attr, 0, -1, NO_LEADER));
	EXPECT_EQ(-EOPNOTSUPP, attr_open(&self->attr, 0, self->cpu, NO_LEADER));
}

TEST_F(refused, exclusions)
{
	struct perf_event_attr user = self->attr, kernel = self->attr;

	user.exclude_user = 1;
	kernel.exclude_kernel = 1;
	EXPECT_EQ(-EINVAL, attr_open(&user, -1, self->cpu, NO_LEADER));
	EXPECT_EQ(-EINVAL, attr_open(&kernel, -1, self->cpu, NO_LEADER));
}

TEST_F(refused, another_cpu)
{
	EXPECT_EQ(-EINVAL, attr_open(&self->attr, -1, !self->cpu, NO_LEADER));
}

TEST_F(refused, fourth_watcher_of_a_monitor_in_a_group)
{
	for (int monitor = 0; monitor < RPI_MONITORS; monitor++) {
		int leader = event_open(NO_LEADER, EVENT_DISABLED, RPI_PMU "/monitor=%d/", monitor);

		for (int bus = 0; bus < RPI_WATCHERS; bus++)
			event_open(leader, 0, RPI_PMU "/monitor=%d,bus=%d/", monitor, bus);
		EXPECT_EQ(-EINVAL,
			  event_try_open(leader, 0, RPI_PMU "/monitor=%d,bus=3/", monitor));
		EXPECT_EQ(-EINVAL,
			  event_try_open(leader, 0, RPI_PMU "/monitor=%d,filter=1/", monitor));
	}
}

TEST_F(refused, both_monitors_in_a_group)
{
	for (int monitor = 0; monitor < RPI_MONITORS; monitor++) {
		int leader = event_open(NO_LEADER, EVENT_DISABLED, RPI_PMU "/monitor=%d/", monitor);

		EXPECT_EQ(-EINVAL, event_try_open(leader, 0, RPI_PMU "/monitor=%d/", !monitor));
		leader = software_leader_open(self->cpu, EVENT_DISABLED);
		event_open(leader, 0, RPI_PMU "/monitor=%d/", monitor);
		EXPECT_EQ(-EINVAL, event_try_open(leader, 0, RPI_PMU "/monitor=%d/", !monitor));
	}
}

TEST_HARNESS_MAIN
