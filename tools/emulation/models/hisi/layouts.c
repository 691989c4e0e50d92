// SPDX-License-Identifier: GPL-2.0
/* The registers of every kind of HiSilicon unit. */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "layout.h"

#define BITS(high, low)			(BIT_ULL((high) + 1) - BIT_ULL(low))

#define FLAG(at, bit)			{ at, BIT(bit) }
#define FIELD(at, high, low)		{ at, BITS(high, low) }
#define WHOLE(at, high, low)		{ at, BITS(high, low), .whole = true }
#define BIT_EACH(at)			{ at, BIT(0), 1 }
#define BYTE_EACH(at)			{ at, BITS(7, 0), 8 }
#define WORD_EACH(at, high, low)	{ at, BITS(high, low), 32 }

#define INTERRUPT(mask, status, clear) \
	.int_mask = mask, .int_status = status, .int_clear = clear

#define L3C								\
	.window = 0x10000, .version_offset = 0x1cf0,			\
	.counters = 8, .counter_offset = 0x1e00,			\
	.global_enable = FLAG(0x408, 16), .resets_enabled = true,	\
	.counter_enable = BIT_EACH(0x1c00), .code = BYTE_EACH(0x1d00),	\
	INTERRUPT(0x800, 0x808, 0x80c)

#define L3C_REQUEST_FILTER {						\
	HISI_REQ, HISI_EQUAL_UNLESS_0,					\
	{ FLAG(0x1b20, 0), FLAG(0x1b20, 2), FLAG(0x408, 31) },		\
	FIELD(0x1b20, 9, 7), .marks = true }

#define L3C_CORE_FILTER {						\
	HISI_CORE, HISI_IN_BITMAP,					\
	{ FLAG(0x1b20, 0), FLAG(0x1b20, 3), FLAG(0x408, 20) },		\
	WHOLE(0x1b04, 15, 0), .marks = true }

#define HHA								\
	.window = 0x10000, .version_offset = 0x1cf0,			\
	.counter_offset = 0x1f00, .global_enable = FLAG(0x1e00, 0),	\
	.counter_enable = BIT_EACH(0x1e04), .code = BYTE_EACH(0x1e80),	\
	INTERRUPT(0x804, 0x808, 0x80c)

#define PROGRAMMABLE_DDRC						\
	.window = 0x10000, .version_offset = 0x710,			\
	.counters = 8, .width = 48, .high_bits_unknown = true,		\
	.counter_offset = 0xe00, .global_enable = FLAG(0xea0, 0),	\
	.counter_enable = BIT_EACH(0xe70),				\
	.code = { 0xe74, BITS(7, 0), 32, .whole = true }, .cycles_code = 0x00

/* PA, H60PA and CPA */
#define ADAPTER								\
	.window = 0x10000, .version_offset = 0x1cf0,			\
	.counters = 8, .width = 64, .counter_offset = 0x1d00,		\
	.global_enable = FLAG(0x1c00, 0),				\
	.counter_enable = BIT_EACH(0x1c04), .code = BYTE_EACH(0x1c80)

#define PA_FILTERS {							\
	{ HISI_TAG, HISI_IS_SET, { FLAG(0x1c08, 4) } },			\
	{ HISI_TGTID, HISI_EQUAL_MASKED, { FLAG(0x1c14, 11) },		\
	  WHOLE(0x1c14, 10, 0), WHOLE(0x1c14, 22, 12) },		\
	{ HISI_SRCID, HISI_EQUAL_MASKED, { FLAG(0x1c18, 11) },		\
	  WHOLE(0x1c18, 10, 0), WHOLE(0x1c18, 22, 12) } }

#define MN								\
	.window = 0x10000, .version_offset = 0x1c04,			\
	.version = 0x40, .version_unknown = true,			\
	.counters = 4, .width = 48, .high_bits_unknown = true,		\
	.counter_offset = 0x1e00, .global_enable = FLAG(0x408, 6),	\
	.counter_enable = BIT_EACH(0x1c00), .code = BYTE_EACH(0x1d00),	\
	.flush = FLAG(0x400, 0), INTERRUPT(0x800, 0x808, 0x80c)

/* The last counts bank changes, and has no known enable or overflow bit. */
static const uint32_t ddrc_v1_offsets[] = {
	0x380, 0x384, 0x388, 0x38c, 0x3c0, 0x3c4, 0x3cc, 0x3d0, 0x3c8,
};

static const struct hisi_layout layouts[] = {
	{
		"l3c-v1", "HISI0213", L3C,
		.width = 48, .cycles_code = HISI_NO_CYCLES,
	}, {
		"l3c-v2", "HISI0214", L3C,
		.version = 0x30, .width = 64, .cycles_code = 0x7f,
		.filters = {
			L3C_REQUEST_FILTER,
			L3C_CORE_FILTER,
			{ HISI_DATASRC, HISI_EQUAL_UNLESS_0, .value = BYTE_EACH(0x1b48) },
			{ HISI_SKT, HISI_IS_SET, { FLAG(0x1bf0, 23) } },
		},
	}, {
		"l3c-v3", "HISI0215", L3C,
		.version = 0x40, .width = 64, .cycles_code = 0x7f,
		.filters = { L3C_REQUEST_FILTER, L3C_CORE_FILTER },
	}, {
		"hha-v1", "HISI0243", HHA,
		.counters = 16, .width = 48, .cycles_code = HISI_NO_CYCLES,
	}, {
		"hha-v2", "HISI0244", HHA,
		.version = 0x30, .counters = 8, .width = 64, .cycles_code = 0x55,
		.filters = {
			{ HISI_TAG, HISI_IS_SET, { FLAG(0x1e08, 31) } },
			{ HISI_SKT, HISI_IS_SET, { FLAG(0x1bf0, 23) } },
			{ HISI_SRCID, HISI_EQUAL_MASKED, { FLAG(0x1e08, 2) },
			  FIELD(0x1e08, 16, 6), FIELD(0x1e08, 30, 20) },
		},
	}, {
		"ddrc-v1", "HISI0233", .window = 0x10000, .version_offset = 0x710,
		.counters = 8, .width = 32, .fixed_offsets = ddrc_v1_offsets,
		.global_enable = FLAG(0x10, 1), .counter_enable = BIT_EACH(0x6c0),
		.cycles_code = HISI_NO_CYCLES, INTERRUPT(0x6c8, 0x6cc, 0x6d0),
	}, {
		"ddrc-v2", "HISI0234", PROGRAMMABLE_DDRC,
		.version = 0x30, INTERRUPT(0x528, 0x52c, 0x530),
	}, {
		"ddrc-v3", "HISI0235", PROGRAMMABLE_DDRC,
		.version = 0x40, INTERRUPT(0x534, 0x538, 0x53c),
	}, {
		"sllc-v2", "HISI0263", .window = 0x10000,
		.version_offset = 0x1cf0, .version = 0x30,
		.counters = 8, .width = 64, .counter_offset = 0x1d00,
		.global_enable = FLAG(0x1c00, 0), .counter_enable = BIT_EACH(0x1c14),
		.code = BYTE_EACH(0x1c18), .cycles_code = 0x09,
		INTERRUPT(0x814, 0x818, 0x81c),
		.filters = {
			{ HISI_TAG, HISI_IS_SET, { FLAG(0x1c00, 1), FLAG(0x1c00, 2) } },
			{ HISI_SRCID, HISI_EQUAL_MASKED, { FLAG(0x1c00, 1), FLAG(0x1c00, 4) },
			  WHOLE(0x1c04, 11, 1), WHOLE(0x1c04, 22, 12) },
			{ HISI_TGTID, HISI_IN_RANGE, { FLAG(0x1c00, 1), FLAG(0x1c00, 5) },
			  WHOLE(0x1c08, 11, 1), WHOLE(0x1c08, 22, 12) },
		},
	}, {
		"sllc-v3", "HISI0264", .window = 0x10000,
		.version_offset = 0x6c00, .version = 0x40,
		.counters = 8, .width = 64, .counter_offset = 0x6e00,
		.global_enable = FLAG(0x6d00, 0), .counter_enable = BIT_EACH(0x6d14),
		.code = BYTE_EACH(0x6d18), .cycles_code = 0x09,
		INTERRUPT(0x6834, 0x6838, 0x683c),
		.filters = {
			{ HISI_TAG, HISI_IS_SET, { FLAG(0x6d00, 1), FLAG(0x6d00, 2) } },
			{ HISI_SRCID, HISI_EQUAL_MASKED, { FLAG(0x6d00, 1), FLAG(0x6d00, 4) },
			  WHOLE(0x6d04, 9, 1), WHOLE(0x6d04, 18, 10) },
			{ HISI_TGTID, HISI_IN_RANGE, { FLAG(0x6d00, 1), FLAG(0x6d00, 5) },
			  WHOLE(0x6d08, 9, 1), WHOLE(0x6d08, 18, 10) },
		},
	}, {
		"pa-v2", "HISI0273", ADAPTER, .version = 0x30,
		.cycles_code = 0x78, .filters = PA_FILTERS, INTERRUPT(0x1c70, 0x1c78, 0x1c7c),
	}, {
		"pa-v3", "HISI0275", ADAPTER, .version = 0x40, .version_unknown = true,
		.cycles_code = HISI_NO_CYCLES, .filters = PA_FILTERS,
		INTERRUPT(0x1c70, 0x1c78, 0x1c7c),
	}, {
		"h60pa", "HISI0274", ADAPTER, .version = 0x40, .version_unknown = true,
		.cycles_code = HISI_NO_CYCLES, .filters = PA_FILTERS,
		INTERRUPT(0x1c74, 0x1c70, 0x1c70),
	}, {
		"cpa", "HISI0281", ADAPTER, .version = 0x30,
		.cycles_code = 0x00, .pm_off = FLAG(0x534, 9), INTERRUPT(0x1c70, 0x1c78, 0x1c7c),
	}, {
		"uc", "HISI0291", .window = 0x10000, .version_offset = 0x1cf0, .version = 0x30,
		.counters = 8, .width = 64, .counter_offset = 0x1e00, .gated_clock = true,
		.global_enable = FLAG(0x1c00, 26), .counter_enable = BIT_EACH(0x1c00),
		.code = BYTE_EACH(0x1d00), .cycles_code = 0x95, .no_effect = FLAG(0x1c00, 29),
		INTERRUPT(0x800, 0x808, 0x80c),
		.filters = {
			{ HISI_URING, HISI_ON_URING, .value = FIELD(0x1c00, 28, 27) },
			{ HISI_REQ, HISI_EQUAL, { FLAG(0x1b2c, 0), FLAG(0x1b2c, 2) },
			  FIELD(0x1b2c, 9, 7), .marks = true },
			{ HISI_SRCID, HISI_EQUAL, { FLAG(0x1b2c, 0), FLAG(0x1b2c, 3) },
			  FIELD(0x1b40, 14, 1), .marks = true },
		},
	}, {
		"noc", "HISI04E0", .window = 0x10000,
		.version_offset = 0x1e00, .version = 0x40, .version_unknown = true,
		.counters = 4, .width = 64, .counter_offset = 0x1e80,
		.global_enable = FLAG(0x1e04, 0), .counter_enable = WORD_EACH(0x1e20, 11, 11),
		.code = WORD_EACH(0x1e20, 4, 0), .cycles_code = 0x0e,
		.channel = WORD_EACH(0x1e20, 10, 8), .overflow_flags = FIELD(0x1e08, 3, 0),
		.filters = {
			{ HISI_CH, HISI_EQUAL, .value = WORD_EACH(0x1e20, 10, 8) },
			{ HISI_TAG, HISI_IS_SET, { FLAG(0x1e04, 1) } },
		},
	}, {
		"mn-v1", "HISI0222", MN, .cycles_code = HISI_NO_CYCLES,
	}, {
		"mn-v2", "HISI0224", MN, .cycles_code = 0x0f,
	}, {
		"its", "HISI0591", .window = 0x30000,
		.version_offset = 0x21000, .version = 0x40, .version_unknown = true,
		.counters = 4, .width = 48, .high_bits_unknown = true, .counter_offset = 0x21010,
		.global_enable = FLAG(0x21004, 0), .counter_enable = BIT_EACH(0x21008),
		.code = BYTE_EACH(0x2100c), .cycles_code = 0xcc,
		.filters = {
			{ HISI_INTID, HISI_EQUAL_MASKED, .value = WHOLE(0x20084, 31, 0),
			  .second = WHOLE(0x20008, 31, 0) },
		},
	},
};

const struct hisi_layout *hisi_find_layout(const char *name)
{
	for (int i = 0; i < ARRAY_SIZE(layouts); i++)
		if (!g_strcmp0(layouts[i].name, name))
			return &layouts[i];
	return NULL;
}
