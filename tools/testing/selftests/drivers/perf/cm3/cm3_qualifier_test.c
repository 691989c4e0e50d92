// SPDX-License-Identifier: GPL-2.0
/* Traffic that differs in one group of a CM3 qualifier is counted or left out. */

#include "kselftest_harness.h"
#include "lib/cm3.h"

BEFORE_TESTS(need_pmu("cm3"));

/* Member N of a group, with nothing else changed, comes 2^N times: a count names its members. */
static uint64_t members_counted(const char *terms, const char *event, const char *group, int size)
{
	int cluster = last_cluster(), fd = cm3_open(cluster, terms);
	uint64_t count;

	for (int member = 0; member < size; member++)
		traffic("cm3 cluster=%d %s %s=%d count=%llu", cluster, event, group, member,
			1ULL << member);
	count = event_count(fd);
	close(fd);
	return count;
}

#define PORTS	"port0 port1 port2 port3 port4 port5 port6 port7"
#define THREADS	"thread0 thread1 thread2 thread3"

/* The commands */
#define FROM_0	"legacy_read legacy_write coh_read_own coh_read_share coh_read_discard coh_evict "
#define FROM_6	"coh_upgrade coh_upgrade_sc coh_writeback coh_write_inval coh_read_discard_alloc "
#define FROM_11	"prefetch_own prefetch_share prefetch_write_inval get_to_own tag_err "
#define FROM_16	"reg_read reg_write sync l1i_op l1d_op l2_op l3_op other_command"

TEST(each_term_picks_its_member)
{
	/* The event, the traffic, the model's group and its size, and a term for each member */
	static const struct {
		const char *base, *event, *group;
		int size;
		const char *terms;
	} groups[] = {
		{ "cm_requests", "event=1", "port", 10, PORTS " prefetcher intervention" },
		{ "cm_requests", "event=1", "thread", 4, THREADS },
		{ "cm_requests", "event=1", "command", 24, FROM_0 FROM_6 FROM_11 FROM_16 },
		{ "cm_requests", "event=1", "cca", 3, "uncached uncached_accel cached" },
		{ "cm_requests", "event=1", "size", 2, "partial_line whole_line" },
		{ "cm_requests", "event=1", "l1", 3, "l1_invalid l1_shared l1_owned" },
		{ "cm_requests", "event=1", "l2", 4,
		  "l2_invalid l2_shared l2_exclusive l2_modified" },
		{ "cm_requests", "event=1", "eviction", 3, "evict_none evict_l2_l1 evict_l2_only" },
		{ "cm_requests", "event=1", "bank", 2, "bank0 bank1" },
		{ "iocu_requests", "event=2", "iocu", 8,
		  "iocu0 iocu1 iocu2 iocu3 iocu4 iocu5 iocu6 iocu7" },
		{ "iocu0_requests", "event=2", "prefetch", 2, "demand prefetched" },
		{ "mem_requests", "event=3", "direction", 2, "reads writes" },
		{ "mem_requests", "event=3", "cca", 4, "uncached uncached_accel" },
		{ "mem_requests", "event=3", "port", 8, PORTS },
		{ "mem_requests", "event=3", "thread", 4, THREADS },
		{ "mem_requests", "event=3", "code", 2, "data code" },
		{ "mem_requests", "event=3", "prefetch", 2, "demand prefetched" },
		{ "mem_axi", "event=7", "channel", 5, "axi_ar axi_aw axi_w axi_r axi_b" },
		{ "event=9", "event=9", "channel", 5, "axi_ar axi_aw axi_w axi_r axi_b" },
	};

	for (int i = 0; i < ARRAY_SIZE(groups); i++) {
		char *rest = strdupa(groups[i].terms), *term, terms[80];

		for (int member = 0; (term = strsep(&rest, " ")); member++) {
			snprintf(terms, sizeof(terms), "%s,%s", groups[i].base, term);
			EXPECT_EQ(1 << member, members_counted(terms, groups[i].event,
							       groups[i].group, groups[i].size))
				TH_LOG("%s", terms);
		}
	}
}

TEST(names_combinations_and_worked_values)
{
	static const struct {
		const char *terms, *event, *group;
		int size;
		uint64_t members;
	} cases[] = {
		{ "cm_requests", "event=1", "target", 2, 0x3 },
		{ "cm_requests_mem", "event=1", "target", 2, 0x1 },
		{ "cm_requests_regbus", "event=1", "target", 2, 0x2 },
		{ "cm_requests_mem", "event=1", "l2", 4, 0xf },
		{ "cm_requests_l2_hit", "event=1", "l2", 4, 0xe },
		{ "cm_requests_l2_miss", "event=1", "l2", 4, 0x1 },
		{ "cm_requests_l2_miss", "event=1", "target", 2, 0x1 },
		{ "cm_requests_legacy_read", "event=1", "command", 24, 0x1 },
		{ "cm_requests_legacy_write", "event=1", "command", 24, 0x2 },
		{ "cm_requests_coh_writeback", "event=1", "command", 24, 0x100 },
		{ "iocu0_requests", "event=2", "iocu", 8, 0x1 },
		{ "mem_requests", "event=3", "direction", 2, 0x3 },
		{ "mem_reads", "event=3", "direction", 2, 0x1 },
		{ "mem_writes", "event=3", "direction", 2, 0x2 },
		{ "mem_axi_ar", "event=7", "channel", 5, 0x1 },
		{ "mem_axi_aw", "event=7", "channel", 5, 0x2 },
		{ "mem_axi_w", "event=7", "channel", 5, 0x4 },
		{ "mem_axi_r", "event=7", "channel", 5, 0x8 },
		{ "mem_axi_b", "event=7", "channel", 5, 0x10 },
		{ "mem_axi_ar_stall", "event=7 ready=0", "channel", 5, 0x1 },
		{ "mem_axi_aw_stall", "event=7 ready=0", "channel", 5, 0x2 },
		{ "mem_axi_w_stall", "event=7 ready=0", "channel", 5, 0x4 },
		{ "mem_axi_r_stall", "event=7 ready=0", "channel", 5, 0x8 },
		{ "mem_axi_b_stall", "event=7 ready=0", "channel", 5, 0x10 },
		{ "mem_axi_ar_stall", "event=7", "ready", 2, 0x1 },
		{ "pdtrace_dropped", "event=0x11", "port", 6, 0x3f },

		{ "cm_requests,port1,port3", "event=1", "port", 10, 0xa },
		{ "cm_requests_l2_hit,l2_invalid,l2_modified", "event=1", "l2", 4, 0x8 },
		{ "mem_requests,cached", "event=3", "cca", 4, 0xc },
		{ "iocu_requests,iocu1,reads", "event=2 iocu=1", "direction", 5, 0x7 },
		{ "iocu0_requests,writes", "event=2", "direction", 5, 0x18 },
		{ "mem_axi,axi_w,stalled", "event=7 channel=2", "ready", 2, 0x1 },
		{ "mem_axi,axi_w,stalled", "event=7 channel=2 ready=0", "valid", 2, 0x2 },
		{ "mem_axi,idle", "event=7 valid=0", "ready", 2, 0x3 },
		{ "mem_axi,idle", "event=7", "valid", 2, 0x1 },
		{ "cm_requests_l2_miss,coh_read,port1", "event=1 port=1", "command", 24, 0x41c },

		{ "event=1,qual=0xfffffffffffffc02", "event=1", "port", 10, 0x2 },
		{ "event=1,qual=0xfff1ff00041c7c02", "event=1 port=1", "command", 24, 0x41c },
		{ "event=2,qual=0x3fffffffff9", "event=2", "iocu", 8, 0x2 },
		{ "event=7,qual=0x3d", "event=7 channel=3", "valid", 2, 0x1 },
		/* Without the bits that must be 1 */
		{ "event=1,qual=0x1ffffffffffffc02", "event=1", "port", 10, 0x2 },
		/* With the "all" bit of a value group cleared */
		{ "event=2,qual=0x3f0dffffff8", "event=2", "device", 8, 0x8 },
		{ "event=2,qual=0x4ffffffff8", "event=2", "transaction", 8, 0x4 },
		{ "event=3,qual=0xaffffffffff", "event=3", "guest", 8, 0x20 },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_EQ(cases[i].members, members_counted(cases[i].terms, cases[i].event,
							    cases[i].group, cases[i].size))
			TH_LOG("%s, by %s", cases[i].terms, cases[i].group);
	}
}

/* A raw qualifier with only the group's last bit counts that member; with none, it is refused. */
TEST(each_mask_of_a_raw_qualifier)
{
	static const struct {
		int event;
		const char *group;
		int first, size;
	} masks[] = {
		{ 1, "port", 0, 10 }, { 1, "thread", 10, 4 }, { 1, "target", 14, 2 },
		{ 1, "command", 16, 24 }, { 1, "cca", 40, 3 }, { 1, "size", 43, 2 },
		{ 1, "l1", 45, 3 }, { 1, "l2", 48, 4 }, { 1, "lock", 52, 2 },
		{ 1, "eviction", 54, 3 }, { 1, "bank", 57, 2 }, { 1, "scheduler", 59, 2 },
		{ 2, "direction", 3, 5 }, { 2, "bytes", 8, 8 }, { 2, "beats", 16, 9 },
		{ 2, "alignment", 25, 2 }, { 2, "prefetch", 27, 2 },
		{ 3, "direction", 0, 2 }, { 3, "bytes", 2, 8 }, { 3, "length", 10, 8 },
		{ 3, "cca", 18, 4 }, { 3, "port", 22, 8 }, { 3, "thread", 32, 4 },
		{ 3, "code", 36, 2 }, { 3, "prefetch", 38, 2 },
		{ 7, "valid", 0, 2 }, { 7, "ready", 2, 2 }, { 0xf, "ready", 2, 2 },
		{ 0x11, "port", 0, 6 }, { 0x11, "type", 6, 2 },
	};
	static const unsigned long long anything[] = {
		[1] = ~0ULL, [2] = 0x3fffffffff8, [3] = 0x3fffffffffff, [7] = 0xf, [0xf] = 0xf,
		[0x11] = 0xff,
	};

	for (int i = 0; i < ARRAY_SIZE(masks); i++) {
		unsigned long long last = 1ULL << (masks[i].size - 1);
		unsigned long long none = anything[masks[i].event] &
					  ~((2 * last - 1) << masks[i].first);
		char event[16], terms[64];

		snprintf(event, sizeof(event), "event=%d", masks[i].event);
		snprintf(terms, sizeof(terms), "%s,qual=%#llx", event, none);
		EXPECT_EQ(-EINVAL, cm3_try_open(0, terms))
			TH_LOG("%s", terms);
		snprintf(terms, sizeof(terms), "%s,qual=%#llx", event,
			 none | last << masks[i].first);
		EXPECT_EQ(last, members_counted(terms, event, masks[i].group, masks[i].size))
			TH_LOG("%s", terms);
	}
}

TEST(terms_make_the_worked_value)
{
	cm3_open(0, "cm_requests_l2_miss,coh_read,port1");
	EXPECT_EQ(0xfff1ff00041c7c02, cm3_get(0, "qual0"));
}

TEST_HARNESS_MAIN
