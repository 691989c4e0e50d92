// SPDX-License-Identifier: GPL-2.0
/* CPA: the coherency protocol agent, on the CXL side of an I/O die */

#include "hisi.h"

static const struct hisi_naming cpa_naming = {
	.die = "sicl",
	.unit = "cpa",
	.index = "hisilicon,idx-id",
};

static const struct hisi_layout cpa_layout = {
	.size = SZ_8K,
	.version = 0x1cf0,
	.global_enable = { 0x1c00, BIT(0) },
	.stay_awake = { 0x0534, BIT(9) },
	.enables = HISI_BIT_EACH(0x1c04),
	.codes = HISI_BYTE_EACH(0x1c80),
	.int_mask = 0x1c70,
	.int_clear = 0x1c7c,
	.counters = 0x1d00,
};

/* The established format is wider than the hardware's field. */
static const struct uncore_format cpa_formats[] = {
	{ "event", 0, GENMASK_ULL(15, 0) },
	{}
};

static const struct hisi_event cpa_events[] = {
	{ "cpa_cycles", 0x00 },
	{ "cpa_p1_wr_dat", 0x61 },
	{ "cpa_p1_rd_dat", 0x62 },
	{ "cpa_p0_wr_dat", 0xe1 },
	{ "cpa_p0_rd_dat", 0xe2 },
	{}
};

const struct hisi_unit hisi_cpa = {
	.naming = &cpa_naming,
	.layout = &cpa_layout,
	.nr_counters = 8,
	.width = 64,
	.max_code = 0xff,
	.formats = cpa_formats,
	.events = cpa_events,
};
