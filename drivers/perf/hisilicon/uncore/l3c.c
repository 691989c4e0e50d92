// SPDX-License-Identifier: GPL-2.0
/* L3C: the L3 cache of one CPU cluster, or from v3 on one part of it */

#include "hisi.h"

/* Fields of config1 */
#define TT_CORE_DEPRECATED	GENMASK_ULL(7, 0)
#define TT_REQ			GENMASK_ULL(10, 8)
#define DATASRC_CFG		GENMASK_ULL(15, 11)
#define DATASRC_SKT		BIT_ULL(16)

/* Where the shared setting keeps either form of tt_core */
#define CORES			GENMASK_ULL(47, 32)

/* Request types between 0 (all) and this one are reserved. */
#define TT_REQ_READ		4

static int l3c_decode(const struct perf_event_attr *attr, struct uncore_request *request)
{
	u64 old_cores = FIELD_GET(TT_CORE_DEPRECATED, attr->config1);
	u64 type = FIELD_GET(TT_REQ, attr->config1);

	if (old_cores && attr->config2)
		return uncore_refuse(request, -EINVAL,
				     "tt_core=%#llx and tt_core_deprecated=%#llx are one filter; give only tt_core",
				     attr->config2, old_cores);
	if (type && type < TT_REQ_READ)
		return uncore_refuse(request, -EINVAL,
				     "tt_req=%llu is reserved; use 4 (reads), 5 (writes), 6 or 7 (atomics), or 0 (all)",
				     type);

	request->filter = FIELD_GET(DATASRC_CFG, attr->config1);
	request->shared &= TT_REQ | DATASRC_SKT;
	request->shared |= FIELD_PREP(CORES, old_cores | attr->config2);
	return 0;
}

static const struct hisi_naming l3c_naming = {
	.die = "sccl",
	.unit = "l3c",
	.index = "hisilicon,ccl-id",
	.sub_id = HISI_SUB_ID_OPTIONAL,
};

static const struct hisi_layout l3c_layout = {
	.size = SZ_8K,
	.version = 0x1cf0,
	.global_enable = { 0x0408, BIT(16) },
	.enables = HISI_BIT_EACH(0x1c00),
	.codes = HISI_BYTE_EACH(0x1d00),
	.int_mask = 0x0800,
	.int_clear = 0x080c,
	.counters = 0x1e00,
};

static const struct hisi_filter_reg l3c_v2_filters[] = {
	/* DATSRC_CTRL, which only v2 has */
	{ 0x1bf0, .fields = { { BIT(23), .when = DATASRC_SKT } } },
	/* CORE_CTRL */
	{ 0x1b04, .whole = true, .fields = { { GENMASK(15, 0), .from = CORES } } },
	/* TRACETAG_CTRL */
	{ 0x1b20, .fields = {
		{ BIT(0), .when = TT_REQ | CORES },
		{ BIT(2), .when = TT_REQ },
		{ BIT(3), .when = CORES },
		{ GENMASK(9, 7), .from = TT_REQ },
	} },
	/* PERF_CTRL */
	{ 0x0408, .fields = {
		{ BIT(20), .when = CORES },
		{ BIT(31), .when = TT_REQ },
	} },
	{}
};

static const struct uncore_format l3c_v2_formats[] = {
	{ "event", 0, HISI_EVENT },
	{ "tt_core_deprecated", 1, TT_CORE_DEPRECATED },
	{ "tt_req", 1, TT_REQ },
	{ "datasrc_cfg", 1, DATASRC_CFG },
	{ "datasrc_skt", 1, DATASRC_SKT },
	{ "tt_core", 2, GENMASK_ULL(15, 0) },
	{}
};

static const struct uncore_format l3c_v3_formats[] = {
	{ "event", 0, HISI_EVENT },
	{ "ext", 0, HISI_REGION },
	{ "tt_core_deprecated", 1, TT_CORE_DEPRECATED },
	{ "tt_req", 1, TT_REQ },
	{ "tt_core", 2, GENMASK_ULL(15, 0) },
	{}
};

static const struct hisi_event l3c_v1_events[] = {
	{ "rd_cpipe", 0x00 },
	{ "wr_cpipe", 0x01 },
	{ "rd_hit_cpipe", 0x02 },
	{ "wr_hit_cpipe", 0x03 },
	{ "victim_num", 0x04 },
	{ "rd_spipe", 0x20 },
	{ "wr_spipe", 0x21 },
	{ "rd_hit_spipe", 0x22 },
	{ "wr_hit_spipe", 0x23 },
	{ "back_invalid", 0x29 },
	{ "retry_cpu", 0x40 },
	{ "retry_ring", 0x41 },
	{ "prefetch_drop", 0x42 },
	{}
};

static const struct hisi_event l3c_v2_events[] = {
	{ "l3c_hit", 0x48 },
	{ "cycles", 0x7f },
	{ "l3c_ref", 0xb8 },
	{ "dat_access", 0xb9 },
	{}
};

static const struct hisi_event l3c_v3_events[] = {
	{ "rd_spipe", 0x18 },
	{ "rd_hit_spipe", 0x19 },
	{ "wr_spipe", 0x1a },
	{ "wr_hit_spipe", 0x1b },
	{ "io_rd_spipe", 0x1c },
	{ "io_rd_hit_spipe", 0x1d },
	{ "io_wr_spipe", 0x1e },
	{ "io_wr_hit_spipe", 0x1f },
	{ "cycles", 0x7f },
	{ "l3c_ref", 0xbc },
	{ "l3c2ring", 0xbd },
	{}
};

const struct hisi_unit hisi_l3c_v1 = {
	.naming = &l3c_naming,
	.layout = &l3c_layout,
	.nr_counters = 8,
	.width = 48,
	.max_code = 0x59,
	.events = l3c_v1_events,
};

const struct hisi_unit hisi_l3c_v2 = {
	.naming = &l3c_naming,
	.layout = &l3c_layout,
	.nr_counters = 8,
	.width = 64,
	.formats = l3c_v2_formats,
	.events = l3c_v2_events,
	.decode = l3c_decode,
	.filters = l3c_v2_filters,
	.counter_filter = HISI_BYTE_EACH(0x1b48),
};

const struct hisi_unit hisi_l3c_v3 = {
	.naming = &l3c_naming,
	.layout = &l3c_layout,
	.nr_counters = 8,
	.width = 64,
	.max_regions = 3,
	.formats = l3c_v3_formats,
	.events = l3c_v3_events,
	.decode = l3c_decode,
	.filters = &l3c_v2_filters[1],
};
