// SPDX-License-Identifier: GPL-2.0
/* MN: the node that broadcasts DVM operations and PCIe configuration requests */

#include "hisi.h"

static const struct hisi_naming mn_naming = {
	.die = "scl",
	.unit = "mn",
	.index = "hisilicon,idx-id",
};

static const struct hisi_layout mn_layout = {
	.size = SZ_8K,
	.version = 0x1c04,
	.global_enable = { 0x0408, BIT(6) },
	.flush = { 0x0400, BIT(0) },
	.enables = HISI_BIT_EACH(0x1c00),
	.codes = HISI_BYTE_EACH(0x1d00),
	.int_mask = 0x0800,
	.int_clear = 0x080c,
	.counters = 0x1e00,
};

static const struct hisi_event mn_v2_events[] = {
	{ "cycles", 0x0f },
	/* v1 has the rest. */
	{ "req_eobarrier_num", 0x00 },
	{ "req_ecbarrier_num", 0x01 },
	{ "req_dvmop_num", 0x02 },
	{ "req_dvmsync_num", 0x03 },
	{ "req_retry_num", 0x04 },
	{ "req_writenosnp_num", 0x05 },
	{ "req_readnosnp_num", 0x06 },
	{ "snp_dvm_num", 0x07 },
	{ "snp_dvmsync_num", 0x08 },
	{ "l3t_req_dvm_num", 0x09 },
	{ "l3t_req_dvmsync_num", 0x0a },
	{ "mn_req_dvm_num", 0x0b },
	{ "mn_req_dvmsync_num", 0x0c },
	{ "pa_req_dvm_num", 0x0d },
	{ "pa_req_dvmsync_num", 0x0e },
	{ "snp_dvm_latency", 0x80 },
	{ "snp_dvmsync_latency", 0x81 },
	{ "l3t_req_dvm_latency", 0x82 },
	{ "l3t_req_dvmsync_latency", 0x83 },
	{ "mn_req_dvm_latency", 0x84 },
	{ "mn_req_dvmsync_latency", 0x85 },
	{ "pa_req_dvm_latency", 0x86 },
	{ "pa_req_dvmsync_latency", 0x87 },
	{}
};

const struct hisi_unit hisi_mn_v1 = {
	.naming = &mn_naming,
	.layout = &mn_layout,
	.nr_counters = 4,
	.width = 48,
	.first_latency = 0x80,
	.events = &mn_v2_events[1],
};

const struct hisi_unit hisi_mn_v2 = {
	.naming = &mn_naming,
	.layout = &mn_layout,
	.nr_counters = 4,
	.width = 48,
	.first_latency = 0x80,
	.events = mn_v2_events,
};
