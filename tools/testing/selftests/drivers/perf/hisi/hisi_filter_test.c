// SPDX-License-Identifier: GPL-2.0
/* HiSilicon filters are honoured or refused, and never reach an event that did not ask. */

#include <errno.h>
#include <math.h>

#include "kselftest_harness.h"
#include "lib/hisi_kinds.h"

BEFORE_TESTS(need_pmu("hisi"));

#define TRACING		"/sys/kernel/tracing"

/* A code that every filter of the unit applies to, uring_channel included */
#define CODE(pmu)	(strstr(pmu, "noc") ? 0x05 : 0x50)

#define L3C_V2		"kunpeng-v2", "hisi_sccl3_l3c0"
#define HHA_V2		"kunpeng-v2", "hisi_sccl3_hha0"
#define SLLC_V2		"kunpeng-v2", "hisi_sccl3_sllc0"
#define UC_V2		"kunpeng-v2", "hisi_sccl3_uc0_0"
#define PA_V2		"kunpeng-v2", "hisi_sicl0_pa0"
#define L3C_V3		"kunpeng-v3", "hisi_sccl0_l3c1_0"
#define SLLC_V3		"kunpeng-v3", "hisi_sccl0_sllc0"
#define PA_V3		"kunpeng-v3", "hisi_sicl2_pa0"
#define H60PA		"kunpeng-v3", "hisi_sicl2_h60pa0"
#define NOC		"kunpeng-v3", "hisi_scl0_noc0_0"
#define ITS		"kunpeng-v3", "hisi_scl2_its0"

/* Two settings that conflict, each with traffic that it alone lets through */
static const struct conflict {
	const char *board, *pmu;
	const char *terms[2];
	const char *attrs[2];
} conflicts[] = {
	{ L3C_V2, { "tt_req=5", "tt_req=6" }, { "req=5", "req=6" } },
	{ L3C_V2, { "tt_core=0x1", "tt_core=0x8000" }, { "core=0", "core=15" } },
	{ L3C_V2, { "tt_req=4", "tt_core=1" }, { "req=4 core=1", "req=5 core=0" } },
	{ L3C_V2, { "tt_req=7,tt_core=6", "tt_req=7,tt_core_deprecated=1" },
		  { "req=7 core=2", "req=7 core=0" } },
	{ L3C_V2, { "datasrc_cfg=0xe,datasrc_skt=1", "datasrc_cfg=0xf" },
		  { "datasrc=0xe skt=1", "datasrc=0xf skt=0" } },
	{ HHA_V2, { "srcid_cmd=0x21", "srcid_cmd=0x62" }, { "srcid=0x21", "srcid=0x62" } },
	{ HHA_V2, { "srcid_en=1", "srcid_cmd=0x7e0,srcid_msk=0x1f" },
		  { "srcid=0", "srcid=0x7f3" } },
	{ HHA_V2, { "srcid_cmd=0,srcid_msk=0x1f", "tracetag_en=1" },
		  { "srcid=0x13", "srcid=0x20 tag=1" } },
	{ HHA_V2, { "datasrc_skt=1", "tracetag_en=1" }, { "skt=1", "skt=0 tag=1" } },
	{ SLLC_V2, { "srcid_en=1", "srcid_cmd=0x400,srcid_msk=0x3ff" },
		   { "srcid=0", "srcid=0x7ff" } },
	{ SLLC_V2, { "tgtid_en=1", "tgtid_min=1,tgtid_max=0x7ff" }, { "tgtid=0", "tgtid=0x7ff" } },
	{ SLLC_V2, { "tracetag_en=1", "tgtid_max=5" }, { "tag=1 tgtid=6", "tgtid=5" } },
	{ PA_V2, { "srcid_en=1", "tgtid_en=1" }, { "srcid=0 tgtid=1", "srcid=1 tgtid=0" } },
	{ PA_V2, { "tgtid_msk=0x1f", "tgtid_cmd=0x7ff" }, { "tgtid=0x1f", "tgtid=0x7ff" } },
	{ UC_V2, { "rd_req_en=1,srcid_en=1", "rd_req_en=1,srcid_en=1,srcid=0x3fff" },
		 { "srcid=0", "srcid=0x3fff" } },
	{ UC_V2, { "uring_channel=2", "uring_channel=3" }, { "uring=2", "uring=3" } },
	{ UC_V2, { "rd_req_en=1", "uring_channel=1" }, { "req=4 uring=2", "req=5 uring=3" } },
	{ L3C_V3, { "tt_req=4", "tt_core=0x100" }, { "req=4", "req=5 core=8" } },
	{ L3C_V3, { "ext=2,tt_req=4", "ext=2,tt_req=5" }, { "region=2 req=4", "region=2 req=5" } },
	{ SLLC_V3, { "srcid_cmd=0x1ff", "srcid_msk=0xff" }, { "srcid=0x1ff", "srcid=0xff" } },
	{ SLLC_V3, { "tgtid_en=1", "tgtid_min=0x1ff,tgtid_max=0x1ff" },
		   { "tgtid=0", "tgtid=0x1ff" } },
	{ PA_V3, { "tracetag_en=1", "srcid_cmd=0x62" }, { "tag=1", "srcid=0x62" } },
	{ H60PA, { "srcid_msk=0x1f", "tgtid_cmd=3" }, { "srcid=2", "srcid=0x20 tgtid=3" } },
	{ NOC, { "tt_en=1", "ch=2" }, { "tag=1", "ch=2" } },
	{ ITS, { "int_en=1", "int_en=1,int_id=0xffff0001" }, { "intid=0", "intid=0xffff0001" } },
	{}
};

/* Two ways to say one thing, and traffic that shows whether they filter */
static const struct synonym {
	const char *board, *pmu;
	const char *terms[2];
	const char *counted, *left_out;
} synonyms[] = {
	{ L3C_V2, { "tt_core=3", "tt_core_deprecated=3" }, "core=1", "core=2" },
	{ L3C_V2, { "config1=0", "tt_core=0,tt_req=0,datasrc_cfg=0" },
		  "core=9 req=6 datasrc=1", nullptr },
	{ HHA_V2, { "srcid_cmd=1,srcid_msk=0x1f", "srcid_msk=0x1f" }, "srcid=0", "srcid=0x20" },
	{ HHA_V2, { "srcid_cmd=5", "srcid_cmd=5,srcid_en=1" }, "srcid=5", "srcid=0" },
	{ HHA_V2, { "config1=0", "srcid_cmd=0,srcid_msk=0" }, "srcid=5", nullptr },
	{ SLLC_V2, { "config1=0", "tgtid_min=0,tgtid_max=0,srcid_cmd=0" },
		   "srcid=5 tgtid=6", nullptr },
	{ PA_V2, { "config1=0", "tgtid_cmd=0,srcid_cmd=0" }, "srcid=5 tgtid=6", nullptr },
	{ UC_V2, { "uring_channel=1", "uring_channel=3" }, "uring=3", "uring=2" },
	{ NOC, { "ch=0", "ch=7" }, "ch=7", "ch=2" },
	{ ITS, { "config1=0", "int_en=0,int_id=0" }, "intid=7", nullptr },
	{}
};

static const struct refusal {
	const char *board, *pmu;
	const char *terms;
	const char *reason;	/* part of it */
} refusals[] = {
	{ "kunpeng920", "hisi_sccl3_l3c0", "config1=0x400", "config1 has the bits 0x400" },
	{ "kunpeng920", "hisi_sccl3_l3c0", "config2=1", "config2 has the bits 0x1" },
	{ "kunpeng920", "hisi_sccl3_hha0", "config1=1", "config1 has the bits 0x1" },
	{ "kunpeng920", "hisi_sccl3_ddrc0", "event=8", "event=0x8 is too high; use 0 to 0x7" },
	{ L3C_V2, "tt_req=1", "tt_req=1 is reserved; use 4" },
	{ L3C_V2, "tt_req=2", "tt_req=2 is reserved" },
	{ L3C_V2, "tt_req=3", "tt_req=3 is reserved" },
	{ L3C_V2, "tt_core=1,tt_core_deprecated=1", "give only tt_core" },
	{ L3C_V2, "config=0x10000", "config has the bits 0x10000" },
	{ L3C_V2, "config2=0x10000", "config2 has the bits 0x10000" },
	{ SLLC_V2, "tgtid_min=1", "tgtid_min=0x1 is above tgtid_max=0" },
	{ SLLC_V2, "tgtid_min=6,tgtid_max=5", "tgtid_min=0x6 is above tgtid_max=0x5" },
	{ UC_V2, "rd_req_en=1,srcid=5", "srcid=0x5 needs srcid_en=1" },
	{ UC_V2, "srcid_en=1,srcid=5", "srcid_en=1 needs rd_req_en=1" },
	{ UC_V2, "event=0x46,uring_channel=2", "event=0x46, only to 0x47 to 0x59" },
	{ UC_V2, "event=0x5a,uring_channel=2", "uring_channel=2 does not apply" },
	{ UC_V2, "config1=2", "config1 has the bits 0x2" },
	{ L3C_V3, "ext=3", "ext=3 is not a region of this unit; use 0 to 2" },
	{ L3C_V3, "config1=0x7000", "config1 has the bits 0x7000" },
	{ L3C_V3, "config1=0x10000", "config1 has the bits 0x10000" },
	{ "kunpeng-v3", "hisi_sccl0_l3c0_0", "ext=2", "use 0 to 1" },
	{ SLLC_V3, "srcid_cmd=0x200", "srcid_cmd=0x200 is too wide" },
	{ SLLC_V3, "srcid_msk=0x400", "srcid_msk=0x400 is too wide" },
	{ SLLC_V3, "tgtid_max=0x200", "tgtid_max=0x200 is too wide" },
	{ SLLC_V3, "tgtid_min=0x200,tgtid_max=0x1ff", "tgtid_min=0x200 is too wide" },
	{ NOC, "ch=1", "ch=1 is not a channel; use 2" },
	{ NOC, "ch=3", "ch=3 is not" },
	{ NOC, "ch=5", "ch=5 is not" },
	{ ITS, "int_id=5", "int_id=0x5 needs int_en=1" },
	{}
};

/* A test whose body runs for each row of a table that concerns this board */
#define ROW_TEST(name, type)								\
	static void name##_in(struct __test_metadata *_metadata, const struct type *row); \
	TEST_F(filters, name)								\
	{										\
		int rows = 0;								\
											\
		for (self->row = 0; type##s[self->row].board; self->row++) {		\
			if (!on_board(type##s[self->row].board))			\
				continue;						\
			name##_in(_metadata, &type##s[self->row]);			\
			traffic("stop");						\
			rows++;								\
		}									\
		ASSERT_NE(0, rows);							\
	}										\
	static void name##_in(struct __test_metadata *_metadata, const struct type *row)

FIXTURE(filters) {
	int row;
};

FIXTURE_SETUP(filters)
{
}

/* Tests use ASSERT, so that they stop at the row that fails. */
FIXTURE_TEARDOWN(filters)
{
	if (!__test_passed(_metadata))
		TH_LOG("in row %d, counting from 0", self->row);
	traffic("stop");
}

static int try_open(int leader, const char *pmu, int code, const char *terms)
{
	return event_try_open(leader, 0, "%s/event=%d,%s/", pmu, code, terms);
}

static void inject(const char *pmu, const char *attrs, const char *amount, int number)
{
	traffic("hisi unit=%s event=%d %s %s=%d", pmu, CODE(pmu), attrs, amount, number);
}

/* No filter, in the region of the row */
static const char *unfiltered(const struct conflict *row)
{
	return strstr(row->terms[0], "ext=2") ? "ext=2" : "config1=0";
}

ROW_TEST(different_filters_take_turns, conflict)
{
	const char *terms[3] = { row->terms[0], row->terms[1], unfiltered(row) };
	/* Without ch, a NoC event counts the data channel only. */
	double rates[] = { 1e7, 3e7, strstr(row->pmu, "noc") ? 1e7 : 4e7 };
	int fds[3];

	for (int i = 0; i < 2; i++)
		inject(row->pmu, row->attrs[i], "rate", rates[i]);
	for (int i = 0; i < 3; i++)
		fds[i] = try_open(NO_LEADER, row->pmu, CODE(row->pmu), terms[i]);
	sleep_ms(120);
	for (int i = 0; i < 3; i++) {
		struct reading reading = event_read(fds[i]);

		ASSERT_LT(reading.running, reading.enabled);
		ASSERT_TRUE(fabs(share_of_rate(reading, rates[i]) - 1) < 0.01);
		close(fds[i]);
	}
}

ROW_TEST(a_group_has_one_filter, conflict)
{
	int code = CODE(row->pmu);
	int leader = try_open(NO_LEADER, row->pmu, code, row->terms[0]);

	ASSERT_LE(0, leader);
	ASSERT_EQ(-EINVAL, try_open(leader, row->pmu, code + 1, row->terms[1]));
	ASSERT_EQ(-EINVAL, try_open(leader, row->pmu, code + 1, unfiltered(row)));
	close(leader);
}

ROW_TEST(equal_filters_run_together_and_the_survivor_keeps_its_own, conflict)
{
	for (int i = 0; i < 2; i++) {
		int first = try_open(NO_LEADER, row->pmu, CODE(row->pmu) + 1, row->terms[i]);
		int survivor = try_open(NO_LEADER, row->pmu, CODE(row->pmu), row->terms[i]);
		struct reading reading;

		sleep_ms(30);
		reading = event_read(first);
		ASSERT_EQ(reading.enabled, reading.running);
		close(first);

		inject(row->pmu, row->attrs[i], "count", 100);
		inject(row->pmu, row->attrs[!i], "count", 7);
		reading = event_read(survivor);
		ASSERT_EQ(100, reading.count);
		ASSERT_EQ(reading.enabled, reading.running);
		close(survivor);
		ASSERT_EQ(0, hisi_state(row->pmu, "filters"));
	}
}

ROW_TEST(synonyms_run_in_one_group, synonym)
{
	int leader = try_open(NO_LEADER, row->pmu, CODE(row->pmu), row->terms[0]);
	int member = try_open(leader, row->pmu, CODE(row->pmu), row->terms[1]);

	ASSERT_LE(0, member);
	inject(row->pmu, row->counted, "count", 100);
	if (row->left_out)
		inject(row->pmu, row->left_out, "count", 7);
	ASSERT_EQ(100, event_count(leader));
	ASSERT_EQ(100, event_count(member));
	close(member);
	close(leader);
}

ROW_TEST(refusal_is_einval_without_an_access, refusal)
{
	struct accesses used = traffic_accesses();

	ASSERT_EQ(-EINVAL, try_open(NO_LEADER, row->pmu, 0, row->terms));
	used = accesses_since(used);
	ASSERT_EQ(0, used.reads + used.writes);
}

/* This needs a kernel with tracing. */
ROW_TEST(refusal_says_why, refusal)
{
	ASSERT_EQ(0, file_write("1", TRACING "/events/uncore_pmu/enable"));
	ASSERT_EQ(-EINVAL, try_open(NO_LEADER, row->pmu, 0, row->terms));
	ASSERT_EQ(0, shell("tail -n 1 " TRACING "/trace | grep -q '%s.*%s'", row->pmu,
			   row->reason));
}

TEST_HARNESS_MAIN
