// SPDX-License-Identifier: GPL-2.0
/* The CM3 PMU's files, and what opening an event gives. For boards with two clusters. */

#include "kselftest_harness.h"
#include "lib/cm3.h"

BEFORE_TESTS(need_pmu("cm3"));

#define PMU	"mips_cm3_pmu_1"

TEST(established_files)
{
	static const char *const files[][2] = {
		{ "format/event", "config:0-8" },
		{ "format/qual", "config1:0-63" },
		{ "identifier", "cm3-0900" },
		{ "events/cycles", "event=0x100" },
		{ "events/cm_requests", "event=0x1,qual=0xffffffffffffffff" },
		{ "events/cm_requests_mem", "event=0x1,qual=0xffffffffffff7fff" },
		{ "events/cm_requests_regbus", "event=0x1,qual=0xffffffffffffbfff" },
		{ "events/cm_requests_legacy_read", "event=0x1,qual=0xffffff000001ffff" },
		{ "events/cm_requests_legacy_write", "event=0x1,qual=0xffffff000002ffff" },
		{ "events/cm_requests_coh_writeback", "event=0x1,qual=0xffffff000100ffff" },
		{ "events/cm_requests_l2_hit", "event=0x1,qual=0xfffeffffffff7fff" },
		{ "events/cm_requests_l2_miss", "event=0x1,qual=0xfff1ffffffff7fff" },
		{ "events/iocu_requests", "event=0x2" },
		{ "events/iocu0_requests", "event=0x2,qual=0x3fffffffff8" },
		{ "events/mem_requests", "event=0x3,qual=0x3fffffffffff" },
		{ "events/mem_reads", "event=0x3,qual=0x3ffffffffffd" },
		{ "events/mem_writes", "event=0x3,qual=0x3ffffffffffe" },
		{ "events/mem_axi", "event=0x7" },
		{ "events/mem_axi_ar", "event=0x7,qual=0xa" },
		{ "events/mem_axi_aw", "event=0x7,qual=0x1a" },
		{ "events/mem_axi_w", "event=0x7,qual=0x2a" },
		{ "events/mem_axi_r", "event=0x7,qual=0x3a" },
		{ "events/mem_axi_b", "event=0x7,qual=0x4a" },
		{ "events/mem_axi_ar_stall", "event=0x7,qual=0x6" },
		{ "events/mem_axi_aw_stall", "event=0x7,qual=0x16" },
		{ "events/mem_axi_w_stall", "event=0x7,qual=0x26" },
		{ "events/mem_axi_r_stall", "event=0x7,qual=0x36" },
		{ "events/mem_axi_b_stall", "event=0x7,qual=0x46" },
		{ "events/pdtrace_dropped", "event=0x11,qual=0xff" },
		{ "events/pdtrace_overflow_cycles", "event=0x12" },
	};

	for (int i = 0; i < ARRAY_SIZE(files); i++)
		EXPECT_STREQ(files[i][1], file_text(PMU_DEVICES "/" PMU "/%s", files[i][0]) ?: "");
	EXPECT_NE(0, access("/sys/bus/platform/drivers/mips_cm3_pmu/unbind", F_OK));
}

/* Some readers take every value as hexadecimal, with or without the prefix. */
TEST(every_value_of_an_event_has_0x)
{
	const char *files = PMU_DEVICES "/" PMU "/events/*";

	EXPECT_EQ(0, shell("grep -q =0x %s", files));
	EXPECT_EQ(1, shell("grep -v -x -E '([a-z]+=0x[0-9a-f]+,?)+' %s", files));
}

TEST(only_system_wide_counting)
{
	struct perf_event_attr good, attr;
	int cpu = event_parse(&good, PMU "/cycles/");

	attr = good;
	attr.sample_period = 1000;
	EXPECT_EQ(-EOPNOTSUPP, attr_open(&attr, -1, cpu, NO_LEADER));
	attr = good;
	attr.exclude_user = 1;
	EXPECT_EQ(-EINVAL, attr_open(&attr, -1, cpu, NO_LEADER));
	EXPECT_EQ(-EINVAL, attr_open(&good, -1, -1, NO_LEADER));
	EXPECT_GT(0, attr_open(&good, 0, -1, NO_LEADER));
}

TEST(another_cpu_is_accepted)
{
	struct perf_event_attr attr;
	int cpu = event_parse(&attr, PMU "/mem_reads/");
	int fd = attr_open(&attr, -1, cpu + 1, NO_LEADER);

	ASSERT_LE(0, fd);
	cm3_send_reads(1, 77);
	EXPECT_EQ(77, event_count(fd));
}

TEST(every_event_number_counts)
{
	for (int event = 1; event <= 0xff; event++) {
		int fd = event_open(NO_LEADER, 0, PMU "/event=%d/", event);

		traffic("cm3 cluster=1 event=%d count=%d", event, event);
		traffic("cm3 cluster=1 event=%d count=1000", event % 0xff + 1);
		ASSERT_EQ(event, event_count(fd));
		close(fd);
	}
}

TEST(hopeless_events_are_refused)
{
	static const char *const refused[] = {
		"event=0", "event=0x101", "config=0x201",
		/* A term that does not apply */
		"cycles,port0", "cycles,iocu0", "cm_requests,reads", "cm_requests,iocu1",
		"mem_reads,coh_read", "mem_reads,prefetcher", "iocu_requests,thread0",
		"iocu_requests,axi_r", "mem_axi,port1", "pdtrace_dropped,bank0", "event=0x20,port0",
		/* A term that leaves nothing */
		"cm_requests_l2_miss,l2_shared", "cm_requests_legacy_read,coh_read",
		"mem_reads,writes", "iocu0_requests,iocu1", "mem_axi_r,axi_ar",
		"mem_axi_ar,stalled",
		/* Two of what a counter has one of */
		"iocu_requests,iocu0,iocu1", "mem_axi,axi_ar,axi_r", "mem_axi,stalled,idle",
	};
	struct accesses start = traffic_accesses();

	for (int i = 0; i < ARRAY_SIZE(refused); i++) {
		EXPECT_EQ(-EINVAL, cm3_try_open(1, refused[i]))
			TH_LOG("%s", refused[i]);
	}
	EXPECT_EQ(0, bus_accesses_since(start));
}

TEST(groups)
{
	int leader = cm3_open_full_group(1);
	uint64_t counts[6];

	EXPECT_EQ(-EINVAL, event_try_open(leader, 0, PMU "/cm_requests/"));
	EXPECT_EQ(-EINVAL, event_try_open(leader, 0, "mips_cm3_pmu_0/cycles/"));

	/* Equal events share a counter, however they are spelt. */
	event_open(leader, 0, PMU "/cycles,qual=5/");
	event_open(leader, 0, PMU "/mem_requests,reads/");
	event_open(leader, 0, PMU "/event=3,writes/");
	event_enable(leader);
	cm3_send_reads(1, 123);
	ASSERT_EQ(6, group_read(leader, counts, 6));
	EXPECT_EQ(counts[0], counts[3]);
	EXPECT_EQ(123, counts[1]);
	EXPECT_EQ(123, counts[4]);
	EXPECT_EQ(0, counts[2] + counts[5]);
}

/* With both at one event a cycle, any skew between the three shows. */
TEST(group_starts_and_stops_at_one_instant)
{
	int leader = cm3_open_full_group(1);
	uint64_t counts[3];

	traffic("cm3 cluster=1 event=3 direction=0 rate=1800000000");
	traffic("cm3 cluster=1 event=3 direction=1 rate=1800000000");
	event_enable(leader);
	sleep_ms(10);
	event_disable(leader);
	traffic("stop");
	ASSERT_EQ(3, group_read(leader, counts, 3));
	EXPECT_LE(18000000, counts[0]);
	EXPECT_GE(1, llabs((long long)(counts[0] - counts[1])));
	EXPECT_GE(1, llabs((long long)(counts[0] - counts[2])));
}

TEST(unprivileged_open_makes_no_access)
{
	struct accesses start = traffic_accesses();

	/* At a higher level, perf would refuse the event before it asks the driver. */
	ASSERT_EQ(0, file_write("1", "/proc/sys/kernel/perf_event_paranoid"));
	ASSERT_EQ(0, setuid(1000));
	EXPECT_EQ(-EACCES, cm3_try_open(1, "cycles"));
	EXPECT_EQ(0, bus_accesses_since(start));
}

TEST_HARNESS_MAIN
