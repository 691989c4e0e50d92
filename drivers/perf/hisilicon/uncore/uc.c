// SPDX-License-Identifier: GPL-2.0
/* UC: the unified cache between a cluster's L2 caches and the memory system */

#include "hisi.h"

/* Fields of config1 */
#define RD_REQ_EN		BIT_ULL(0)
#define URING_CHANNEL		GENMASK_ULL(5, 4)
#define SRCID			GENMASK_ULL(19, 6)
#define SRCID_EN		BIT_ULL(20)

/* The events that obey uring_channel */
#define FIRST_URING_EVENT	0x47
#define LAST_URING_EVENT	0x59

/* Two values for one channel */
#define URING_EXT_ALIAS		1
#define URING_EXT		3

static int uc_decode(const struct perf_event_attr *attr, struct uncore_request *request)
{
	u32 channel = FIELD_GET(URING_CHANNEL, attr->config1);
	u32 source = FIELD_GET(SRCID, attr->config1);

	if (source && !(attr->config1 & SRCID_EN))
		return uncore_refuse(request, -EINVAL, "srcid=%#x needs srcid_en=1 and rd_req_en=1",
				     source);
	if ((attr->config1 & SRCID_EN) && !(attr->config1 & RD_REQ_EN))
		return uncore_refuse(request, -EINVAL,
				     "srcid_en=1 needs rd_req_en=1, as the unit picks a source only among reads");

	if (request->code < FIRST_URING_EVENT || request->code > LAST_URING_EVENT) {
		if (channel)
			return uncore_refuse(request, -EINVAL,
					     "uring_channel=%u does not apply to event=%#x, only to %#x to %#x",
					     channel, request->code, FIRST_URING_EVENT,
					     LAST_URING_EVENT);
		request->shared_ignore = URING_CHANNEL;
	}
	if (channel == URING_EXT_ALIAS)
		request->shared |= FIELD_PREP(URING_CHANNEL, URING_EXT);
	return 0;
}

static const struct hisi_naming uc_naming = {
	.die = "sccl",
	.unit = "uc",
	.index = "hisilicon,ccl-id",
	.sub_id = HISI_SUB_ID_REQUIRED,
};

static const struct hisi_layout uc_layout = {
	.size = SZ_8K,
	.version = 0x1cf0,
	.global_enable = { 0x1c00, BIT(26) },
	.enables = HISI_BIT_EACH(0x1c00),
	.codes = HISI_BYTE_EACH(0x1d00),
	.int_mask = 0x0800,
	.int_clear = 0x080c,
	.counters = 0x1e00,
};

static const struct hisi_filter_reg uc_filters[] = {
	/* EVENT_CTRL */
	{ 0x1c00, .fields = { { GENMASK(28, 27), .from = URING_CHANNEL } } },
	/* TRACETAG_CTRL. The request type in [9:7] is 4 for reads. */
	{ 0x1b2c, .fields = {
		{ BIT(0) | BIT(2) | BIT(9), .when = RD_REQ_EN },
		{ BIT(3), .when = SRCID_EN },
		{ GENMASK(8, 7) },
	} },
	/* SRCID_CTRL */
	{ 0x1b40, .fields = { { GENMASK(14, 1), .from = SRCID } } },
	{}
};

static const struct uncore_format uc_formats[] = {
	{ "event", 0, HISI_EVENT },
	{ "rd_req_en", 1, RD_REQ_EN, "config1:0-0" },
	{ "uring_channel", 1, URING_CHANNEL },
	{ "srcid", 1, SRCID },
	{ "srcid_en", 1, SRCID_EN, "config1:20-20" },
	{}
};

static const struct hisi_event uc_events[] = {
	{ "sq_time", 0x00 },
	{ "pq_time", 0x01 },
	{ "hbm_time", 0x02 },
	{ "iq_comp_time_cring", 0x03 },
	{ "iq_comp_time_uring", 0x05 },
	{ "cpu_rd", 0x10 },
	{ "cpu_rd64", 0x17 },
	{ "cpu_rs64", 0x19 },
	{ "cpu_mru", 0x1c },
	{ "cycles", 0x95 },
	{ "spipe_hit", 0xb3 },
	{ "hpipe_hit", 0xdb },
	{ "cring_rxdat_cnt", 0xfa },
	{ "cring_txdat_cnt", 0xfb },
	{ "uring_rxdat_cnt", 0xfc },
	{ "uring_txdat_cnt", 0xfd },
	{}
};

const struct hisi_unit hisi_uc = {
	.naming = &uc_naming,
	.layout = &uc_layout,
	.nr_counters = 8,
	.width = 64,
	.formats = uc_formats,
	.events = uc_events,
	.decode = uc_decode,
	.filters = uc_filters,
};
