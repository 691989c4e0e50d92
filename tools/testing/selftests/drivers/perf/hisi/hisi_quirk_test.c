// SPDX-License-Identifier: GPL-2.0
/* What is special about single HiSilicon units. Each fixture is for one board: pick it with -f. */

#include <errno.h>

#include "kselftest_harness.h"
#include "lib/hisi_kinds.h"

BEFORE_TESTS(need_pmu("hisi"));

#define DDRC_V1	"hisi_sccl3_ddrc0"
#define L3C	"hisi_sccl3_l3c0"
#define UC	"hisi_sccl3_uc0_0"
#define CPA	"hisi_sicl0_cpa0"
#define L3C_V3	"hisi_sccl0_l3c1_0"
#define NOC	"hisi_scl0_noc0_0"
#define MN	"hisi_scl0_mn0"
#define MN_V2	"hisi_scl0_mn1"
#define ITS	"hisi_scl2_its0"

FIXTURE(v1) {};
FIXTURE_SETUP(v1) {}
FIXTURE_TEARDOWN(v1) {}

FIXTURE(v2) {};
FIXTURE_SETUP(v2) {}
FIXTURE_TEARDOWN(v2) {}

FIXTURE(v3) {};
FIXTURE_SETUP(v3) {}
FIXTURE_TEARDOWN(v3) {}

static int start(const char *event)
{
	return event_open(NO_LEADER, 0, "%s", event);
}

TEST_F(v1, each_ddrc_name_reads_its_own_register)
{
	static const char *const names[] = {
		"flux_wr", "flux_rd", "flux_wcmd", "flux_rcmd",
		"pre_cmd", "act_cmd", "rnk_chg", "rw_chg",
	};
	int fds[8];

	for (int i = 0; i < 8; i++)
		fds[i] = event_open(NO_LEADER, 0, DDRC_V1 "/%s/", names[i]);
	/* The ninth is the register that has no name. */
	for (int i = 0; i < 9; i++)
		traffic("hisi unit=" DDRC_V1 " event=%d rate=%d count=%d", i, (i + 1) * 1000000,
			(i + 1) * 1000);
	sleep_ms(30);
	for (int i = 0; i < 8; i++)
		EXPECT_EQ((i + 1) * 1000, hisi_whole_count(fds[i]));
}

TEST_F(v1, any_number_of_readers_share_a_ddrc_counter)
{
	const uint64_t amount = 300000000;
	int fds[40], writes = start(DDRC_V1 "/flux_wr/");

	for (int i = 0; i < ARRAY_SIZE(fds); i++) {
		fds[i] = event_open(i % 2 ? fds[i - 1] : NO_LEADER, 0, DDRC_V1 "/flux_rd/");
		hisi_burst(DDRC_V1, "event=1", amount);
		hisi_burst(DDRC_V1, "event=0", 1);
		await_interrupts();
	}
	for (int i = ARRAY_SIZE(fds) - 1; i >= 0; i--) {
		EXPECT_EQ((ARRAY_SIZE(fds) - i) * amount, hisi_whole_count(fds[i]));
		close(fds[i]);
	}
	EXPECT_EQ(ARRAY_SIZE(fds), hisi_whole_count(writes));
}

/* Count which of a newcomer's accesses hide a burst from the event that runs already. */
TEST_F(v1, a_ddrc_starts_a_counter_in_a_short_pause)
{
	int fd = start(DDRC_V1 "/flux_rd/"), newcomer;

	for (int position = 0; position < 10; position++)
		traffic("hisi unit=" DDRC_V1 " event=1 count=%d after=%d", 1 << position, position);
	newcomer = start(DDRC_V1 "/flux_wr/");
	close(newcomer);

	/* The pause takes effect after two accesses, and lasts for five. */
	EXPECT_EQ(0b1110000011, hisi_whole_count(fd));
}

TEST_F(v1, l3c_counts_whichever_way_it_finds_the_global_enable)
{
	const unsigned long enable = 1 << 16;

	for (int on = 0; on < 2; on++) {
		unsigned long before;
		int fd;

		ASSERT_EQ(0, shell("drivers none"));
		traffic("hisi-poke unit=" L3C " offset=0x408 mask=%lu value=%lu", enable,
			on * enable);
		before = strtoul(traffic("hisi-peek unit=" L3C " offset=0x408"), nullptr, 16);
		ASSERT_EQ(0, shell("drivers ours"));

		fd = start(L3C "/rd_cpipe/");
		hisi_burst(L3C, "event=0", 100);
		EXPECT_EQ(100, hisi_whole_count(fd));
		EXPECT_EQ(before | enable,
			  strtoul(traffic("hisi-peek unit=" L3C " offset=0x408"), nullptr, 16));
		close(fd);
	}
}

TEST_F(v1, a_flag_without_an_event_is_dropped)
{
	int fd = start(L3C "/rd_cpipe/");

	traffic("hisi-poke unit=" L3C " offset=0x808 value=0x80");
	await_interrupts();
	EXPECT_EQ(0, hisi_state(L3C, "status"));
	EXPECT_EQ(0, hisi_whole_count(fd));
}

TEST_F(v2, data_sources_run_side_by_side_and_leave_no_filter)
{
	int local = start(L3C "/config=0xb9,datasrc_cfg=0xE/");
	int remote = start(L3C "/config=0xb9,datasrc_cfg=0xF/");
	int all;

	hisi_burst(L3C, "event=0xb9 datasrc=0xe", 100);
	hisi_burst(L3C, "event=0xb9 datasrc=0xf", 20);
	EXPECT_EQ(100, hisi_whole_count(local));
	close(local);

	all = start(L3C "/dat_access/");
	hisi_burst(L3C, "event=0xb9 datasrc=0x10", 3);
	hisi_burst(L3C, "event=0xb9 datasrc=0xf", 20);
	EXPECT_EQ(23, hisi_whole_count(all));
	EXPECT_EQ(40, hisi_whole_count(remote));
}

TEST_F(v2, a_tag_lasts_as_long_as_the_event_that_sets_it)
{
	int tagged = start("hisi_sccl3_hha0/rx_ops_num,tracetag_en=1/");
	int marker = start(L3C "/l3c_ref,tt_core=0x2/");

	hisi_burst("hisi_sccl3_hha0", "event=0 from=" L3C " core=1", 100);
	hisi_burst("hisi_sccl3_hha0", "event=0 from=" L3C " core=0", 20);
	close(marker);
	hisi_burst("hisi_sccl3_hha0", "event=0 from=" L3C " core=1", 3);
	EXPECT_EQ(100, hisi_whole_count(tagged));
}

TEST_F(v2, uc_counts_again_despite_its_erratum)
{
	EXPECT_STREQ("0x00000030", file_text(PMU_DEVICES "/" UC "/identifier"));
	for (int round = 1; round <= 3; round++) {
		int fd = start(UC "/cpu_rd/");

		hisi_burst(UC, "event=0x10", round * 100);
		EXPECT_EQ(round * 100, hisi_whole_count(fd));
		close(fd);
	}
}

TEST_F(v2, uring_channel_keeps_no_other_event_waiting)
{
	int other = start(UC "/cpu_rd/");
	int first = start(UC "/event=0x47,uring_channel=2/");
	int last = start(UC "/event=0x59,uring_channel=2/");

	sleep_ms(30);
	hisi_burst(UC, "event=0x10 uring=3", 100);
	hisi_burst(UC, "event=0x47 uring=2", 20);
	hisi_burst(UC, "event=0x59 uring=3", 3);
	EXPECT_EQ(100, hisi_whole_count(other));
	EXPECT_EQ(20, hisi_whole_count(first));
	EXPECT_EQ(0, hisi_whole_count(last));
}

TEST_F(v2, a_data_source_replaces_the_whole_byte)
{
	int fd;

	ASSERT_EQ(0, shell("drivers ours"));
	traffic("hisi-poke unit=" L3C " offset=0x1b48 value=0xe0e0e0e0");
	fd = start(L3C "/dat_access,datasrc_cfg=0xe/");
	hisi_burst(L3C, "event=0xb9 datasrc=0xe", 100);
	EXPECT_EQ(100, hisi_whole_count(fd));
}

TEST_F(v2, cpa_stays_awake_from_its_first_use_until_unload)
{
	int fd;

	ASSERT_EQ(0, shell("drivers none && traffic hisi-reset unit=" CPA " && drivers ours"));
	fd = event_open(NO_LEADER, EVENT_DISABLED, CPA "/cpa_p0_rd_dat/");
	EXPECT_EQ(1, hisi_state(CPA, "pm"));
	event_enable(fd);
	hisi_burst(CPA, "event=0xe2", 100);
	event_disable(fd);
	EXPECT_EQ(100, hisi_whole_count(fd));
	close(fd);
	EXPECT_EQ(0, hisi_state(CPA, "pm"));
	ASSERT_EQ(0, shell("drivers ours"));
	EXPECT_EQ(1, hisi_state(CPA, "pm"));
}

TEST_F(v3, each_l3c_region_has_eight_counters_and_a_filter)
{
	static const char *const filters[] = { "tt_req=4", "tt_req=5", "tt_core=2" };
	int fds[24];

	for (int i = 0; i < 24; i++)
		fds[i] = event_open(i ? fds[0] : NO_LEADER, 0, L3C_V3 "/event=%d,ext=%d,%s/", i % 8,
				    i / 8, filters[i / 8]);
	for (int ext = 0; ext < 3; ext++)
		EXPECT_EQ(-EINVAL, event_try_open(fds[0], 0, L3C_V3 "/event=8,ext=%d,%s/", ext,
						  filters[ext]));

	for (int i = 0; i < 24; i++) {
		traffic("hisi unit=" L3C_V3 " region=%d event=%d req=%d core=%d count=%d", i / 8,
			i % 8, 4 + i / 8, i / 16, 100 + i);
		traffic("hisi unit=" L3C_V3 " region=%d event=%d req=7 count=1", i / 8, i % 8);
	}
	for (int i = 0; i < 24; i++)
		EXPECT_EQ(100 + i, hisi_whole_count(fds[i]));
}

TEST_F(v3, noc_channels_run_side_by_side_and_keep_their_counts)
{
	static const int channels[] = { 2, 4, 6, 7 };
	int fds[4];

	for (int i = 0; i < 4; i++)
		fds[i] = event_open(NO_LEADER, 0, NOC "/ingress_flow_sum,ch=%d/", channels[i]);
	for (int i = 0; i < 4; i++) {
		traffic("hisi unit=" NOC " event=0x1a ch=%d count=%d", channels[i], 100 + i);
		event_disable(fds[i]);
		EXPECT_EQ(100 + i, hisi_whole_count(fds[i]));
	}
}

TEST_F(v3, mn_flushes_for_latencies_only)
{
	int requests = start(MN "/req_dvmop_num/"), latency;
	uint64_t flushes = hisi_state(MN, "flushes");

	close(start(MN "/snp_dvm_num/"));
	EXPECT_EQ(flushes, hisi_state(MN, "flushes"));
	latency = start(MN "/snp_dvm_latency/");
	EXPECT_EQ(flushes + 1, hisi_state(MN, "flushes"));

	hisi_burst(MN, "event=0x80", 100);
	close(start(MN "/snp_dvm_num/"));
	hisi_burst(MN, "event=0x80", 20);
	event_disable(latency);
	/* The model can make a flush so slow that the pause for it is marked. */
	EXPECT_EQ(120, event_count(latency));

	close(requests);
	EXPECT_EQ(flushes + 3, hisi_state(MN, "flushes"));
}

TEST_F(v3, mn_flush_that_does_not_end_marks_latencies)
{
	int latency = start(MN_V2 "/snp_dvm_latency/");
	int requests = start(MN_V2 "/req_dvmop_num/");
	struct reading first = event_read(latency), reading;
	uint64_t waited;
	int newcomer;

	hisi_burst(MN_V2, "event=0x80", 100);
	reading = event_read(latency);
	EXPECT_EQ(100, reading.count);
	EXPECT_EQ(reading.enabled - first.enabled, reading.running - first.running);
	EXPECT_EQ(0, hisi_whole_count(requests));
	traffic("hisi-fault unit=" MN_V2 " flush=never");
	waited = -now_ns();
	newcomer = start(MN_V2 "/snp_dvm_num/");
	waited += now_ns();
	close(newcomer);

	/* Only the first one is waited for. */
	for (int i = 0; i < 5; i++) {
		struct accesses before = traffic_accesses();

		close(start(MN_V2 "/snp_dvm_num/"));
		EXPECT_GT(20, accesses_since(before).reads);
	}
	hisi_burst(MN_V2, "event=2", 100);

	/* The whole unit stood still during that wait, and its other events say so. */
	reading = event_read(requests);
	EXPECT_EQ(100, reading.count);
	EXPECT_GE(reading.enabled - reading.running, 500000);
	EXPECT_LT(reading.enabled - reading.running, waited + 100000);

	reading = event_read(latency);
	EXPECT_EQ(100, reading.count);
	EXPECT_LT(reading.running, reading.enabled);

	/* The counter falls when the flush ends at last. */
	traffic("hisi-fault unit=" MN_V2 " flush=normal");
	EXPECT_EQ(100, event_count(latency));
	hisi_burst(MN_V2, "event=0x80", 20);
	EXPECT_EQ(120, event_count(latency));
}

TEST_F(v3, only_mn_v2_has_cycles)
{
	int fd = start(MN_V2 "/cycles/");

	hisi_burst(MN_V2, "event=0x0f", 100);
	EXPECT_EQ(100, hisi_whole_count(fd));
	EXPECT_EQ(NULL, file_text(PMU_DEVICES "/" MN "/events/cycles"));
	EXPECT_EQ(0, shell("cd " PMU_DEVICES "; [ \"$(cd " MN "/events; grep . *)\" = \"$(cd "
			   MN_V2 "/events; grep . * | grep -v ^cycles)\" ]"));
}

TEST_F(v3, its_events_and_formats)
{
	static const struct {
		const char *name;
		int code;
	} events[] = {
		{ "lpi_num", 0xc0 }, { "lpi_time", 0x80 }, { "sgi_num", 0xc1 },
		{ "sgi_time", 0x81 }, { "ppi_num", 0xc2 }, { "ppi_time", 0x82 },
		{ "sl3_lpi_num", 0xc3 }, { "sl3_sgi_num", 0xc4 }, { "sl3_ppi_num", 0xc5 },
		{ "sl0_ddr_read", 0xc9 }, { "sl0_ddr_time", 0x89 }, { "sl1_ddr_read", 0xca },
		{ "sl1_ddr_time", 0x8a }, { "sl2_ddr_read", 0xcb }, { "sl2_ddr_time", 0x8b },
		{ "cycles", 0xcc },
	};

	for (int i = 0; i < ARRAY_SIZE(events); i++) {
		int fd = event_open(NO_LEADER, 0, ITS "/%s/", events[i].name);

		traffic("hisi unit=" ITS " event=%d count=%d", events[i].code, 100 + i);
		EXPECT_EQ(100 + i, hisi_whole_count(fd));
		close(fd);
	}
	EXPECT_STREQ("config1:0-31", file_text(PMU_DEVICES "/" ITS "/format/int_id"));
	EXPECT_STREQ("config1:32-32", file_text(PMU_DEVICES "/" ITS "/format/int_en"));
}

TEST_HARNESS_MAIN
