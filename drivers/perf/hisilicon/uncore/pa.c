// SPDX-License-Identifier: GPL-2.0
/* PA and its faster sibling H60PA: the protocol adapters between sockets */

#include "hisi.h"
#include "link.h"

/* Fields of config1 */
#define TGTID_CMD	GENMASK_ULL(10, 0)
#define TGTID_MSK	GENMASK_ULL(21, 11)

static int pa_decode(const struct perf_event_attr *attr, struct uncore_request *request)
{
	request->shared = hisi_id_filter(request->shared, SRCID_CMD, SRCID_EN);
	request->shared = hisi_id_filter(request->shared, TGTID_CMD, TGTID_EN);
	return 0;
}

static const struct hisi_naming pa_naming = {
	.die = "sicl",
	.unit = "pa",
	.index = "hisilicon,idx-id",
};

static const struct hisi_naming h60pa_naming = {
	.die = "sicl",
	.unit = "h60pa",
	.family = "pa",
	.index = "hisilicon,idx-id",
};

static const struct hisi_layout pa_layout = {
	.size = SZ_8K,
	.version = 0x1cf0,
	.global_enable = { 0x1c00, BIT(0) },
	.enables = HISI_BIT_EACH(0x1c04),
	.codes = HISI_BYTE_EACH(0x1c80),
	.int_mask = 0x1c70,
	.int_clear = 0x1c7c,
	.counters = 0x1d00,
};

static const struct hisi_layout h60pa_layout = {
	.size = SZ_8K,
	.version = 0x1cf0,
	.global_enable = { 0x1c00, BIT(0) },
	.enables = HISI_BIT_EACH(0x1c04),
	.codes = HISI_BYTE_EACH(0x1c80),
	.int_mask = 0x1c74,
	.int_clear = 0x1c70,
	.counters = 0x1d00,
};

static const struct hisi_filter_reg pa_filters[] = {
	{ 0x1c08, .fields = { { BIT(4), .when = TRACETAG_EN } } },
	{ 0x1c18, .whole = true, .fields = {
		{ GENMASK(10, 0), .from = SRCID_CMD },
		{ BIT(11), .when = SRCID_EN },
		{ GENMASK(22, 12), .from = SRCID_MSK },
	} },
	{ 0x1c14, .whole = true, .fields = {
		{ GENMASK(10, 0), .from = TGTID_CMD },
		{ BIT(11), .when = TGTID_EN },
		{ GENMASK(22, 12), .from = TGTID_MSK },
	} },
	{}
};

static const struct uncore_format pa_formats[] = {
	{ "event", 0, HISI_EVENT },
	{ "tgtid_cmd", 1, TGTID_CMD },
	{ "tgtid_msk", 1, TGTID_MSK },
	{ "tgtid_en", 1, TGTID_EN },
	{ "srcid_cmd", 1, SRCID_CMD },
	{ "srcid_msk", 1, SRCID_MSK },
	{ "srcid_en", 1, SRCID_EN },
	{ "tracetag_en", 1, TRACETAG_EN },
	{}
};

static const struct hisi_event pa_v2_events[] = {
	{ "rx_req", 0x40 },
	{ "tx_req", 0x5c },
	{ "cycle", 0x78 },
	{}
};

static const struct hisi_event pa_v3_events[] = {
	{ "tx_req", 0x00 },
	{ "tx_dat", 0x01 },
	{ "tx_snp", 0x02 },
	{ "rx_req", 0x07 },
	{ "rx_dat", 0x08 },
	{ "rx_snp", 0x09 },
	{}
};

static const struct hisi_event h60pa_events[] = {
	{ "rx_flit", 0x50 },
	{ "tx_flit", 0x65 },
	{}
};

const struct hisi_unit hisi_pa_v2 = {
	.naming = &pa_naming,
	.layout = &pa_layout,
	.nr_counters = 8,
	.width = 64,
	.formats = pa_formats,
	.events = pa_v2_events,
	.decode = pa_decode,
	.filters = pa_filters,
};

const struct hisi_unit hisi_pa_v3 = {
	.naming = &pa_naming,
	.layout = &pa_layout,
	.nr_counters = 8,
	.width = 64,
	.formats = pa_formats,
	.events = pa_v3_events,
	.decode = pa_decode,
	.filters = pa_filters,
};

const struct hisi_unit hisi_h60pa = {
	.naming = &h60pa_naming,
	.layout = &h60pa_layout,
	.nr_counters = 8,
	.width = 64,
	.formats = pa_formats,
	.events = h60pa_events,
	.decode = pa_decode,
	.filters = pa_filters,
};
