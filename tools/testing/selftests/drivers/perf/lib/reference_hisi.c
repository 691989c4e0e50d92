// SPDX-License-Identifier: GPL-2.0
/* The reference for the HiSilicon units. A filter's rule is the same wherever it appears. */
#include <err.h>
#include <stdio.h>
#include <string.h>

#include "random.h"
#include "reference.h"

enum { CORE, REQ, DATASRC, SKT, SRCID, TGTID, CH, URING, INTID, TAG, CODE };

constexpr int NO_CYCLES = -1;
constexpr int REQ_READ = 4;
constexpr int CH_DATA = 7;
constexpr int URING_EXT = 3;

static const struct unit {
	const char *hid;
	int slots;
	int width;	/* the bits of a counter that are sure to be there */
	int codes;
	int cycles;	/* the event that no filter applies to */
	int id_bits;
} units[] = {
	{ "HISI0213",  8, 48,  0x5a, NO_CYCLES },	/* L3C */
	{ "HISI0214",  8, 64, 0x100, 0x7f },
	{ "HISI0215",  8, 64, 0x100, 0x7f },
	{ "HISI0243", 16, 48,  0x66, NO_CYCLES },	/* HHA */
	{ "HISI0244",  8, 64, 0x100, 0x55, 11 },
	{ "HISI0233",  8, 32,     8, NO_CYCLES },	/* DDRC */
	{ "HISI0234",  8, 48, 0x100, 0x00 },
	{ "HISI0235",  8, 48, 0x100, 0x00 },
	{ "HISI0263",  8, 64, 0x100, 0x09, 11 },	/* SLLC */
	{ "HISI0264",  8, 64, 0x100, 0x09, 9 },
	{ "HISI0273",  8, 64, 0x100, 0x78, 11 },	/* PA */
	{ "HISI0275",  8, 64, 0x100, NO_CYCLES, 11 },
	{ "HISI0274",  8, 64, 0x100, NO_CYCLES, 11 },	/* H60PA */
	{ "HISI0281",  8, 64, 0x100, 0x00 },		/* CPA */
	{ "HISI0291",  8, 64, 0x100, 0x95, 14 },	/* UC */
	{ "HISI04E0",  4, 64,  0x20, 0x0e },		/* NoC */
	{ "HISI0222",  4, 48, 0x100, NO_CYCLES },	/* MN */
	{ "HISI0224",  4, 48, 0x100, 0x0f },
	{ "HISI0591",  4, 48, 0x100, 0xcc },		/* ITS */
};

static const struct unit *unit_of(const char *hid)
{
	for (int i = 0; i < ARRAY_SIZE(units); i++)
		if (!strcmp(units[i].hid, hid))
			return &units[i];
	errx(1, "the reference does not know %s", hid);
}

static int hisi_find_banks([[maybe_unused]] const char *board, struct bank *found)
{
	int regions_seen[ARRAY_SIZE(units)] = {};
	int index = 0, nr = 0, regions;
	char pmu[32], hid[16];

	while (sscanf(traffic("hisi-unit index=%d", index++), "%31s %*s %15s %d", pmu, hid,
		      &regions) == 3) {
		const struct unit *unit = unit_of(hid);
		int width = unit->width < 48 ? unit->width : 48;

		if (regions <= regions_seen[unit - units])
			continue;
		regions_seen[unit - units] = regions;
		for (int region = 0; region < regions; region++) {
			found[nr] = (struct bank) {
				.selector = "ext",
				.index = region,
				.slots = unit->slots,
				.model = unit,
				.polled = unit->width < 64,
				.top_rate = width == 32 ? 3600000000 : 900000000000,
				.width = width,
				.least_width = width,
			};
			strcpy(found[nr++].pmu, pmu);
		}
	}
	return nr;
}

static void hisi_plain_event(const struct bank *bank, int n, struct perf_event_attr *attr)
{
	field_set(bank, attr, "event", n);
}

/* Most of these are filters that the unit can honour. Those that it lacks are left out. */
static void add_random_filter(const struct bank *bank, struct perf_event_attr *attr)
{
	const struct unit *unit = bank->model;
	uint64_t id = one_in(4) ? 0 : random_favourite(1 << unit->id_bits);
	uint64_t mask = one_in(2) ? 0 : random_favourite(1 << unit->id_bits);

	switch (random_below(4)) {
	case 0:
		field_set(bank, attr, one_in(4) ? "tt_core_deprecated" : "tt_core",
			  random_favourite(0x10000));
		field_set(bank, attr, "srcid_cmd", id);
		field_set(bank, attr, "srcid_msk", mask);
		field_set(bank, attr, "srcid", id);
		field_set(bank, attr, "srcid_en", !one_in(4));
		field_set(bank, attr, "rd_req_en", 1);
		field_set(bank, attr, "int_id", one_in(4) ? 0 : random_favourite(1ULL << 32));
		field_set(bank, attr, "int_en", 1);
		break;
	case 1:
		field_set(bank, attr, "tt_req", REQ_READ + random_below(4));
		field_set(bank, attr, "tgtid_cmd", id);
		field_set(bank, attr, "tgtid_msk", mask);
		field_set(bank, attr, "tgtid_min", id & mask);
		field_set(bank, attr, "tgtid_max", id);
		field_set(bank, attr, "tgtid_en", one_in(2));
		field_set(bank, attr, "rd_req_en", 1);
		break;
	case 2:
		field_set(bank, attr, "datasrc_cfg", random_favourite(32));
		field_set(bank, attr, "ch", random_below(8));
		if (!find_field(bank, "uring_channel"))
			break;
		field_set(bank, attr, "event", 0x46 + random_favourite(0x15));
		field_set(bank, attr, "uring_channel", random_below(4));
		break;
	default:
		field_set(bank, attr, "datasrc_skt", one_in(2));
		field_set(bank, attr, "tracetag_en", one_in(2));
		field_set(bank, attr, "tt_en", 1);
	}
}

static void hisi_random_event(const struct bank *bank, struct perf_event_attr *attr)
{
	const struct unit *unit = bank->model;

	field_set(bank, attr, "event", random_favourite(unit->codes));
	while (one_in(3))
		add_random_filter(bank, attr);
}

static enum count_kind hisi_kind([[maybe_unused]] const struct bank *bank,
				 [[maybe_unused]] const struct perf_event_attr *attr)
{
	return COUNT_SUM;
}

/* The values of one trait that an event lets through */
struct sieve {
	uint64_t min, max;
	uint64_t value, care;	/* equal in these bits */
	uint64_t among;		/* a bitmap, unless 0 */
};

static struct sieve range(uint64_t min, uint64_t max)
{
	return (struct sieve) { .min = min, .max = max };
}

static void require(struct sieve *sieve, bool is_on, uint64_t value, uint64_t ignored)
{
	if (!is_on)
		return;
	sieve->value = value;
	sieve->care = ~ignored;
}

static bool passes(const struct sieve *sieve, uint64_t value)
{
	return value >= sieve->min && value <= sieve->max &&
	       !((value ^ sieve->value) & sieve->care) &&
	       (!sieve->among || sieve->among >> value & 1);
}

static void open_sieves(const struct unit *unit, struct sieve *sieves)
{
	sieves[CORE] = range(0, 15);
	sieves[REQ] = range(REQ_READ, 7);
	sieves[DATASRC] = range(0, 31);
	sieves[SKT] = range(0, 1);
	sieves[SRCID] = range(0, (1 << unit->id_bits) - 1);
	sieves[TGTID] = range(0, (1 << (unit->id_bits < 11 ? unit->id_bits : 11)) - 1);
	sieves[CH] = range(1, 7);
	sieves[URING] = range(2, URING_EXT);
	sieves[INTID] = range(0, UINT32_MAX);
	sieves[TAG] = range(0, 1);
	sieves[CODE] = range(0, unit->codes - 1);
}

static void make_sieves(const struct bank *bank, const struct perf_event_attr *attr,
			struct sieve *sieves)
{
#define GET(name) field_get(bank, attr, name)
	const struct unit *unit = bank->model;
	uint64_t code = GET("event"), uring = GET("uring_channel");
	uint64_t srcid = GET("srcid_cmd") | GET("srcid");

	open_sieves(unit, sieves);
	require(&sieves[CODE], true, code, 0);
	if (code == unit->cycles)
		return;

	sieves[CORE].among = GET("tt_core") | GET("tt_core_deprecated");
	require(&sieves[REQ], GET("tt_req"), GET("tt_req"), 0);
	require(&sieves[REQ], GET("rd_req_en"), REQ_READ, 0);
	require(&sieves[DATASRC], GET("datasrc_cfg"), GET("datasrc_cfg"), 0);
	require(&sieves[SKT], GET("datasrc_skt"), 1, 0);
	require(&sieves[SRCID], GET("srcid_en") || srcid || GET("srcid_msk"), srcid,
		GET("srcid_msk"));
	require(&sieves[CH], find_field(bank, "ch"), GET("ch") ?: CH_DATA, 0);
	require(&sieves[URING], uring, uring == 1 ? URING_EXT : uring, 0);
	require(&sieves[INTID], GET("int_en") || GET("int_id"), GET("int_id"), 0);
	require(&sieves[TAG], GET("tracetag_en") || GET("tt_en"), 1, 0);

	if (find_field(bank, "tgtid_cmd"))
		require(&sieves[TGTID], GET("tgtid_en") || GET("tgtid_cmd") || GET("tgtid_msk"),
			GET("tgtid_cmd"), GET("tgtid_msk"));
	else if (GET("tgtid_en") || GET("tgtid_min") || GET("tgtid_max"))
		sieves[TGTID] = range(GET("tgtid_min"), GET("tgtid_max"));
#undef GET
}

static uint64_t random_within(const struct sieve *sieve)
{
	uint64_t value = sieve->min + random_favourite(sieve->max - sieve->min + 1);

	while (sieve->among && !(sieve->among >> value & 1))
		value = random_below(sieve->max + 1);
	return (value & ~sieve->care) | (sieve->value & sieve->care);
}

static void hisi_aim(const struct bank *bank, const struct perf_event_attr *attr, bool stray,
		     struct burst *burst)
{
	struct sieve sieves[CODE + 1], open[CODE + 1];

	make_sieves(bank, attr, sieves);
	open_sieves(bank->model, open);
	for (int trait = 0; trait <= CODE; trait++)
		burst->traits[trait] = random_within(stray && one_in(4) ? &open[trait] :
									  &sieves[trait]);
}

static bool hisi_selects(const struct bank *bank, const struct perf_event_attr *attr,
			 const struct burst *burst)
{
	struct sieve sieves[CODE + 1];

	if (burst->traits[CODE] != field_get(bank, attr, "event"))
		return false;
	make_sieves(bank, attr, sieves);
	for (int trait = 0; trait < CODE; trait++)
		if (!passes(&sieves[trait], burst->traits[trait]))
			return false;
	return true;
}

static void hisi_inject(const struct bank *bank, const struct burst *burst, const char *amount)
{
	static const char *const names[] = {
		"core", "req", "datasrc", "skt", "srcid", "tgtid", "ch", "uring", "intid", "tag",
		"event",
	};
	char text[200], *end = text;

	for (int trait = 0; trait <= CODE; trait++)
		end += sprintf(end, "%s=%u ", names[trait], (unsigned int)burst->traits[trait]);
	traffic("hisi unit=%s region=%d %s%s", bank->pmu, bank->index, text, amount);
}

static bool hisi_can_coexist(const struct bank *bank, const struct perf_event_attr *a,
			     const struct perf_event_attr *b)
{
	for (const struct field *field = bank->fields; field < bank->fields + bank->nr_fields;
	     field++)
		if (field_value(field, a) != field_value(field, b) && strcmp(field->name, "event"))
			return false;
	return true;
}

static void hisi_lose_registers(const struct bank *bank)
{
	traffic("hisi-reset unit=%s region=%d", bank->pmu, bank->index);
}

static void hisi_make_dirty(const struct bank *bank)
{
	traffic("hisi-reset unit=%s region=%d dirty=1", bank->pmu, bank->index);
}

const struct family hisi_family = {
	.board_prefixes = { "kunpeng" },
	.fields = {
		"event", "ext", "tt_core", "tt_core_deprecated", "tt_req", "datasrc_cfg",
		"datasrc_skt", "srcid", "srcid_cmd", "srcid_msk", "srcid_en", "tgtid_cmd",
		"tgtid_msk", "tgtid_min", "tgtid_max", "tgtid_en", "tracetag_en", "tt_en",
		"rd_req_en", "uring_channel", "ch", "int_id", "int_en",
	},
	.find_banks = hisi_find_banks,
	.plain_event = hisi_plain_event,
	.random_event = hisi_random_event,
	.kind = hisi_kind,
	.aim = hisi_aim,
	.selects = hisi_selects,
	.inject = hisi_inject,
	.can_coexist = hisi_can_coexist,
	.lose_registers = hisi_lose_registers,
	.make_dirty = hisi_make_dirty,
};
