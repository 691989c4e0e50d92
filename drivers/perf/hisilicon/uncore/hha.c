// SPDX-License-Identifier: GPL-2.0
/* HHA: the home agent, which keeps a die's memory coherent */

#include "hisi.h"

/* Fields of config1 */
#define SRCID_CMD	GENMASK_ULL(10, 0)
#define SRCID_MSK	GENMASK_ULL(21, 11)
#define TRACETAG_EN	BIT_ULL(22)
#define DATASRC_SKT	BIT_ULL(23)
#define SRCID_EN	BIT_ULL(24)

static int hha_decode(const struct perf_event_attr *attr, struct uncore_request *request)
{
	request->shared = hisi_id_filter(request->shared, SRCID_CMD, SRCID_EN);
	return 0;
}

static const struct hisi_naming hha_naming = {
	.die = "sccl",
	.unit = "hha",
	.index = "hisilicon,idx-id",
	.index_from_uid = true,
};

static const struct hisi_layout hha_layout = {
	.size = SZ_8K,
	.version = 0x1cf0,
	.global_enable = { 0x1e00, BIT(0) },
	.enables = HISI_BIT_EACH(0x1e04),
	.codes = HISI_BYTE_EACH(0x1e80),
	.int_mask = 0x0804,
	.int_clear = 0x080c,
	.counters = 0x1f00,
};

static const struct hisi_filter_reg hha_v2_filters[] = {
	/* SRCID_CTRL */
	{ 0x1e08, .fields = {
		{ BIT(2), .when = SRCID_EN },
		{ GENMASK(16, 6), .from = SRCID_CMD },
		{ GENMASK(30, 20), .from = SRCID_MSK },
		{ BIT(31), .when = TRACETAG_EN },
	} },
	/* DATSRC_CTRL */
	{ 0x1bf0, .fields = { { BIT(23), .when = DATASRC_SKT } } },
	{}
};

static const struct uncore_format hha_v2_formats[] = {
	{ "event", 0, HISI_EVENT },
	{ "srcid_cmd", 1, SRCID_CMD },
	{ "srcid_msk", 1, SRCID_MSK },
	{ "srcid_en", 1, SRCID_EN },
	{ "tracetag_en", 1, TRACETAG_EN },
	{ "datasrc_skt", 1, DATASRC_SKT },
	{}
};

static const struct hisi_event hha_v1_events[] = {
	{ "rx_ops_num", 0x00 },
	{ "rx_outer", 0x01 },
	{ "rx_sccl", 0x02 },
	{ "rx_ccix", 0x03 },
	{ "rx_wbi", 0x04 },
	{ "rx_wbip", 0x05 },
	{ "rx_wtistash", 0x11 },
	{ "rd_ddr_64b", 0x1c },
	{ "wr_ddr_64b", 0x1d },
	{ "rd_ddr_128b", 0x1e },
	{ "wr_ddr_128b", 0x1f },
	{ "spill_num", 0x20 },
	{ "spill_success", 0x21 },
	{ "bi_num", 0x23 },
	{ "mediated_num", 0x32 },
	{ "tx_snp_num", 0x33 },
	{ "tx_snp_outer", 0x34 },
	{ "tx_snp_ccix", 0x35 },
	{ "rx_snprspdata", 0x38 },
	{ "rx_snprsp_outer", 0x3c },
	{ "sdir-lookup", 0x40 },
	{ "edir-lookup", 0x41 },
	{ "sdir-hit", 0x42 },
	{ "edir-hit", 0x43 },
	{ "sdir-home-migrate", 0x4c },
	{ "edir-home-migrate", 0x4d },
	{}
};

static const struct hisi_event hha_v2_events[] = {
	{ "rx_ops_num", 0x00 },
	{ "rx_outer", 0x01 },
	{ "rx_sccl", 0x02 },
	{ "hha_retry", 0x2e },
	{ "cycles", 0x55 },
	{}
};

static const struct hisi_unit hha_v2 = {
	.naming = &hha_naming,
	.layout = &hha_layout,
	.nr_counters = 8,
	.width = 64,
	.formats = hha_v2_formats,
	.events = hha_v2_events,
	.decode = hha_decode,
	.filters = hha_v2_filters,
};

/* VERSION tells the generations apart, whichever ACPI id the firmware uses. */
const struct hisi_unit hisi_hha = {
	.naming = &hha_naming,
	.layout = &hha_layout,
	.nr_counters = 16,
	.width = 48,
	.max_code = 0x65,
	.events = hha_v1_events,
	.v2 = &hha_v2,
};
