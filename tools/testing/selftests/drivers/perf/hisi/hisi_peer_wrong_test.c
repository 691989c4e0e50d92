// SPDX-License-Identifier: GPL-2.0
/*
 * Where the kernel's own HiSilicon driver is wrong and ours is right. Both are
 * asserted, so a case that upstream fixes fails here, and leaves the guide's list.
 */

#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "lib/hisi_peer.h"

BEFORE_TESTS(need_model("hisi"));

#define V1	"kunpeng920"
#define V2	"kunpeng-v2"
#define V3	"kunpeng-v3"

constexpr int RATE = 10000000;

/* Two events, with traffic at RATE for the first, and at three times that for the second */
static const struct pair {
	const char *board, *pmu;
	const char *terms[2];
	const char *attrs[2];
	/* What each event shows, in RATEs */
	double truth[2], upstream[2];
} pairs[] = {
	{ V2, "hisi_sccl3_l3c0", { "tt_req=4", "tt_req=5" }, { "req=4", "req=5" },
	  { 1, 3 }, { 3, 3 } },
	{ V2, "hisi_sccl3_l3c0", { "tt_core=1", "tt_core=2" }, { "core=0", "core=1" },
	  { 1, 3 }, { 3, 3 } },
	{ V2, "hisi_sccl3_l3c0", { "tt_core=1", "tt_core=0" }, { "core=0", "core=1" },
	  { 1, 4 }, { 1, 1 } },
	{ V2, "hisi_sccl3_l3c0", { "tt_req=4", "tt_core=2" }, { "req=4 core=0", "req=5 core=1" },
	  { 1, 3 }, { 0, 0 } },
	{ V2, "hisi_sccl3_hha0", { "srcid_cmd=0x21", "srcid_cmd=0x62" },
	  { "srcid=0x21", "srcid=0x62" }, { 1, 3 }, { 0, 0 } },
	{ V2, "hisi_sccl3_sllc0", { "srcid_cmd=0x21", "srcid_cmd=0x62" },
	  { "srcid=0x21", "srcid=0x62" }, { 1, 3 }, { 3, 3 } },
	{ V2, "hisi_sicl0_pa0", { "tgtid_cmd=0x21", "tgtid_cmd=0x62" },
	  { "tgtid=0x21", "tgtid=0x62" }, { 1, 3 }, { 3, 3 } },
	{ V2, "hisi_sccl3_uc0_0", { "uring_channel=2", "uring_channel=3" },
	  { "uring=2", "uring=3" }, { 1, 3 }, { 3, 3 } },
	{ V2, "hisi_sccl3_uc0_0",
	  { "rd_req_en=1,srcid_en=1,srcid=5", "rd_req_en=1,srcid_en=1,srcid=6" },
	  { "srcid=5", "srcid=6" }, { 1, 3 }, { 1, 1 } },
	{ V3, "hisi_sccl0_l3c1_0", { "tt_req=5", "tt_req=6" }, { "req=5", "req=6" },
	  { 1, 3 }, { 0, 0 } },
	{ V3, "hisi_sicl2_h60pa0", { "tracetag_en=1", "tracetag_en=0" }, { "tag=1", "tag=0" },
	  { 1, 4 }, { 1, 1 } },
	/* "Everything from die 0" */
	{ V3, "hisi_sccl0_hha0", { "srcid_cmd=0,srcid_msk=0x1f", "srcid_cmd=0,srcid_msk=0x1f" },
	  { "srcid=0x02", "srcid=0x22" }, { 1, 1 }, { 4, 4 } },
};

/* Upstream takes each of these, and counts something other than was asked for. */
static const struct {
	const char *board, *event;
} impossible[] = {
	{ V1, "hisi_sccl3_l3c0/config=0x100/" },
	{ V1, "hisi_sccl3_l3c0/event=2,config1=0x400/" },
	{ V1, "hisi_sccl3_hha0/event=0,config1=0x21/" },
	{ V2, "hisi_sccl3_l3c0/event=2,tt_req=1/" },
	{ V2, "hisi_sccl3_sllc0/rx_req,tgtid_min=0x20/" },
	{ V2, "hisi_sccl3_uc0_0/cpu_rd,srcid=5/" },
	{ V2, "hisi_sccl3_uc0_0/cpu_rd,uring_channel=2/" },
	{ V2, "hisi_sicl0_cpa0/event=0x161/" },
	{ V3, "hisi_sccl0_sllc0/rx_req,srcid_cmd=0x201/" },
	{ V3, "hisi_sccl0_l3c1_0/event=1,config1=0x7000/" },
	{ V3, "hisi_scl0_noc0_0/cycles,ch=3/" },
};

static void feed(const char *pmu, int code, const char *attrs, int rate)
{
	traffic("hisi unit=%s event=%d %s rate=%d", pmu, code, attrs, rate);
}

/* What perf stat would show for the next 200 ms, in RATEs */
static void measure(const int *fds, double *shown, int count)
{
	struct reading before[count];

	for (int i = 0; i < count; i++)
		before[i] = event_read(fds[i]);
	sleep_ms(200);
	for (int i = 0; i < count; i++) {
		struct reading now = event_read(fds[i]);

		now.count -= before[i].count;
		now.running -= before[i].running;
		shown[i] = share_of_rate(now, RATE);
	}
}

static void shared_filters(struct __test_metadata *_metadata, bool upstream)
{
	for (const struct pair *pair = pairs; pair < pairs + ARRAY_SIZE(pairs); pair++) {
		const double *wanted = upstream ? pair->upstream : pair->truth;
		double shown[2];
		int fds[2];

		if (!on_board(pair->board))
			continue;
		for (int i = 0; i < 2; i++) {
			fds[i] = event_open(NO_LEADER, 0, "%s/event=0x48,%s/", pair->pmu,
					    pair->terms[i]);
			feed(pair->pmu, 0x48, pair->attrs[i], (1 + 2 * i) * RATE);
		}
		measure(fds, shown, 2);
		for (int i = 0; i < 2; i++) {
			TH_LOG("%s/%s/ beside %s: %.2f times the truth", pair->pmu, pair->terms[i],
			       pair->terms[!i], shown[i] / pair->truth[i]);
			EXPECT_TRUE(fabs(shown[i] - wanted[i]) <= wanted[i] / 100);
			close(fds[i]);
		}
		traffic("stop");
	}
}

static void closing_a_twin(struct __test_metadata *_metadata, bool upstream)
{
	int stays = event_open(NO_LEADER, 0, "hisi_sccl3_l3c0/event=2,tt_core=1/");

	close(event_open(NO_LEADER, 0, "hisi_sccl3_l3c0/event=3,tt_core=1/"));
	hisi_burst("hisi_sccl3_l3c0", "event=2 core=0", 1);
	hisi_burst("hisi_sccl3_l3c0", "event=2 core=1", 20);
	EXPECT_EQ(upstream ? 21 : 1, event_count(stays));
	close(stays);
}

static void stale_filter(struct __test_metadata *_metadata, const char *driver, bool upstream)
{
	int fd;

	/* SRCID_CTRL: match id 0x21 */
	ASSERT_EQ(0, shell("drivers none"));
	traffic("hisi-poke unit=hisi_sccl3_hha0 offset=0x1e08 value=0x844 mask=0x1ffc4");
	ASSERT_EQ(0, shell("drivers %s", driver));
	fd = event_open(NO_LEADER, 0, "hisi_sccl3_hha0/rx_ops_num/");
	hisi_burst("hisi_sccl3_hha0", "event=0 srcid=0x21", 1);
	hisi_burst("hisi_sccl3_hha0", "event=0 srcid=0x22", 20);
	EXPECT_EQ(upstream ? 1 : 21, event_count(fd));
	close(fd);
	switch_driver(driver);
}

/* A group of @first, then of @other until it has @size members: how its last open ends */
static void hopeless_group(struct __test_metadata *_metadata, bool upstream, const char *pmu,
			   const char *first, const char *other, int size)
{
	int fds[size], last;

	fds[0] = event_open(NO_LEADER, EVENT_DISABLED, "%s/%s/", pmu, first);
	for (int i = 1; i < size; i++)
		fds[i] = event_try_open(fds[0], 0, "%s/event=%d,%s/", pmu, i, other);
	last = fds[size - 1];
	event_enable(fds[0]);
	sleep_ms(20);
	if (upstream) {
		EXPECT_GE(last, 0);
		EXPECT_EQ(0, event_read(fds[0]).running);
	} else {
		EXPECT_EQ(-EINVAL, last);
		EXPECT_GT(event_read(fds[0]).running, 0)
			TH_LOG("%s", pmu);
	}
	for (int i = 0; i < size; i++)
		close(fds[i]);
}

static void two_ddrc_readers(struct __test_metadata *_metadata, bool upstream)
{
	int fds[2];

	for (int i = 0; i < 2; i++)
		fds[i] = event_open(NO_LEADER, 0, "hisi_sccl3_ddrc0/flux_rd/");
	sleep_ms(10);
	hisi_burst("hisi_sccl3_ddrc0", "event=1", 1000);
	EXPECT_EQ(upstream ? 1000 : 2000, event_count(fds[0]) + event_count(fds[1]));
	for (int i = 0; i < 2; i++)
		close(fds[i]);
}

/* A burst arrives before each of the first accesses of the interrupt handler. */
static void loss_at_overflow(struct __test_metadata *_metadata, bool upstream)
{
	int fd = event_open(NO_LEADER, 0, "hisi_sccl3_ddrc0/flux_rd/");
	uint64_t sent = 0;

	for (int quarter = 0; quarter < 4; quarter++) {
		hisi_burst("hisi_sccl3_ddrc0", "event=1", 1 << 29);
		event_count(fd);
		for (int access = 0; access < 6; access++)
			traffic("hisi unit=hisi_sccl3_ddrc0 event=1 count=1 after=%d", access);
		hisi_burst("hisi_sccl3_ddrc0", "event=1", 1 << 29);
		sleep_ms(1);
		for (int access = 0; access < 6; access++)
			event_count(fd);
		sent += (1 << 30) + 6;
	}
	TH_LOG("%d lost", (int)(sent - event_count(fd)));
	EXPECT_EQ(upstream, event_count(fd) < sent);
	EXPECT_EQ(!upstream, event_count(fd) == sent);
	close(fd);
}

/* The cluster goes away and comes back; then the CPU that stood in for it goes. */
static void event_left_behind(struct __test_metadata *_metadata, bool upstream)
{
	const char *pmu = "hisi_sccl3_l3c0";
	int fd = event_open(NO_LEADER, 0, "%s/rd_cpipe/", pmu), stand_in;

	ASSERT_EQ(0, cpu_set_online(5, false) ?: cpu_set_online(4, false));
	stand_in = pmu_cpu(pmu);
	ASSERT_EQ(0, cpu_set_online(4, true) ?: cpu_set_online(5, true));
	ASSERT_EQ(0, cpu_set_online(stand_in, false));
	hisi_burst(pmu, "event=0", 1000);
	EXPECT_EQ(upstream ? 0 : 1000, event_count(fd));
	close(fd);
	ASSERT_EQ(0, cpu_set_online(stand_in, true));
}

static void needless_flush(struct __test_metadata *_metadata, bool upstream)
{
	uint64_t flushes;

	/* Ours flushes at the first use, for whatever firmware has left in flight. */
	close(event_open(NO_LEADER, 0, "hisi_scl0_mn0/req_dvmop_num/"));
	flushes = hisi_state("hisi_scl0_mn0", "flushes");
	close(event_open(NO_LEADER, 0, "hisi_scl0_mn0/req_dvmop_num/"));
	EXPECT_EQ(upstream, hisi_state("hisi_scl0_mn0", "flushes") > flushes);
}

TEST_F(peer, requests_that_cannot_be_honoured)
{
	if (variant->upstream)
		expect_in_log("Only events: .* support channel filtering");
	for (int i = 0; i < ARRAY_SIZE(impossible); i++) {
		int fd;

		if (!on_board(impossible[i].board))
			continue;
		fd = event_try_open(NO_LEADER, EVENT_DISABLED, "%s", impossible[i].event);
		EXPECT_EQ(variant->upstream ? 0 : -EINVAL, fd < 0 ? fd : 0)
			TH_LOG("%s", impossible[i].event);
		close(fd);
	}
}

TEST_F(peer, counts)
{
	bool upstream = variant->upstream;

	shared_filters(_metadata, upstream);
	if (on_board(V1)) {
		two_ddrc_readers(_metadata, upstream);
		loss_at_overflow(_metadata, upstream);
		event_left_behind(_metadata, upstream);
	} else if (on_board(V2)) {
		closing_a_twin(_metadata, upstream);
		stale_filter(_metadata, variant->driver, upstream);
		EXPECT_EQ(!upstream, hisi_state("hisi_sicl0_cpa0", "pm"));
	} else {
		hopeless_group(_metadata, upstream, "hisi_sccl0_l3c1_0", "event=0", "ext=0", 9);
		hopeless_group(_metadata, upstream, "hisi_scl0_noc0_0", "event=0", "tt_en=1", 2);
		needless_flush(_metadata, upstream);
	}
}

TEST_HARNESS_MAIN
