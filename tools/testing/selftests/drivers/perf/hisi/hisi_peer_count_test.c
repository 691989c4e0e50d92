// SPDX-License-Identifier: GPL-2.0
/*
 * Every event, counter, interrupt and filter gives the injected count under both
 * drivers. The kernel's own is known to work on real machines, so its half of
 * this test is the evidence that the models resemble them.
 */

#include <unistd.h>

#include "lib/hisi_peer.h"

BEFORE_TESTS(need_model("hisi"));

constexpr int WANTED = 1000;
constexpr int UNWANTED = 70000;
constexpr int MAX_COUNTERS = 16;

struct unit {
	char pmu[32];
	char model[16];
	char hid[16];
	int regions;
	int index;
};

struct model {
	const char *name;
	int counters;
	int width;
	bool interrupts;
};

/* Those that the kernel's own driver has */
static const struct model models[] = {
	{ "l3c-v1", 8, 48, true }, { "l3c-v2", 8, 64, true }, { "l3c-v3", 8, 64, true },
	{ "hha-v1", 16, 48, true }, { "hha-v2", 8, 64, true },
	{ "ddrc-v1", 8, 32, true }, { "ddrc-v2", 8, 48, true }, { "ddrc-v3", 8, 48, true },
	{ "sllc-v2", 8, 64, true }, { "sllc-v3", 8, 64, true },
	{ "pa-v2", 8, 64, true }, { "pa-v3", 8, 64, true }, { "h60pa", 8, 64, true },
	{ "cpa", 8, 64, true }, { "uc", 8, 64, true }, { "noc", 4, 64, false },
	{ "mn-v1", 4, 48, true },
};

struct filter {
	const char *models;
	int code;
	const char *terms;
	const char *passes;
	const char *fails;
};

#define L3CS	"l3c-v2 l3c-v3"
#define PAS	"pa-v2 pa-v3 h60pa"
#define SLLCS	"sllc-v2 sllc-v3"

static const struct filter filters[] = {
	{ L3CS, 0x02, "tt_core=0x3", "core=1", "core=2" },
	{ L3CS, 0x02, "tt_core=0x8000", "core=15", "core=7" },
	{ L3CS, 0x02, "tt_core_deprecated=0x84", "core=7", "core=0" },
	{ L3CS, 0x02, "tt_req=4", "req=4", "req=5" },
	{ L3CS, 0x02, "tt_req=5", "req=5", "req=7" },
	{ L3CS, 0x02, "tt_req=6", "req=6", "req=4" },
	{ L3CS, 0x02, "tt_req=7", "req=7", "req=6" },
	{ L3CS, 0x02, "tt_req=0,tt_core=0", "req=6 core=9", nullptr },
	{ "l3c-v2", 0xb9, "datasrc_cfg=0xf", "datasrc=0xf", "datasrc=0xe" },
	{ "l3c-v2", 0xb9, "datasrc_cfg=0x10", "datasrc=0x10", "datasrc=0x1" },
	{ "l3c-v2 hha-v2", 0x01, "datasrc_skt=1", "skt=1", "skt=0" },
	{ "l3c-v3", 0x01, "ext=1", "region=1", "region=0" },
	{ "hha-v2 " SLLCS " " PAS, 0x01, "tracetag_en=1", "tag=1", "tag=0" },
	{ "hha-v2 " SLLCS " " PAS, 0x01, "srcid_cmd=0x162", "srcid=0x162", "srcid=0x62" },
	{ "hha-v2 " SLLCS " " PAS, 0x01, "srcid_cmd=0x60,srcid_msk=0x11f", "srcid=0x175",
	  "srcid=0x155" },
	{ "hha-v2 sllc-v2 " PAS, 0x01, "srcid_cmd=0x401,srcid_msk=0x200", "srcid=0x601",
	  "srcid=0x201" },
	{ "hha-v2 " SLLCS " " PAS, 0x01, "srcid_cmd=0", "srcid=0x21", nullptr },
	{ SLLCS, 0x01, "tgtid_min=0x21,tgtid_max=0x123", "tgtid=0x21", "tgtid=0x20" },
	{ SLLCS, 0x01, "tgtid_min=0x21,tgtid_max=0x123", "tgtid=0x123", "tgtid=0x124" },
	{ SLLCS, 0x01, "tgtid_max=0x1f", "tgtid=0", "tgtid=0x20" },
	{ "sllc-v2", 0x01, "tgtid_min=0x7ff,tgtid_max=0x7ff", "tgtid=0x7ff", "tgtid=0x3ff" },
	{ PAS, 0x01, "tgtid_cmd=0x462", "tgtid=0x462", "tgtid=0x62" },
	{ PAS, 0x01, "tgtid_cmd=0x60,tgtid_msk=0x41f", "tgtid=0x475", "tgtid=0x455" },
	{ "uc", 0x10, "rd_req_en=1", "req=4", "req=5" },
	{ "uc", 0x10, "rd_req_en=1,srcid_en=1,srcid=0x2005", "srcid=0x2005", "srcid=0x5" },
	{ "uc", 0x10, "rd_req_en=1,srcid_en=1,srcid=0", "srcid=0", "srcid=1" },
	{ "uc", 0x47, "uring_channel=1", "uring=3", "uring=2" },
	{ "uc", 0x50, "uring_channel=2", "uring=2", "uring=3" },
	{ "uc", 0x59, "uring_channel=3", "uring=3", "uring=2" },
	{ "uc", 0x50, "uring_channel=0", "uring=3", nullptr },
	{ "noc", 0x1a, "ch=0", "ch=7", "ch=2" },
	{ "noc", 0x1a, "ch=2", "ch=2", "ch=7" },
	{ "noc", 0x1a, "ch=4", "ch=4", "ch=6" },
	{ "noc", 0x1a, "ch=6", "ch=6", "ch=4" },
	{ "noc", 0x1a, "ch=7", "ch=7", "ch=6" },
	{ "noc", 0x1a, "tt_en=1", "tag=1", "tag=0" },
};

/* Step to the board's next unit that both drivers have. */
static const struct model *next_unit(struct unit *unit)
{
	while (sscanf(traffic("hisi-unit index=%d", unit->index++), "%31s %15s %15s %d",
		      unit->pmu, unit->model, unit->hid, &unit->regions) == 4)
		for (int i = 0; i < ARRAY_SIZE(models); i++)
			if (!strcmp(models[i].name, unit->model))
				return &models[i];
	return nullptr;
}

/* The same, passing over further instances of a model. */
static const struct model *next_model(struct unit *unit, unsigned int *seen)
{
	const struct model *model;

	do
		model = next_unit(unit);
	while (model && *seen & 1 << (model - models));
	if (model)
		*seen |= 1 << (model - models);
	return model;
}

static void inject(const struct unit *unit, int code, const char *attrs, uint64_t count)
{
	traffic("hisi unit=%s event=%d%s%s count=%llu", unit->pmu, code, *attrs ? " " : "", attrs,
		(unsigned long long)count);
}

static uint64_t final_count(int fd)
{
	uint64_t count;

	event_disable(fd);
	count = event_count(fd);
	close(fd);
	return count;
}

TEST_F(peer, every_unit_is_its_own_pmu)
{
	struct unit unit = {};
	int fds[64], count = 0;

	while (next_unit(&unit)) {
		ASSERT_LT(count, ARRAY_SIZE(fds));
		fds[count] = event_open(NO_LEADER, 0, "%s/event=1/", unit.pmu);
		inject(&unit, 1, "", WANTED + count++);
	}
	ASSERT_GT(count, 0);
	for (int i = 0; i < count; i++)
		EXPECT_EQ(WANTED + i, final_count(fds[i]));
}

/* The codes come from the table, so a name that a driver maps wrongly counts the decoy, or 0. */
TEST_F(peer, every_named_event)
{
	FILE *table = fopen("/tests/drivers/perf/hisi/hisi-abi.tsv", "r");
	unsigned int seen = 0, code;
	char line[128], hid[16], name[64];
	struct unit unit = {};

	ASSERT_NE(NULL, table);
	while (next_model(&unit, &seen)) {
		int events = 0;

		for (rewind(table); fgets(line, sizeof(line), table);) {
			int fd;

			if (sscanf(line, "%15s %*s event %63s config=%x", hid, name, &code) != 3 ||
			    strcmp(hid, unit.hid))
				continue;
			fd = event_open(NO_LEADER, 0, "%s/%s/", unit.pmu, name);
			inject(&unit, code, "", WANTED + code);
			inject(&unit, code ^ 1, "", UNWANTED);
			EXPECT_EQ(WANTED + code, final_count(fd))
				TH_LOG("%s/%s/", unit.pmu, name);
			events++;
		}
		EXPECT_GT(events, 0);
	}
}

/* Narrow counters go round one and a half times with no read, which takes their interrupts. */
static void fill_and_overflow(struct __test_metadata *_metadata, const struct unit *unit,
			      const struct model *model, int region, bool expect_interrupts)
{
	uint64_t step = 1ULL << (model->width - 2);
	int steps = model->width < 64 ? 6 : 3;
	char place[64], attrs[24];
	int fds[MAX_COUNTERS];
	uint64_t irqs;

	snprintf(attrs, sizeof(attrs), "region=%d", region);
	snprintf(place, sizeof(place), "%s %s", unit->pmu, attrs);
	irqs = hisi_state(place, "irqs");
	for (int n = 0; n < model->counters; n++)
		fds[n] = event_open(NO_LEADER, 0, "%s/config=%d/", unit->pmu, region << 16 | n);
	for (int i = 0; i < steps; i++) {
		for (int n = 0; n < model->counters; n++)
			inject(unit, n, attrs, step + n);
		sleep_ms(1);
	}
	if (expect_interrupts) {
		EXPECT_GT(hisi_state(place, "irqs"), irqs)
			TH_LOG("%s", place);
	}
	EXPECT_EQ(0, hisi_state(place, "status"))
		TH_LOG("%s", place);
	for (int n = 0; n < model->counters; n++) {
		EXPECT_EQ(steps * (step + n), final_count(fds[n]))
			TH_LOG("%s, event %d", place, n);
	}
}

TEST_F(peer, every_counter_and_its_overflow)
{
	const struct model *model;
	struct unit unit = {};

	/* An L3C v3 comes with one or two ext regions, so take every one of those. */
	for (unsigned int seen = 0; (model = next_model(&unit, &seen));) {
		for (int region = 0; region < unit.regions; region++)
			fill_and_overflow(_metadata, &unit, model, region, model->interrupts &&
					  (variant->upstream || model->width < 64));
		if (unit.regions > 1)
			seen &= ~(1 << (model - models));
	}
}

static bool has_word(const char *list, const char *word)
{
	char padded_list[128], padded_word[32];

	snprintf(padded_list, sizeof(padded_list), " %s ", list);
	snprintf(padded_word, sizeof(padded_word), " %s ", word);
	return strstr(padded_list, padded_word);
}

static uint64_t filtered_count(const struct unit *unit, const struct filter *filter)
{
	int fd = event_open(NO_LEADER, 0, "%s/event=%d,%s/", unit->pmu, filter->code,
			    filter->terms);

	inject(unit, filter->code, filter->passes, WANTED);
	if (filter->fails)
		inject(unit, filter->code, filter->fails, UNWANTED);
	return final_count(fd);
}

TEST_F(peer, every_filter_alone)
{
	struct unit unit = {};
	int tried = 0;

	while (next_unit(&unit)) {
		for (int i = 0; i < ARRAY_SIZE(filters); i++) {
			if (!has_word(filters[i].models, unit.model))
				continue;
			EXPECT_EQ(WANTED, filtered_count(&unit, &filters[i]))
				TH_LOG("%s/%s/", unit.pmu, filters[i].terms);
			EXPECT_EQ(0, hisi_state(unit.pmu, "filters"))
				TH_LOG("%s/%s/ left its filter on", unit.pmu, filters[i].terms);
			tried++;
		}
	}
	/* The v1 units have no filters. */
	EXPECT_EQ(on_board("kunpeng920"), !tried);
}

TEST_HARNESS_MAIN
