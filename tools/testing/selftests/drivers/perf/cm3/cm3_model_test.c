// SPDX-License-Identifier: GPL-2.0
/*
 * The CM3 model itself, on eyeq6h-io with no driver loaded. The driver's tests
 * prove little unless the model's choices take effect, its complaints fire and
 * its costs add up. Linux leaves the redirect window alone on this board.
 */

#include <err.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "kselftest_harness.h"
#include "lib/rig.h"

BEFORE_TESTS(need_model("cm3"));

#define GCR_ADDRESS	0x16100000
#define CPC_ADDRESS	0x16200000
#define UNIT_SIZE	0x8000

#define REV		0x0030
#define OTHER		0x2018
#define WINDOW		0x4000
#define DEBUG		0x6000
#define STAT_CONF	0x008

#define CTL		0x100
#define OV		0x120
#define EVENT		0x130
#define CYCL		0x180
#define QUAL0		0x190
#define CNT0		0x198

#define OVF_STOP	0x20000000
#define P0_RESET	0x80
#define P0_ON		0x40
#define CYCL_ON		0x10
#define P0_FLAG		0x2
#define L2_BYPASSED	0x100000

#define CLUSTER_1_DEBUG		0xc2010000
#define CLUSTER_1_GLOBAL	0xc1010000
#define CLUSTER_1_CM		0xc0012000

static void *gcr, *cpc;

static uint32_t get(void *unit, int offset)
{
	return __atomic_load_n((uint32_t *)(unit + offset), __ATOMIC_SEQ_CST);
}

static void put(int offset, uint32_t value)
{
	__atomic_store_n((uint32_t *)(gcr + offset), value, __ATOMIC_SEQ_CST);
}

static void *map_unit(off_t address)
{
	void *unit = mmap(nullptr, UNIT_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED,
			  open("/dev/mem", O_RDWR | O_SYNC), address);

	if (unit == MAP_FAILED)
		err(1, "cannot map the CM");
	return unit;
}

static void start_p0(int event, uint64_t qualifier, uint32_t count)
{
	traffic("cm3-set ctl=%#x ov=0 event=%d qual0=%#llx cnt0=%u", P0_ON, event,
		(unsigned long long)qualifier, count);
}

/* Event 0x12 has no qualifier. Returns the flags afterwards. */
static uint32_t flags_after(uint32_t count, int burst)
{
	start_p0(0x12, 0, count);
	traffic("cm3 event=0x12 count=%d", burst);
	return get(gcr, DEBUG + OV);
}

static bool complained_once(void)
{
	return !strcmp(traffic("forgive"), "complaints=1");
}

FIXTURE(model) {};

FIXTURE_SETUP(model)
{
	pin_to_cpu(0);
	gcr = map_unit(GCR_ADDRESS);
	cpc = map_unit(CPC_ADDRESS);
	traffic("cm3-choose flag-at-wrap=0 flag-returns=0 reset-needs-counton=0");
	traffic("cm3-choose read-only-counts=0 ignore-reserved=0 count-own-accesses=0");
	traffic("cm3-set ctl=0 ov=0 cycl=0");
	traffic("cm3-power cluster=1 state=cycle");
}

FIXTURE_TEARDOWN(model)
{
	/* As an unlock does, so that the next test is not charged for it */
	get(gcr, REV);
	traffic("stop");
}

TEST_F(model, flag_rises_at_the_top_or_at_the_wrap)
{
	EXPECT_EQ(0, flags_after(-3, 1));
	EXPECT_EQ(P0_FLAG, flags_after(-2, 1));
	EXPECT_EQ(P0_FLAG, flags_after(-2, 2));
	EXPECT_EQ(0, flags_after(-1, 1));

	traffic("cm3-choose flag-at-wrap=1");
	EXPECT_EQ(0, flags_after(-2, 1));
	EXPECT_EQ(P0_FLAG, flags_after(-1, 3));
	EXPECT_EQ(2, get(gcr, DEBUG + CNT0));
}

TEST_F(model, flag_returns_only_by_choice)
{
	for (int returns = 0; returns <= 1; returns++) {
		traffic("cm3-choose flag-returns=%d", returns);
		ASSERT_EQ(P0_FLAG, flags_after(-2, 1));
		put(DEBUG + OV, P0_FLAG);
		EXPECT_EQ(returns ? P0_FLAG : 0, get(gcr, DEBUG + OV));
	}
}

TEST_F(model, resets_and_writes_are_ignored_only_by_choice)
{
	for (int ignored = 0; ignored <= 1; ignored++) {
		traffic("cm3-choose reset-needs-counton=%d read-only-counts=%d", ignored, ignored);
		start_p0(0x12, 0, 5);
		put(DEBUG + CTL, P0_RESET);
		EXPECT_EQ(ignored ? 5 : 0, get(gcr, DEBUG + CNT0));
		put(DEBUG + CNT0, 7);
		EXPECT_EQ(ignored ? 5 : 7, get(gcr, DEBUG + CNT0));
		put(DEBUG + CTL, P0_RESET | P0_ON);
		EXPECT_EQ(0, get(gcr, DEBUG + CNT0));
		EXPECT_EQ(P0_ON | 2, get(gcr, DEBUG + CTL));
	}
}

/* Each burst is a bit of the total, which so shows the ones that were counted. */
TEST_F(model, qualifiers_select)
{
	start_p0(0x1, 0xfff1ff00041c7c02, 0);
	traffic("cm3 event=1 port=1 command=3 count=1");
	traffic("cm3 event=1 attrs=0x4000002 count=2");
	traffic("cm3 event=1 port=0 command=3 count=4");
	traffic("cm3 event=1 port=1 command=3 l2=1 count=8");
	traffic("cm3 event=1 port=1 command=8 count=16");
	traffic("cm3 event=3 port=1 count=32");
	traffic("cm3 cluster=1 event=1 port=1 command=3 count=64");
	EXPECT_EQ(1 + 2, get(gcr, DEBUG + CNT0));

	/* IOCU 1, any device, transaction 31 */
	start_p0(0x2, 0x3effffffff9, 0);
	traffic("cm3 event=2 iocu=1 device=5 transaction=31 count=1");
	traffic("cm3 event=2 iocu=0 device=5 transaction=31 count=2");
	traffic("cm3 event=2 iocu=1 device=5 transaction=30 count=4");
	EXPECT_EQ(1, get(gcr, DEBUG + CNT0));
}

TEST_F(model, reserved_bits_and_own_accesses)
{
	start_p0(0x1, UINT64_MAX >> 1, 0);
	traffic("cm3 event=1 count=10");
	traffic("cm3-choose ignore-reserved=1");
	traffic("cm3 event=1 count=20");
	EXPECT_EQ(20, get(gcr, DEBUG + CNT0));
	traffic("cm3-choose count-own-accesses=1");
	EXPECT_EQ(21, get(gcr, DEBUG + CNT0));
}

/* 0.9e9 events take 0.5 s of a 1.8 GHz clock. */
TEST_F(model, overflow_stops_all_at_its_moment)
{
	start_p0(0x12, 0, -900000001);
	traffic("cm3 event=0x12 rate=1800000000");
	traffic("cm3-set ctl=%#x cnt0=%u", OVF_STOP | P0_ON | CYCL_ON, -900000001);
	sleep_ms(1000);
	EXPECT_EQ(OVF_STOP | 2, get(gcr, DEBUG + CTL));
	EXPECT_LE(llabs((long long)get(gcr, DEBUG + CYCL) - 900000000), 1000);
}

TEST_F(model, window_follows_the_block_and_power_resets_it)
{
	put(OTHER, CLUSTER_1_DEBUG);
	put(WINDOW + EVENT, 0x0301);
	EXPECT_EQ(0x0301, get(gcr, WINDOW + EVENT));
	put(OTHER, CLUSTER_1_GLOBAL);
	EXPECT_EQ(L2_BYPASSED, get(gcr, WINDOW + EVENT));

	put(OTHER, CLUSTER_1_CM);
	EXPECT_EQ(6, get(cpc, WINDOW + STAT_CONF) >> 19);
	traffic("cm3-power cluster=1 state=off");
	EXPECT_EQ(0, get(cpc, WINDOW + STAT_CONF) >> 19);
	traffic("cm3-power cluster=1 state=on");
	put(OTHER, CLUSTER_1_DEBUG);
	EXPECT_EQ(0, get(gcr, WINDOW + EVENT));
}

TEST_F(model, only_pairs_for_the_pmu_cost)
{
	int redirects = atoi(traffic("cm3-get cluster=1 name=redirects"));
	struct accesses start = traffic_accesses();
	const uint32_t targets[] = { CLUSTER_1_GLOBAL, CLUSTER_1_DEBUG, CLUSTER_1_GLOBAL };

	for (int i = 0; i < ARRAY_SIZE(targets); i++) {
		get(gcr, REV);
		put(OTHER, targets[i]);
		get(gcr, WINDOW + CTL);
		get(gcr, WINDOW + OV);
		get(gcr, REV);
	}
	EXPECT_EQ(redirects + 1, atoi(traffic("cm3-get cluster=1 name=redirects")));
	EXPECT_EQ(4, accesses_since(start).reads);
	EXPECT_EQ(1, accesses_since(start).writes);
}

TEST_F(model, complaints_fire)
{
	const uint32_t nowhere[] = { 0xc2020000, 0xc3010000, 0x42000000, 0x40000200, 0x40002000 };

	ASSERT_STREQ("complaints=0", traffic("forgive"));
	for (int i = 0; i < ARRAY_SIZE(nowhere); i++) {
		put(OTHER, nowhere[i]);
		get(gcr, WINDOW + CTL);
		EXPECT_TRUE(complained_once());
	}

	traffic("cm3-power cluster=1 state=off");
	put(OTHER, CLUSTER_1_DEBUG);
	get(gcr, WINDOW + CTL);
	EXPECT_TRUE(complained_once());

	get(gcr, DEBUG + CTL + 8);
	EXPECT_TRUE(complained_once());
	put(DEBUG + CTL, 0x400);
	EXPECT_TRUE(complained_once());

	start_p0(0x1, 0, 0);
	put(DEBUG + EVENT, 0x0301);
	put(DEBUG + EVENT, 0x0302);
	EXPECT_TRUE(complained_once());
	put(DEBUG + QUAL0 + 4, 1);
	EXPECT_TRUE(complained_once());
}

TEST_HARNESS_MAIN
