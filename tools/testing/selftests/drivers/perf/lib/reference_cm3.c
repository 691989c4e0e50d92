// SPDX-License-Identifier: GPL-2.0
/* The reference for the MIPS CM3. A burst is an event number and a qualifier-shaped word. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "random.h"
#include "reference.h"

enum { NUMBER, ATTRS };

#define BIT(n)		(1ULL << (n))
#define CYCLES		0x100
#define PORTS		"port0", "port1", "port2", "port3", "port4", "port5", "port6", "port7"
#define THREADS		"thread0", "thread1", "thread2", "thread3"

/* A part of a qualifier. No other bit may make a difference to the count. */
struct group {
	int shift;
	int bits;
	enum { MASK, VALUE, VALUE_OR_ALL } kind;	/* "all" is the bit below */
};

static const struct layout {
	int first, last;	/* event numbers */
	uint64_t fallback;	/* what qual=0 stands for */
	struct group groups[14];
} layouts[] = {
	{ 0x01, 0x01, UINT64_MAX, {
		{ 0, 10 }, { 10, 4 }, { 14, 2 }, { 16, 24 }, { 40, 3 }, { 43, 2 }, { 45, 3 },
		{ 48, 4 }, { 52, 2 }, { 54, 3 }, { 57, 2 }, { 59, 2 },
	} },
	{ 0x02, 0x02, 0x3fffffffff8, {
		{ 0, 3, VALUE }, { 3, 5 }, { 8, 8 }, { 16, 9 }, { 25, 2 }, { 27, 2 },
		{ 30, 6, VALUE_OR_ALL }, { 37, 5, VALUE_OR_ALL },
	} },
	{ 0x03, 0x03, 0x3fffffffffff, {
		{ 0, 2 }, { 2, 8 }, { 10, 8 }, { 18, 4 }, { 22, 8 },
		{ 32, 4 }, { 36, 2 }, { 38, 2 }, { 41, 5, VALUE_OR_ALL },
	} },
	{ 0x07, 0x0f, 0xa, { { 0, 2 }, { 2, 2 }, { 4, 3, VALUE } } },
	{ 0x11, 0x11, 0xff, { { 0, 6 }, { 6, 2 } } },
	{ 0x00, CYCLES, UINT64_MAX },
};

/* Named flags. The one at place n in its row stands for @first + n, or << n in a mask. */
static const struct terms {
	int number;		/* the first of the layout's events */
	uint64_t first;
	const char *names[25];
	uint64_t replaces;	/* bits of the fallback that it sets; 0 if it narrows a mask */
} terms[] = {
	{ 0x01, BIT(0), { PORTS, "prefetcher", "intervention", THREADS } },
	{ 0x01, BIT(16), {
		"legacy_read", "legacy_write", "coh_read_own", "coh_read_share", "coh_read_discard",
		"coh_evict", "coh_upgrade", "coh_upgrade_sc", "coh_writeback", "coh_write_inval",
		"coh_read_discard_alloc", "prefetch_own", "prefetch_share", "prefetch_write_inval",
		"get_to_own", "tag_err", "reg_read", "reg_write", "sync", "l1i_op", "l1d_op",
		"l2_op", "l3_op", "other_command",
	} },
	{ 0x01, BIT(18) | BIT(19) | BIT(20) | BIT(26), { "coh_read" } },
	{ 0x01, BIT(40), {
		"uncached", "uncached_accel", "cached", "partial_line", "whole_line", "l1_invalid",
		"l1_shared", "l1_owned", "l2_invalid", "l2_shared", "l2_exclusive", "l2_modified",
	} },
	{ 0x01, BIT(54), { "evict_none", "evict_l2_l1", "evict_l2_only", "bank0", "bank1" } },
	{ 0x02, 0, { "iocu0", "iocu1", "iocu2", "iocu3", "iocu4", "iocu5", "iocu6", "iocu7" }, 7 },
	{ 0x02, BIT(3) | BIT(4) | BIT(5), { "reads" } },
	{ 0x02, BIT(6) | BIT(7), { "writes" } },
	{ 0x02, BIT(27), { "demand", "prefetched" } },
	{ 0x03, BIT(0), { "reads", "writes" } },
	{ 0x03, BIT(18), { "uncached", "uncached_accel" } },
	{ 0x03, BIT(20) | BIT(21), { "cached" } },
	{ 0x03, BIT(22), { PORTS } },
	{ 0x03, BIT(32), { THREADS, "data", "code", "demand", "prefetched" } },
	{ 0x07, 0, { "axi_ar", "axi_aw", "axi_w", "axi_r", "axi_b" }, 0x70 },
	{ 0x07, 0x6, { "stalled" }, 0xf },
	{ 0x07, 0xd, { "idle" }, 0xf },
};

/* Returns the place of @name in @row, or -1. */
static int place_in(const struct terms *row, const char *name)
{
	for (int n = 0; row->names[n]; n++)
		if (!strcmp(row->names[n], name))
			return n;
	return -1;
}

static bool cm3_knows_field(const char *name)
{
	for (int i = 0; i < ARRAY_SIZE(terms); i++)
		if (place_in(&terms[i], name) >= 0)
			return true;
	return false;
}

static const struct layout *layout_of(int number)
{
	const struct layout *layout = layouts;

	while (number < layout->first || number > layout->last)
		if (++layout == layouts + ARRAY_SIZE(layouts) - 1)
			break;
	return layout;
}

static uint64_t mask_of(const struct group *group)
{
	return ((1ULL << group->bits) - 1) << group->shift;
}

static int cm3_find_banks(const char *board, struct bank *found)
{
	int nr = strcmp(board, "i6500") ? 2 : 1;

	for (int cluster = 0; cluster < nr; cluster++) {
		found[cluster] = (struct bank) {
			.index = cluster,
			.slots = 2,
			.polled = true,
			.coarse_times = !strcmp(board, "eyeq6h"),
			.outage = cluster ? OUTAGE_POWER : OUTAGE_NONE,
			.top_rate = 5400000000,
			.width = 32,
			.least_width = 32,
			.clock_hz = 1800000000,
		};
		sprintf(found[cluster].pmu, "mips_cm3_pmu_%d", cluster);
	}
	return nr;
}

static void cm3_plain_event(const struct bank *bank, int n, struct perf_event_attr *attr)
{
	static const int numbers[] = { 0x03, 0x07, 0x11 };

	field_set(bank, attr, "event", numbers[n]);
}

/* One bit of a mask, or one value */
static uint64_t random_member(const struct group *group)
{
	if (group->kind == MASK)
		return 1ULL << (group->shift + random_favourite(group->bits));
	return random_favourite(1 << group->bits) << group->shift;
}

static void cm3_random_event(const struct bank *bank, struct perf_event_attr *attr)
{
	static const int numbers[] = { 0x01, 0x01, 0x02, 0x03, 0x07, 0x08, 0x11, 0x12, CYCLES };
	int number = one_in(10) ? random_below(CYCLES) : numbers[random_below(ARRAY_SIZE(numbers))];
	const struct layout *layout = layout_of(number);
	uint64_t qual = layout->fallback;

	field_set(bank, attr, "event", number);
	for (const struct terms *row = terms; row < terms + ARRAY_SIZE(terms); row++) {
		const char *name = row->names[random_below(ARRAY_SIZE(row->names))];

		if (row->number == layout->first && one_in(4))
			field_set(bank, attr, name ?: row->names[0], 1);
	}
	if (one_in(2))
		return;

	for (const struct group *group = layout->groups; group->bits; group++) {
		if (!one_in(5))
			continue;
		qual = (qual & ~mask_of(group)) | random_member(group);
		if (group->kind == MASK)
			qual |= random_member(group);
		if (group->kind == VALUE_OR_ALL)
			qual &= ~(1ULL << (group->shift - 1));
	}
	field_set(bank, attr, "qual", qual);
}

static enum count_kind cm3_kind(const struct bank *bank, const struct perf_event_attr *attr)
{
	return field_get(bank, attr, "event") == CYCLES ? COUNT_CLOCK : COUNT_SUM;
}

struct qualifier {
	uint64_t bits;
	uint64_t fixed;		/* bits that the user has chosen */
	uint64_t kept;		/* bits of masks that flags have asked for */
	bool is_nonsense;	/* a flag does not apply, or contradicts another */
};

static void add_flag(struct qualifier *qual, const struct layout *layout, const char *name)
{
	for (const struct terms *row = terms; row < terms + ARRAY_SIZE(terms); row++) {
		int n = row->number == layout->first ? place_in(row, name) : -1;
		uint64_t value = row->first + n * (row->replaces & -row->replaces);

		if (n < 0)
			continue;
		if (!row->replaces)
			qual->kept |= row->first << n;
		qual->is_nonsense |= (qual->bits ^ value) & row->replaces & qual->fixed;
		qual->bits = (qual->bits & ~row->replaces) | (value & row->replaces);
		qual->fixed |= row->replaces;
		return;
	}
	qual->is_nonsense = true;
}

static struct qualifier qualifier_of(const struct bank *bank, const struct perf_event_attr *attr)
{
	const struct layout *layout = layout_of(field_get(bank, attr, "event"));
	uint64_t given = field_get(bank, attr, "qual");
	struct qualifier qual = { given ?: layout->fallback, given ? UINT64_MAX : 0 };

	for (const struct field *field = bank->fields; field < bank->fields + bank->nr_fields;
	     field++)
		if (field->max == 1 && field_value(field, attr))
			add_flag(&qual, layout, field->name);
	return qual;
}

static bool passes(const struct qualifier *qual, const struct group *group, uint64_t attrs)
{
	uint64_t mask = mask_of(group);

	if (group->kind == MASK)
		return qual->bits & attrs & ((qual->kept & mask) ?: mask);
	if (group->kind == VALUE_OR_ALL && (qual->bits & BIT(group->shift - 1)))
		return true;
	return !((qual->bits ^ attrs) & mask);
}

static void cm3_aim(const struct bank *bank, const struct perf_event_attr *attr, bool stray,
		    struct burst *burst)
{
	const struct layout *layout = layout_of(field_get(bank, attr, "event"));
	struct qualifier qual = qualifier_of(bank, attr);

	burst->traits[NUMBER] = field_get(bank, attr, "event");
	burst->traits[ATTRS] = 0;
	for (const struct group *group = layout->groups; group->bits; group++) {
		int members = group->kind == MASK ? group->bits : 1 << group->bits;
		int first = random_favourite(members), tries = stray && one_in(4) ? 1 : members;
		uint64_t member = 0;

		for (int i = 0; i < tries; i++) {
			member = (first + i) % members;
			member = (group->kind == MASK ? 1ULL << member : member) << group->shift;
			if (passes(&qual, group, member))
				break;
		}
		burst->traits[ATTRS] |= member;
	}
}

static bool cm3_selects(const struct bank *bank, const struct perf_event_attr *attr,
			const struct burst *burst)
{
	const struct layout *layout = layout_of(burst->traits[NUMBER]);
	struct qualifier qual = qualifier_of(bank, attr);

	if (burst->traits[NUMBER] != field_get(bank, attr, "event") || qual.is_nonsense)
		return false;
	for (const struct group *group = layout->groups; group->bits; group++)
		if (!passes(&qual, group, burst->traits[ATTRS]))
			return false;
	return true;
}

static void cm3_inject(const struct bank *bank, const struct burst *burst, const char *amount)
{
	traffic("cm3 cluster=%d event=%d attrs=%#llx %s", bank->index, (int)burst->traits[NUMBER],
		(unsigned long long)burst->traits[ATTRS], amount);
}

static void cm3_lose_registers(const struct bank *bank)
{
	traffic("cm3-set cluster=%d ctl=0 ov=0 event=0 cycl=0 qual0=0 cnt0=0 qual1=0 cnt1=0",
		bank->index);
}

static void cm3_make_dirty(const struct bank *bank)
{
	traffic("cm3-set cluster=%d event=0x0703 qual0=0x3fffffffffff qual1=0xa", bank->index);
	/* Counting, about to wrap, and set to interrupt and stop */
	traffic("cm3-set cluster=%d cnt0=0xfffffff0 cnt1=77 ov=7 ctl=0x60000150", bank->index);
}

static void cm3_set_outage(const struct bank *bank, bool out)
{
	traffic("cm3-power cluster=%d state=%s", bank->index, out ? "off" : "on");
}

static bool cm3_is_powered(const struct bank *bank)
{
	return atoi(traffic("cm3-get cluster=%d name=powered", bank->index));
}

const struct family cm3_family = {
	.board_prefixes = { "i6500", "eyeq6h" },
	.fields = { "event", "qual" },
	.knows_field = cm3_knows_field,
	.find_banks = cm3_find_banks,
	.plain_event = cm3_plain_event,
	.random_event = cm3_random_event,
	.kind = cm3_kind,
	.aim = cm3_aim,
	.selects = cm3_selects,
	.inject = cm3_inject,
	.lose_registers = cm3_lose_registers,
	.make_dirty = cm3_make_dirty,
	.set_outage = cm3_set_outage,
	.is_powered = cm3_is_powered,
};
