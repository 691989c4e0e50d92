// SPDX-License-Identifier: GPL-2.0
/* What can be counted: event numbers, their qualifiers, and the names for both. */

#include "cm3.h"

#define EVENT_MASK	GENMASK_ULL(8, 0)

enum layout { REQUEST, MEMORY, IOCU, AXI, TRACE, OPAQUE, NR_LAYOUTS };

static enum layout layout_of(unsigned int event)
{
	switch (event) {
	case 0x01:
		return REQUEST;
	case 0x02:
		return IOCU;
	case 0x03:
		return MEMORY;
	case 0x07 ... 0x0f:
		return AXI;
	case 0x11:
		return TRACE;
	default:
		return OPAQUE;
	}
}

#define BITS(high, low)	GENMASK_ULL(high, low)

/*
 * A qualifier is made of groups. One of the kind in @masks has a bit for each
 * value of an attribute, and lets nothing pass if they are all 0.
 */
static const struct qualifier_layout {
	u64 preset;			/* stands in for qual=0 */
	u64 must_be_set;
	u64 masks[13];			/* ends with 0 */
} layouts[NR_LAYOUTS] = {
	[OPAQUE] = { U64_MAX },
	[REQUEST] = { U64_MAX, BITS(63, 61), {
		BITS(9, 0), BITS(13, 10), BITS(15, 14), BITS(39, 16), BITS(42, 40), BITS(44, 43),
		BITS(47, 45), BITS(51, 48), BITS(53, 52), BITS(56, 54), BITS(58, 57), BITS(60, 59),
	} },
	[IOCU] = { BITS(41, 3), 0, {
		BITS(7, 3), BITS(15, 8), BITS(24, 16), BITS(26, 25), BITS(28, 27),
	} },
	[MEMORY] = { BITS(45, 0), BITS(31, 30), {
		BITS(1, 0), BITS(9, 2), BITS(17, 10), BITS(21, 18), BITS(29, 22), BITS(35, 32),
		BITS(37, 36), BITS(39, 38),
	} },
	[AXI] = { 0xa, 0, { BITS(1, 0), BITS(3, 2) } },
	[TRACE] = { 0xff, 0, { BITS(5, 0), BITS(7, 6) } },
};

/*
 * Terms are flags, because the kernel cannot tell "port=0" from no term at all.
 * An entry's index is its bit, so add to the ends of these two tables.
 */
#define FILTER_WORD	2
#define CHOICE_WORD	3

/* A filter keeps only its own bits of a mask, and those of the other filters given. */
static const struct filter {
	const char *name;
	u64 bits[NR_LAYOUTS];		/* 0 where it does not apply */
} filters[] = {
	/*				  REQUEST	MEMORY		IOCU */
	{ "port0",			{ BIT_ULL(0),	BIT_ULL(22) } },
	{ "port1",			{ BIT_ULL(1),	BIT_ULL(23) } },
	{ "port2",			{ BIT_ULL(2),	BIT_ULL(24) } },
	{ "port3",			{ BIT_ULL(3),	BIT_ULL(25) } },
	{ "port4",			{ BIT_ULL(4),	BIT_ULL(26) } },
	{ "port5",			{ BIT_ULL(5),	BIT_ULL(27) } },
	{ "port6",			{ BIT_ULL(6),	BIT_ULL(28) } },
	{ "port7",			{ BIT_ULL(7),	BIT_ULL(29) } },
	{ "prefetcher",			{ BIT_ULL(8) } },
	{ "intervention",		{ BIT_ULL(9) } },
	{ "thread0",			{ BIT_ULL(10),	BIT_ULL(32) } },
	{ "thread1",			{ BIT_ULL(11),	BIT_ULL(33) } },
	{ "thread2",			{ BIT_ULL(12),	BIT_ULL(34) } },
	{ "thread3",			{ BIT_ULL(13),	BIT_ULL(35) } },
	{ "legacy_read",		{ BIT_ULL(16) } },
	{ "legacy_write",		{ BIT_ULL(17) } },
	{ "coh_read",			{ BITS(20, 18) | BIT_ULL(26) } },
	{ "coh_read_own",		{ BIT_ULL(18) } },
	{ "coh_read_share",		{ BIT_ULL(19) } },
	{ "coh_read_discard",		{ BIT_ULL(20) } },
	{ "coh_evict",			{ BIT_ULL(21) } },
	{ "coh_upgrade",		{ BIT_ULL(22) } },
	{ "coh_upgrade_sc",		{ BIT_ULL(23) } },
	{ "coh_writeback",		{ BIT_ULL(24) } },
	{ "coh_write_inval",		{ BIT_ULL(25) } },
	{ "coh_read_discard_alloc",	{ BIT_ULL(26) } },
	{ "prefetch_own",		{ BIT_ULL(27) } },
	{ "prefetch_share",		{ BIT_ULL(28) } },
	{ "prefetch_write_inval",	{ BIT_ULL(29) } },
	{ "get_to_own",			{ BIT_ULL(30) } },
	{ "tag_err",			{ BIT_ULL(31) } },
	{ "reg_read",			{ BIT_ULL(32) } },
	{ "reg_write",			{ BIT_ULL(33) } },
	{ "sync",			{ BIT_ULL(34) } },
	{ "l1i_op",			{ BIT_ULL(35) } },
	{ "l1d_op",			{ BIT_ULL(36) } },
	{ "l2_op",			{ BIT_ULL(37) } },
	{ "l3_op",			{ BIT_ULL(38) } },
	{ "other_command",		{ BIT_ULL(39) } },
	{ "uncached",			{ BIT_ULL(40),	BIT_ULL(18) } },
	{ "uncached_accel",		{ BIT_ULL(41),	BIT_ULL(19) } },
	{ "cached",			{ BIT_ULL(42),	BITS(21, 20) } },
	{ "partial_line",		{ BIT_ULL(43) } },
	{ "whole_line",			{ BIT_ULL(44) } },
	{ "l1_invalid",			{ BIT_ULL(45) } },
	{ "l1_shared",			{ BIT_ULL(46) } },
	{ "l1_owned",			{ BIT_ULL(47) } },
	{ "l2_invalid",			{ BIT_ULL(48) } },
	{ "l2_shared",			{ BIT_ULL(49) } },
	{ "l2_exclusive",		{ BIT_ULL(50) } },
	{ "l2_modified",		{ BIT_ULL(51) } },
	{ "evict_none",			{ BIT_ULL(54) } },
	{ "evict_l2_l1",		{ BIT_ULL(55) } },
	{ "evict_l2_only",		{ BIT_ULL(56) } },
	{ "bank0",			{ BIT_ULL(57) } },
	{ "bank1",			{ BIT_ULL(58) } },
	{ "reads",			{ 0,		BIT_ULL(0),	BITS(5, 3) } },
	{ "writes",			{ 0,		BIT_ULL(1),	BITS(7, 6) } },
	{ "data",			{ 0,		BIT_ULL(36) } },
	{ "code",			{ 0,		BIT_ULL(37) } },
	{ "demand",			{ 0,		BIT_ULL(38),	BIT_ULL(27) } },
	{ "prefetched",			{ 0,		BIT_ULL(39),	BIT_ULL(28) } },
};

static_assert(ARRAY_SIZE(filters) < 64);

#define AT_IOCU(n)	{ "iocu" #n, IOCU, BITS(2, 0), n }
#define AXI_HANDSHAKE	BITS(3, 0)
#define AXI_CHANNEL	BITS(6, 4)

/* A choice replaces the preset of a field that holds one value. */
static const struct choice {
	const char *name;
	enum layout layout;
	u64 field;
	u64 value;
} choices[] = {
	AT_IOCU(0), AT_IOCU(1), AT_IOCU(2), AT_IOCU(3),
	AT_IOCU(4), AT_IOCU(5), AT_IOCU(6), AT_IOCU(7),
	{ "axi_ar",	AXI, AXI_CHANNEL,	0x00 },
	{ "axi_aw",	AXI, AXI_CHANNEL,	0x10 },
	{ "axi_w",	AXI, AXI_CHANNEL,	0x20 },
	{ "axi_r",	AXI, AXI_CHANNEL,	0x30 },
	{ "axi_b",	AXI, AXI_CHANNEL,	0x40 },
	{ "stalled",	AXI, AXI_HANDSHAKE,	0x6 },
	{ "idle",	AXI, AXI_HANDSHAKE,	0xd },
};

static const struct named_event {
	const char *name;
	const char *terms;
} named_events[] = {
	{ "cycles",			"event=0x100" },
	{ "cm_requests",		"event=0x1,qual=0xffffffffffffffff" },
	{ "cm_requests_mem",		"event=0x1,qual=0xffffffffffff7fff" },
	{ "cm_requests_regbus",		"event=0x1,qual=0xffffffffffffbfff" },
	{ "cm_requests_legacy_read",	"event=0x1,qual=0xffffff000001ffff" },
	{ "cm_requests_legacy_write",	"event=0x1,qual=0xffffff000002ffff" },
	{ "cm_requests_coh_writeback",	"event=0x1,qual=0xffffff000100ffff" },
	{ "cm_requests_l2_hit",		"event=0x1,qual=0xfffeffffffff7fff" },
	{ "cm_requests_l2_miss",	"event=0x1,qual=0xfff1ffffffff7fff" },
	{ "iocu_requests",		"event=0x2" },
	{ "iocu0_requests",		"event=0x2,qual=0x3fffffffff8" },
	{ "mem_requests",		"event=0x3,qual=0x3fffffffffff" },
	{ "mem_reads",			"event=0x3,qual=0x3ffffffffffd" },
	{ "mem_writes",			"event=0x3,qual=0x3ffffffffffe" },
	{ "mem_axi",			"event=0x7" },
	{ "mem_axi_ar",			"event=0x7,qual=0xa" },
	{ "mem_axi_aw",			"event=0x7,qual=0x1a" },
	{ "mem_axi_w",			"event=0x7,qual=0x2a" },
	{ "mem_axi_r",			"event=0x7,qual=0x3a" },
	{ "mem_axi_b",			"event=0x7,qual=0x4a" },
	{ "mem_axi_ar_stall",		"event=0x7,qual=0x6" },
	{ "mem_axi_aw_stall",		"event=0x7,qual=0x16" },
	{ "mem_axi_w_stall",		"event=0x7,qual=0x26" },
	{ "mem_axi_r_stall",		"event=0x7,qual=0x36" },
	{ "mem_axi_b_stall",		"event=0x7,qual=0x46" },
	{ "pdtrace_dropped",		"event=0x11,qual=0xff" },
	{ "pdtrace_overflow_cycles",	"event=0x12" },
};

const struct uncore_format *cm3_make_formats(struct device *dev)
{
	size_t nr = 2 + ARRAY_SIZE(filters) + ARRAY_SIZE(choices);
	struct uncore_format *formats, *next;

	formats = devm_kcalloc(dev, nr + 1, sizeof(*formats), GFP_KERNEL);
	if (!formats)
		return NULL;

	next = formats;
	*next++ = (struct uncore_format) { "event", 0, EVENT_MASK };
	*next++ = (struct uncore_format) { "qual", 1, U64_MAX };
	for (int i = 0; i < ARRAY_SIZE(filters); i++)
		*next++ = (struct uncore_format) { filters[i].name, FILTER_WORD, BIT_ULL(i) };
	for (int i = 0; i < ARRAY_SIZE(choices); i++)
		*next++ = (struct uncore_format) { choices[i].name, CHOICE_WORD, BIT_ULL(i) };
	return formats;
}

int cm3_add_events(struct uncore_pmu *pmu)
{
	int err = 0;

	for (int i = 0; !err && i < ARRAY_SIZE(named_events); i++)
		err = uncore_pmu_add_event(pmu, named_events[i].name, "", "%s",
					   named_events[i].terms);
	return err;
}

/* @fixed has the bits of @qual that the user has set already. */
static int apply_choices(u64 *qual, enum layout layout, u64 given, u64 fixed)
{
	for (; given; given &= given - 1) {
		const struct choice *choice = &choices[__ffs64(given)];

		if (choice->layout != layout || (*qual ^ choice->value) & choice->field & fixed)
			return -EINVAL;
		*qual = (*qual & ~choice->field) | choice->value;
		fixed |= choice->field;
	}
	return 0;
}

static int apply_filters(u64 *qual, enum layout layout, u64 given)
{
	u64 kept = 0;

	for (; given; given &= given - 1) {
		u64 bits = filters[__ffs64(given)].bits[layout];

		if (!bits)
			return -EINVAL;
		kept |= bits;
	}

	for (const u64 *mask = layouts[layout].masks; *mask; mask++) {
		if (kept & *mask)
			*qual &= kept | ~*mask;
		if (!(*qual & *mask))
			return -EINVAL;
	}
	return 0;
}

/* Fill in all of @request but its bank. The core has refused bits that no format has. */
int cm3_decode_event(const struct perf_event_attr *attr, struct uncore_request *request)
{
	u64 given_filters = uncore_config(attr, FILTER_WORD);
	u64 given_choices = uncore_config(attr, CHOICE_WORD);
	u64 *qual = &request->filter;
	enum layout layout;

	if (!attr->config || attr->config > CM3_EVENT_CYCLES)
		return -EINVAL;

	if (attr->config == CM3_EVENT_CYCLES) {
		request->slots = BIT(CM3_CYCLES);
		return given_filters || given_choices ? -EINVAL : 0;
	}

	layout = layout_of(attr->config);
	request->slots = BIT(CM3_P0) | BIT(CM3_P1);
	request->code = attr->config;
	*qual = (attr->config1 ?: layouts[layout].preset) | layouts[layout].must_be_set;
	return apply_choices(qual, layout, given_choices, attr->config1 ? U64_MAX : 0) ?:
	       apply_filters(qual, layout, given_filters);
}
