// SPDX-License-Identifier: GPL-2.0
/* DDRC: a memory controller, or from v2 on one channel of it */

#include "hisi.h"

#define FLUX_BYTES	32

static const struct hisi_naming ddrc_naming = {
	.die = "sccl",
	.unit = "ddrc",
	.index = "hisilicon,ch-id",
	.sub_id = HISI_SUB_ID_FROM_V2,
};

/* By event code. The counter at 0x3c8 has no code. */
static const u32 ddrc_v1_counters[] = { 0x380, 0x384, 0x388, 0x38c, 0x3c0, 0x3c4, 0x3cc, 0x3d0 };

static const struct hisi_layout ddrc_v1_layout = {
	.size = SZ_4K,
	.version = 0x710,
	.global_enable = { 0x010, BIT(1) },
	.enables = HISI_BIT_EACH(0x6c0),
	.int_mask = 0x6c8,
	.int_clear = 0x6d0,
	.counters32 = ddrc_v1_counters,
};

static const struct hisi_layout ddrc_v2_layout = {
	.size = SZ_4K,
	.version = 0x710,
	.global_enable = { 0xea0, BIT(0) },
	.enables = HISI_BIT_EACH(0xe70),
	.codes = { 0xe74, U32_MAX, 32 },
	.int_mask = 0x528,
	.int_clear = 0x530,
	.counters = 0xe00,
};

static const struct hisi_layout ddrc_v3_layout = {
	.size = SZ_4K,
	.version = 0x710,
	.global_enable = { 0xea0, BIT(0) },
	.enables = HISI_BIT_EACH(0xe70),
	.codes = { 0xe74, U32_MAX, 32 },
	.int_mask = 0x534,
	.int_clear = 0x53c,
	.counters = 0xe00,
};

static const struct uncore_format ddrc_v1_formats[] = {
	{ "event", 0, GENMASK_ULL(4, 0) },
	{}
};

/* Scripts multiply flux_wr and flux_rd themselves, so those must stay unscaled. */
static const struct hisi_event ddrc_v1_events[] = {
	{ "flux_wr", 0x00 },
	{ "flux_rd", 0x01 },
	{ "flux_wcmd", 0x02 },
	{ "flux_rcmd", 0x03 },
	{ "pre_cmd", 0x04 },
	{ "act_cmd", 0x05 },
	{ "rnk_chg", 0x06 },
	{ "rw_chg", 0x07 },
	{ "write_bytes", 0x00, FLUX_BYTES },
	{ "read_bytes", 0x01, FLUX_BYTES },
	{}
};

static const struct hisi_event ddrc_v2_events[] = {
	{ "cycles", 0x00 },
	{ "flux_wr", 0x83 },
	{ "flux_rd", 0x84 },
	{ "write_bytes", 0x83, FLUX_BYTES },
	{ "read_bytes", 0x84, FLUX_BYTES },
	{}
};

const struct hisi_unit hisi_ddrc_v1 = {
	.naming = &ddrc_naming,
	.layout = &ddrc_v1_layout,
	.nr_counters = 8,
	.width = 32,
	.max_code = 0x07,
	.formats = ddrc_v1_formats,
	.events = ddrc_v1_events,
};

const struct hisi_unit hisi_ddrc_v2 = {
	.naming = &ddrc_naming,
	.layout = &ddrc_v2_layout,
	.nr_counters = 8,
	.width = 48,
	.events = ddrc_v2_events,
};

const struct hisi_unit hisi_ddrc_v3 = {
	.naming = &ddrc_naming,
	.layout = &ddrc_v3_layout,
	.nr_counters = 8,
	.width = 48,
	.events = ddrc_v2_events,
};
