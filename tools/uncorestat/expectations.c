// SPDX-License-Identifier: GPL-2.0
#include "expectations.h"

#define PI(chips)	.pmus = "rpi_axi_pmu", "bcm" chips
#define CM3		.pmus = "mips_cm3_pmu_*", "*"
#define HISI(unit, v)	.pmus = "hisi_sccl*_" unit "*", "0x000000" v "0"

const struct expectation expectations[] = {
	{ PI("*"), "cpu_rtrans", MOVES },
	{ PI("*"), "cpu_wtrans", MOVES },
	/* A burst has a beat or more. */
	{ PI("*"), "cpu_atrans", AT_MOST, "cpu_rtrans+cpu_wtrans" },
	{ PI("2712*"), "arm_ratrans", AT_MOST, "arm_atrans" },
	{ PI("2712*"), "arm_ratrans", AT_MOST, "arm_rtrans" },
	/* The Arm is the only master on its bus. */
	{ PI("2835"), "cpu_l2_rtrans,filter=30", EQUALS, "cpu_l2_rtrans" },
	{ PI("283[67]"), "cpu_uc_rtrans,filter=30", EQUALS, "cpu_uc_rtrans" },
	{ PI("2711"), "arm_uc_rtrans,filter=30", EQUALS, "arm_uc_rtrans" },
	/* Masters that are not there */
	{ PI("2835"), "cpu_l2_rtrans,filter=31", AT_MOST },
	{ PI("283[67]"), "cpu_uc_rtrans,filter=31", AT_MOST },
	{ PI("2711"), "arm_uc_rtrans,filter=31", AT_MOST },
	{ PI("2712*"), "per_atrans,filter=7", AT_MOST },
	/* The VPU's and the Arm's peripheral accesses, and the VPU's instruction fetches */
	{ PI("@(283?|2711)"), "peripheral_atrans,filter=1+peripheral_atrans,filter=30", AT_MOST,
	  "peripheral_atrans" },
	{ PI("2712*"), "per_atrans,filter=1+per_atrans,filter=11", AT_MOST, "per_atrans" },
	{ PI("*"), "vpu_vpu0_i_l2_atrans,filter=2", AT_MOST, "vpu_vpu0_i_l2_atrans" },

	{ CM3, "mem_reads", MOVES },
	{ CM3, "mem_writes", MOVES },
	{ CM3, "cm_requests_l2_miss", MOVES },
	{ CM3, "mem_axi_r", MOVES },
	{ CM3, "mem_axi_w", MOVES },
	{ CM3, "mem_reads", AT_MOST, "mem_requests" },
	{ CM3, "cm_requests_l2_miss", AT_MOST, "cm_requests_mem" },
	{ CM3, "mem_axi_ar", AT_MOST, "mem_axi_r" },
	{ CM3, "mem_axi_b", EQUALS, "mem_axi_aw" },
	/* There are only two counters. */
	{ CM3, "mem_reads+mem_writes", EQUALS, "mem_requests", .apart = true },
	{ CM3, "cm_requests_l2_hit+cm_requests_l2_miss", EQUALS, "cm_requests_mem", .apart = true },
	{ CM3, "cm_requests_mem+cm_requests_regbus", EQUALS, "cm_requests", .apart = true },

	{ HISI("ddrc", "?"), "flux_rd", MOVES },
	{ HISI("ddrc", "?"), "flux_wr", MOVES },
	{ HISI("hha", "?"), "rx_ops_num", MOVES },
	{ HISI("l3c", "0"), "rd_cpipe+rd_spipe", MOVES, .local = true },
	{ HISI("l3c", "[34]"), "l3c_ref", MOVES, .local = true },
	{ HISI("hha", "?"), "rx_sccl+rx_outer", AT_MOST, "rx_ops_num" },
	{ HISI("l3c", "0"), "rd_hit_cpipe+wr_hit_cpipe", AT_MOST, "rd_cpipe+wr_cpipe" },
	{ HISI("l3c", "3"), "l3c_hit", AT_MOST, "l3c_ref" },
	{ HISI("l3c", "4"), "rd_hit_spipe+wr_hit_spipe", AT_MOST, "rd_spipe+wr_spipe" },
	{ HISI("l3c", "3"), "dat_access,datasrc_cfg=0xe", AT_MOST, "dat_access" },
	/* These filters narrow every counter of their PMU. */
	{ HISI("l3c", "[34]"), "l3c_ref,tt_req=4", AT_MOST, "l3c_ref", .apart = true },
	{ HISI("hha", "[34]"), "rx_ops_num,srcid_cmd=0x20,srcid_msk=0x1f", AT_MOST, "rx_ops_num",
	  .apart = true },

	/* The counters that wrap soonest. The later DDRCs' would take days. */
	{ PI("2835"), "cpu_l2_wwait", WRAPS, .width = 28 },
	{ PI("283[67]"), "cpu_uc_wwait", WRAPS, .width = 28 },
	{ PI("2711"), "arm_uc_wwait", WRAPS, .width = 28 },
	{ PI("2712*"), "arm_wwait", WRAPS, .width = 28 },
	{ CM3, "cycles", WRAPS, .width = 32 },
	{ HISI("ddrc", "0"), "flux_rd", WRAPS, .width = 32 },
	{ }
};
