// SPDX-License-Identifier: GPL-2.0
/* SLLC: the link between the dies of a socket */

#include "hisi.h"
#include "link.h"

/* Fields of config1 */
#define TGTID_MIN	GENMASK_ULL(10, 0)
#define TGTID_MAX	GENMASK_ULL(21, 11)

/* v3 keeps the formats of v2, but its registers are narrower. */
#define V3_MAX_ID	GENMASK(8, 0)

static int sllc_v2_decode(const struct perf_event_attr *attr, struct uncore_request *request)
{
	u32 first = FIELD_GET(TGTID_MIN, attr->config1);
	u32 last = FIELD_GET(TGTID_MAX, attr->config1);

	if (first > last)
		return uncore_refuse(request, -EINVAL,
				     "tgtid_min=%#x is above tgtid_max=%#x; give a maximum of at least the minimum",
				     first, last);

	if (attr->config1 & TGTID_MAX)
		request->shared |= TGTID_EN;
	request->shared = hisi_id_filter(request->shared, SRCID_CMD, SRCID_EN);
	return 0;
}

static int check_v3_id(struct uncore_request *request, const char *term, u32 id)
{
	if (id > V3_MAX_ID)
		return uncore_refuse(request, -EINVAL,
				     "%s=%#x is too wide for this unit; use 0 to %#lx",
				     term, id, V3_MAX_ID);
	return 0;
}

static int sllc_v3_decode(const struct perf_event_attr *attr, struct uncore_request *request)
{
	return check_v3_id(request, "tgtid_min", FIELD_GET(TGTID_MIN, attr->config1)) ?:
	       check_v3_id(request, "tgtid_max", FIELD_GET(TGTID_MAX, attr->config1)) ?:
	       check_v3_id(request, "srcid_cmd", FIELD_GET(SRCID_CMD, attr->config1)) ?:
	       check_v3_id(request, "srcid_msk", FIELD_GET(SRCID_MSK, attr->config1)) ?:
	       sllc_v2_decode(attr, request);
}

static const struct hisi_naming sllc_naming = {
	.die = "sccl",
	.unit = "sllc",
	.index = "hisilicon,idx-id",
};

static const struct hisi_layout sllc_v2_layout = {
	.size = SZ_8K,
	.version = 0x1cf0,
	.global_enable = { 0x1c00, BIT(0) },
	.enables = HISI_BIT_EACH(0x1c14),
	.codes = HISI_BYTE_EACH(0x1c18),
	.int_mask = 0x0814,
	.int_clear = 0x081c,
	.counters = 0x1d00,
};

static const struct hisi_layout sllc_v3_layout = {
	.size = 0x7000,
	.version = 0x6c00,
	.global_enable = { 0x6d00, BIT(0) },
	.enables = HISI_BIT_EACH(0x6d14),
	.codes = HISI_BYTE_EACH(0x6d18),
	.int_mask = 0x6834,
	.int_clear = 0x683c,
	.counters = 0x6e00,
};

#define PERF_CTRL_FIELDS {						\
	{ BIT(1), .when = TRACETAG_EN | SRCID_EN | TGTID_EN },		\
	{ BIT(2), .when = TRACETAG_EN },				\
	{ BIT(4), .when = SRCID_EN },					\
	{ BIT(5), .when = TGTID_EN },					\
}

static const struct hisi_filter_reg sllc_v2_filters[] = {
	{ 0x1c04, .whole = true, .fields = {
		{ GENMASK(11, 1), .from = SRCID_CMD },
		{ GENMASK(22, 12), .from = SRCID_MSK },
	} },
	{ 0x1c08, .whole = true, .fields = {
		{ GENMASK(11, 1), .from = TGTID_MIN },
		{ GENMASK(22, 12), .from = TGTID_MAX },
	} },
	{ 0x1c00, .fields = PERF_CTRL_FIELDS },
	{}
};

static const struct hisi_filter_reg sllc_v3_filters[] = {
	{ 0x6d04, .whole = true, .fields = {
		{ GENMASK(9, 1), .from = SRCID_CMD },
		{ GENMASK(18, 10), .from = SRCID_MSK },
	} },
	{ 0x6d08, .whole = true, .fields = {
		{ GENMASK(9, 1), .from = TGTID_MIN },
		{ GENMASK(18, 10), .from = TGTID_MAX },
	} },
	{ 0x6d00, .fields = PERF_CTRL_FIELDS },
	{}
};

static const struct uncore_format sllc_formats[] = {
	{ "event", 0, HISI_EVENT },
	{ "tgtid_min", 1, TGTID_MIN },
	{ "tgtid_max", 1, TGTID_MAX },
	{ "tgtid_en", 1, TGTID_EN },
	{ "srcid_cmd", 1, SRCID_CMD },
	{ "srcid_msk", 1, SRCID_MSK },
	{ "srcid_en", 1, SRCID_EN },
	{ "tracetag_en", 1, TRACETAG_EN },
	{}
};

static const struct hisi_event sllc_events[] = {
	{ "rx_req", 0x30 },
	{ "rx_data", 0x31 },
	{ "tx_req", 0x34 },
	{ "tx_data", 0x35 },
	{ "cycles", 0x09 },
	{}
};

const struct hisi_unit hisi_sllc_v2 = {
	.naming = &sllc_naming,
	.layout = &sllc_v2_layout,
	.nr_counters = 8,
	.width = 64,
	.formats = sllc_formats,
	.events = sllc_events,
	.decode = sllc_v2_decode,
	.filters = sllc_v2_filters,
};

const struct hisi_unit hisi_sllc_v3 = {
	.naming = &sllc_naming,
	.layout = &sllc_v3_layout,
	.nr_counters = 8,
	.width = 64,
	.formats = sllc_formats,
	.events = sllc_events,
	.decode = sllc_v3_decode,
	.filters = sllc_v3_filters,
};
