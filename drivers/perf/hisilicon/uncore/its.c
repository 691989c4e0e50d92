// SPDX-License-Identifier: GPL-2.0
/* ITS: the GIC's interrupt translation service */

#include "hisi.h"

/* Fields of config1 */
#define INT_ID	GENMASK_ULL(31, 0)
#define INT_EN	BIT_ULL(32)

static int its_decode(const struct perf_event_attr *attr, struct uncore_request *request)
{
	u32 id = FIELD_GET(INT_ID, attr->config1);

	if (id && !(attr->config1 & INT_EN))
		return uncore_refuse(request, -EINVAL, "int_id=%#x needs int_en=1", id);
	return 0;
}

static const struct hisi_naming its_naming = {
	.die = "scl",
	.unit = "its",
	.index = "hisilicon,idx-id",
};

static const struct hisi_layout its_layout = {
	.size = 0x21030,
	.version = 0x21000,
	.global_enable = { 0x21004, BIT(0) },
	.enables = HISI_BIT_EACH(0x21008),
	.codes = HISI_BYTE_EACH(0x2100c),
	.counters = 0x21010,
};

/* The id must be written before the mask, which ignores all of it while the filter is off. */
static const struct hisi_filter_reg its_filters[] = {
	{ 0x20084, .whole = true, .fields = { { U32_MAX, .from = INT_ID } } },
	{ 0x20008, .whole = true, .inverted = U32_MAX, .fields = { { U32_MAX, .when = INT_EN } } },
	{}
};

static const struct uncore_format its_formats[] = {
	{ "event", 0, HISI_EVENT },
	{ "int_id", 1, INT_ID },
	{ "int_en", 1, INT_EN, "config1:32-32" },
	{}
};

static const struct hisi_event its_events[] = {
	{ "lpi_num", 0xc0 },
	{ "lpi_time", 0x80 },
	{ "sgi_num", 0xc1 },
	{ "sgi_time", 0x81 },
	{ "ppi_num", 0xc2 },
	{ "ppi_time", 0x82 },
	{ "sl3_lpi_num", 0xc3 },
	{ "sl3_sgi_num", 0xc4 },
	{ "sl3_ppi_num", 0xc5 },
	{ "sl0_ddr_read", 0xc9 },
	{ "sl0_ddr_time", 0x89 },
	{ "sl1_ddr_read", 0xca },
	{ "sl1_ddr_time", 0x8a },
	{ "sl2_ddr_read", 0xcb },
	{ "sl2_ddr_time", 0x8b },
	{ "cycles", 0xcc },
	{}
};

const struct hisi_unit hisi_its = {
	.naming = &its_naming,
	.layout = &its_layout,
	.nr_counters = 4,
	.width = 48,
	.formats = its_formats,
	.events = its_events,
	.decode = its_decode,
	.filters = its_filters,
};
