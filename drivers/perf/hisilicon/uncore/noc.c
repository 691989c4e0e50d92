// SPDX-License-Identifier: GPL-2.0
/* NoC: the ring that connects the blocks of a die */

#include "hisi.h"

/* Fields of config1 */
#define CH		GENMASK_ULL(2, 0)
#define TT_EN		BIT_ULL(3)

/* Each counter's control register */
#define CTRL_EVENT	GENMASK(4, 0)
#define CTRL_CHANNEL	GENMASK(10, 8)
#define CTRL_ENABLE	BIT(11)

enum noc_channel {
	CHANNEL_REQUEST = 2,
	CHANNEL_SNOOP = 4,
	CHANNEL_RESPONSE = 6,
	CHANNEL_DATA = 7,
};

static int noc_decode(const struct perf_event_attr *attr, struct uncore_request *request)
{
	/* Channel 0 must never reach the hardware, where it resets the counter. */
	unsigned int channel = FIELD_GET(CH, attr->config1) ?: CHANNEL_DATA;

	if (channel != CHANNEL_REQUEST && channel != CHANNEL_SNOOP &&
	    channel != CHANNEL_RESPONSE && channel != CHANNEL_DATA)
		return uncore_refuse(request, -EINVAL,
				     "ch=%u is not a channel; use 2 (requests), 4 (snoops), 6 (responses) or 7 (data)",
				     channel);

	request->code |= FIELD_PREP(CTRL_CHANNEL, channel);
	request->shared &= TT_EN;
	return 0;
}

static const struct hisi_naming noc_naming = {
	.die = "scl",
	.unit = "noc",
	.index = "hisilicon,idx-id",
	.sub_id = HISI_SUB_ID_REQUIRED,
};

static const struct hisi_layout noc_layout = {
	.size = SZ_8K,
	.version = 0x1e00,
	.global_enable = { 0x1e04, BIT(0) },
	.enables = { 0x1e20, CTRL_ENABLE, 32 },
	.codes = { 0x1e20, CTRL_EVENT | CTRL_CHANNEL, 32 },
	.counters = 0x1e80,
};

static const struct hisi_filter_reg noc_filters[] = {
	{ 0x1e04, .fields = { { BIT(1), .when = TT_EN } } },
	{}
};

static const struct uncore_format noc_formats[] = {
	{ "event", 0, HISI_EVENT },
	{ "ch", 1, CH },
	{ "tt_en", 1, TT_EN },
	{}
};

static const struct hisi_event noc_events[] = {
	{ "cycles", 0x0e },
	{ "ingress_flow_sum", 0x1a },
	{ "egress_flow_sum", 0x17 },
	{ "ingress_buf_full", 0x19 },
	{ "egress_buf_full", 0x12 },
	{ "cw_ingress_fail", 0x01 },
	{ "cc_ingress_fail", 0x09 },
	{ "cw_egress_fail", 0x03 },
	{ "cc_egress_fail", 0x0b },
	{ "cw_main_flow_sum", 0x05 },
	{ "cc_main_flow_sum", 0x0d },
	{}
};

const struct hisi_unit hisi_noc = {
	.naming = &noc_naming,
	.layout = &noc_layout,
	.nr_counters = 4,
	.width = 64,
	.max_code = 0x1f,
	.formats = noc_formats,
	.events = noc_events,
	.decode = noc_decode,
	.filters = noc_filters,
};
