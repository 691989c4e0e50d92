// SPDX-License-Identifier: GPL-2.0
/* What can be counted: event numbers, their qualifiers, and the names for both. */

#include <linux/bitmap.h>

#include "cm3.h"

#define EVENT_MASK	GENMASK_ULL(8, 0)

/* This is no event of the hardware, but the number by which users ask for the cycle counter. */
#define EVENT_CYCLES	0x100

/* Events of one kind give the bits of their qualifier the same meaning. */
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

/* A group of qualifier bits, one for each value of an attribute. Nothing passes if all are 0. */
struct mask_group {
	const char *name;
	u64 bits;
};

#define MAX_MASK_GROUPS	12

static const struct qualifier_layout {
	const char *events;		/* how a refusal names the events that have it */
	u64 preset;			/* stands in for qual=0 */
	u64 must_be_set;
	struct mask_group groups[MAX_MASK_GROUPS + 1];
} layouts[NR_LAYOUTS] = {
	[REQUEST] = {
		.events = "0x1",
		.preset = U64_MAX,
		.must_be_set = BITS(63, 61),
		.groups = {
			{ "port",		BITS(9, 0) },
			{ "thread",		BITS(13, 10) },
			{ "target",		BITS(15, 14) },
			{ "command",		BITS(39, 16) },
			{ "caching",		BITS(42, 40) },
			{ "size",		BITS(44, 43) },
			{ "L1 state",		BITS(47, 45) },
			{ "L2 state",		BITS(51, 48) },
			{ "L2 lock",		BITS(53, 52) },
			{ "eviction",		BITS(56, 54) },
			{ "L2 bank",		BITS(58, 57) },
			{ "scheduler",		BITS(60, 59) },
		},
	},
	[MEMORY] = {
		.events = "0x3",
		.preset = BITS(45, 0),
		.must_be_set = BITS(31, 30),
		.groups = {
			{ "direction",		BITS(1, 0) },
			{ "bytes per beat",	BITS(9, 2) },
			{ "length",		BITS(17, 10) },
			{ "caching",		BITS(21, 18) },
			{ "port",		BITS(29, 22) },
			{ "thread",		BITS(35, 32) },
			{ "kind",		BITS(37, 36) },
			{ "prefetch",		BITS(39, 38) },
		},
	},
	[IOCU] = {
		.events = "0x2",
		.preset = BITS(41, 3),
		.groups = {
			{ "direction",		BITS(7, 3) },
			{ "bytes per beat",	BITS(15, 8) },
			{ "beats",		BITS(24, 16) },
			{ "alignment",		BITS(26, 25) },
			{ "prefetch",		BITS(28, 27) },
		},
	},
	[AXI] = {
		.events = "0x7 to 0xf",
		.preset = 0xa,
		.groups = { { "VALID", BITS(1, 0) }, { "READY", BITS(3, 2) } },
	},
	[TRACE] = {
		.events = "0x11",
		.preset = 0xff,
		.groups = { { "port", BITS(5, 0) }, { "type", BITS(7, 6) } },
	},
	[OPAQUE] = { .preset = U64_MAX },
};

/*
 * Terms are flags, because the kernel cannot tell "port=0" from no term at all.
 * A term's index in filters[] or choices[] is its bit in one of these config
 * words, so add new terms only at the ends of those tables.
 */
#define FILTER_WORD	2
#define CHOICE_WORD	3

/* A filter clears the bits of its mask group, but for its own and those of other filters given. */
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

static_assert(ARRAY_SIZE(filters) <= 64);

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

int cm3_add_events(struct uncore_pmu_desc *pmu)
{
	int err = 0;

	for (int i = 0; !err && i < ARRAY_SIZE(named_events); i++)
		err = uncore_pmu_add_event(pmu, named_events[i].name, "", "%s",
					   named_events[i].terms);
	return err;
}

/* @events names those that @term does apply to. */
static int refuse_term(const struct perf_event_attr *attr, struct uncore_request *request,
		       const char *term, const char *events)
{
	return uncore_refuse(request, -EINVAL,
			     "the term %s does not apply to event=%#llx; it is for event %s",
			     term, attr->config, events);
}

static int apply_choices(const struct perf_event_attr *attr, struct uncore_request *request)
{
	const struct choice *chosen[ARRAY_SIZE(choices)];
	unsigned int i, nr_chosen = 0;
	DECLARE_BITMAP(given, 64);

	bitmap_from_u64(given, uncore_config(attr, CHOICE_WORD));
	for_each_set_bit(i, given, ARRAY_SIZE(choices)) {
		const struct choice *choice = &choices[i];

		if (choice->layout != layout_of(attr->config))
			return refuse_term(attr, request, choice->name,
					   layouts[choice->layout].events);
		if (attr->config1 && (attr->config1 & choice->field) != choice->value)
			return uncore_refuse(request, -EINVAL,
					     "the term %s contradicts qual=%#llx; give it to event=%#llx without a qual",
					     choice->name, attr->config1, attr->config);
		for (unsigned int j = 0; j < nr_chosen; j++)
			if (chosen[j]->field == choice->field)
				return uncore_refuse(request, -EINVAL,
						     "a counter cannot watch both %s and %s; give each its own event",
						     chosen[j]->name, choice->name);

		chosen[nr_chosen++] = choice;
		request->filter = (request->filter & ~choice->field) | choice->value;
	}
	return 0;
}

static int refuse_filter(const struct perf_event_attr *attr, struct uncore_request *request,
			 const struct filter *filter)
{
	char events[32];
	int length = 0;

	for (enum layout layout = 0; layout < NR_LAYOUTS; layout++)
		if (filter->bits[layout])
			length += scnprintf(events + length, sizeof(events) - length, "%s%s",
					    length ? " or " : "", layouts[layout].events);
	return refuse_term(attr, request, filter->name, events);
}

/* Narrow @group down to what the filters in it ask for. Refuse it if nothing could pass. */
static int narrow_group(const struct perf_event_attr *attr, struct uncore_request *request,
			const struct mask_group *group, const unsigned long *given)
{
	unsigned int i, first = __ffs64(group->bits), last = fls64(group->bits) - 1;
	enum layout layout = layout_of(attr->config);
	const char *term = NULL;
	u64 kept = 0;

	if (!(request->filter & group->bits))
		return uncore_refuse(request, -EINVAL,
				     "qual=%#llx lets nothing pass, as its group for %s is empty; set one of bits %u to %u",
				     attr->config1, group->name, first, last);

	for_each_set_bit(i, given, ARRAY_SIZE(filters)) {
		if (filters[i].bits[layout] & group->bits) {
			kept |= filters[i].bits[layout];
			term = filters[i].name;
		}
	}
	if (!term)
		return 0;

	if (!(request->filter & kept))
		return uncore_refuse(request, -EINVAL,
				     "the term %s selects nothing, as qual=%#llx leaves out that %s; give it to event=%#llx without a qual",
				     term, attr->config1, group->name, attr->config);
	request->filter &= kept | ~group->bits;
	return 0;
}

static int apply_filters(const struct perf_event_attr *attr, struct uncore_request *request)
{
	enum layout layout = layout_of(attr->config);
	const struct mask_group *group;
	DECLARE_BITMAP(given, 64);
	unsigned int i;
	int err = 0;

	bitmap_from_u64(given, uncore_config(attr, FILTER_WORD));
	for_each_set_bit(i, given, ARRAY_SIZE(filters))
		if (!filters[i].bits[layout])
			return refuse_filter(attr, request, &filters[i]);

	for (group = layouts[layout].groups; !err && group->name; group++)
		err = narrow_group(attr, request, group, given);
	return err;
}

/* Fill in all of @request but its bank. The core has refused the bits that no format has. */
int cm3_decode_event(const struct perf_event_attr *attr, struct uncore_request *request)
{
	const struct qualifier_layout *layout = &layouts[layout_of(attr->config)];

	if (!attr->config || attr->config > EVENT_CYCLES)
		return uncore_refuse(request, -EINVAL,
				     "there is no event=%#llx; use 0x1 to 0xff, or 0x100 for cycles",
				     attr->config);

	/* The cycle counter has no setting, so all its events share it whatever their qual. */
	if (attr->config == EVENT_CYCLES) {
		request->slots = BIT(CM3_CYCLES);
	} else {
		request->slots = BIT(CM3_P0) | BIT(CM3_P1);
		request->code = attr->config;
		request->filter = (attr->config1 ?: layout->preset) | layout->must_be_set;
	}
	return apply_choices(attr, request) ?: apply_filters(attr, request);
}
