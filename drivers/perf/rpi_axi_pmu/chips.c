// SPDX-License-Identifier: GPL-2.0
/* What differs between the chips. Bus and master numbers are Raspberry Pi's. */

#include <linux/array_size.h>

#include "rpi_axi.h"

/*
 * Sources disagree on whether these chips have 28 or 32 bits in a wait counter,
 * and 24 or 28 in a peak. Using only the lower bits is safe either way.
 */
static const struct uncore_counter_type bcm283x_types[] = {
	[RPI_AXI_ATRANS] = { 32 }, [RPI_AXI_ATWAIT] = { 28 }, [RPI_AXI_AMAX] = { 24, UNCORE_PEAK },
	[RPI_AXI_WTRANS] = { 32 }, [RPI_AXI_WWAIT] = { 28 }, [RPI_AXI_WMAX] = { 24, UNCORE_PEAK },
	[RPI_AXI_RTRANS] = { 32 }, [RPI_AXI_RWAIT] = { 28 }, [RPI_AXI_RMAX] = { 24, UNCORE_PEAK },
	[RPI_AXI_RPEND] = { 8, UNCORE_LEVEL },
};

static const struct uncore_counter_type bcm271x_types[] = {
	[RPI_AXI_ATRANS] = { 32 }, [RPI_AXI_ATWAIT] = { 28 }, [RPI_AXI_AMAX] = { 28, UNCORE_PEAK },
	[RPI_AXI_WTRANS] = { 32 }, [RPI_AXI_WWAIT] = { 28 }, [RPI_AXI_WMAX] = { 28, UNCORE_PEAK },
	[RPI_AXI_RTRANS] = { 32 }, [RPI_AXI_RWAIT] = { 28 }, [RPI_AXI_RMAX] = { 28, UNCORE_PEAK },
	[RPI_AXI_RPEND] = { 8, UNCORE_LEVEL },
	[RPI_AXI_RATRANS] = { 32 },
};

static const struct rpi_axi_bus vpu_buses[] = {
	[0]  = { "vpu_vpu1_d_l2" },
	[1]  = { "vpu_vpu0_d_l2" },
	[2]  = { "vpu_vpu1_i_l2" },
	[3]  = { "vpu_vpu0_i_l2" },
	[4]  = { "vpu_system_l2" },
	[5]  = { "vpu_dma_l2" },
	[6]  = { "vpu_vpu1_d_uc" },
	[7]  = { "vpu_vpu0_d_uc" },
	[8]  = { "vpu_vpu1_i_uc" },
	[9]  = { "vpu_vpu0_i_uc" },
	[10] = { "vpu_vpu_uc" },
	[11] = { "vpu_l2_out" },
	[12] = { "vpu_dma_uc" },
	[13] = { "vpu_l2_in" },
	[14] = { "vpu_sdram" },
};

/* BCM2711 and BCM2712 lack the last of these. */
#define NR_BCM271X_VPU_BUSES	(ARRAY_SIZE(vpu_buses) - 1)

static const struct rpi_axi_bus bcm283x_buses[] = {
	[0]  = { "dma_l2" },
	[1]  = { "trans" },
	[2]  = { "jpeg" },
	[3]  = { "system_uc" },
	[4]  = { "dma_uc" },
	[5]  = { "system_l2" },
	[6]  = { "ccp2tx" },
	[7]  = { "mphi_rx" },
	[8]  = { "mphi_tx" },
	[9]  = { "hvs" },
	[10] = { "h264" },
	[11] = { "isp" },
	[12] = { "v3d" },
	[13] = { "peripheral" },
	[14] = { "cpu_uc" },
	[15] = { "cpu_l2" },
};

/* BCM2835 routes traffic through the L2 cache, and its successors around it. */
static const struct rpi_axi_device bcm2835_devices[] = {
	{ "cpu",	15, 30 },
	{ "cpu_io",	13, 30 },
	{ "display",	9,  10 },
	{ "dma0",	0,  16 },
	{ "usb",	5,  24 },
	{ }
};

static const struct rpi_axi_device bcm2837_devices[] = {
	{ "cpu",	14, 30 },
	{ "cpu_io",	13, 30 },
	{ "display",	9,  10 },
	{ "dma0",	4,  16 },
	{ "dma1",	4,  17 },
	{ "gpu",	3,  25 },
	{ }
};

#define BCM283X(chip_name, chip_devices) {					\
	.name = chip_name,							\
	.layouts = {								\
		{ bcm283x_buses, ARRAY_SIZE(bcm283x_buses), GENMASK(12, 8) },	\
		{ vpu_buses, ARRAY_SIZE(vpu_buses), GENMASK(12, 8) },		\
	},									\
	.devices = chip_devices,						\
	.types = bcm283x_types,							\
	.nr_types = RPI_AXI_RATRANS,						\
	.vpu_address = 0x7ee08000,						\
}

const struct rpi_axi_chip rpi_axi_bcm2835 = BCM283X("bcm2835", bcm2835_devices);
const struct rpi_axi_chip rpi_axi_bcm2836 = BCM283X("bcm2836", bcm2837_devices);
const struct rpi_axi_chip rpi_axi_bcm2837 = BCM283X("bcm2837", bcm2837_devices);

static const struct rpi_axi_bus bcm2711_buses[] = {
	[0]  = { "dma_l2" },
	[1]  = { "trans" },
	[2]  = { "jpeg" },
	[3]  = { "vpu_uc" },
	[4]  = { "dma_uc" },
	[5]  = { "system_l2" },
	[6]  = { "hvs" },
	[7]  = { "argon" },
	[8]  = { "h264" },
	[9]  = { "peripheral" },
	[10] = { "arm_uc", .beat_bytes = 16 },
	[11] = { "arm_l2" },
};

static const struct rpi_axi_device bcm2711_devices[] = {
	{ "cpu",	10, 30 },
	{ "cpu_io",	9,  30 },
	{ "display",	6,  0 },
	{ "dma0",	4,  16 },
	{ "dma1",	4,  17 },
	{ "hevc",	7,  8 },
	{ "isp",	7,  11 },
	{ "sdcard",	7,  31 },
	{ }
};

const struct rpi_axi_chip rpi_axi_bcm2711 = {
	.name = "bcm2711",
	.layouts = {
		{ bcm2711_buses, ARRAY_SIZE(bcm2711_buses), GENMASK(12, 8) },
		{ vpu_buses, NR_BCM271X_VPU_BUSES, GENMASK(12, 8) },
	},
	.devices = bcm2711_devices,
	.types = bcm271x_types,
	.nr_types = RPI_AXI_RATRANS,
	.vpu_address = 0x7ee00000,
	.wrong_vpu_address = 0x7ee08000,
};

static const struct rpi_axi_bus bcm2712_c0_buses[] = {
	[0]  = { "vpu_uc" },
	[1]  = { "display" },
	[2]  = { "v3d", .has_own_ids = true },
	[3]  = { "arm", .has_own_ids = true },
	[4]  = { "xpt" },
	[5]  = { "pcie_02" },
	[6]  = { "pcie_01" },
	[7]  = { "argon" },
	[8]  = { "emmc2" },
	[9]  = { "sd_dma", .beat_bytes = 16 },
	[10] = { "hvdp" },
	[11] = { "per" },
	[12] = { "system_l2" },
};

static const struct rpi_axi_device bcm2712_c0_devices[] = {
	{ "cpu",	3,  RPI_AXI_ANY_MASTER },
	{ "cpu_io",	11, 11 },
	{ "dma0",	9,  12 },
	{ "dma1",	9,  13 },
	{ "gpu",	2,  RPI_AXI_ANY_MASTER },
	{ "hevc",	7,  42 },
	{ "hvs",	1,  32 },
	{ "isp",	7,  44 },
	{ "nvme",	6,  19 },
	{ "rp1",	5,  20 },
	{ "sdcard",	9,  48 },
	{ "wifi",	8,  39 },
	{ "writeback0",	1,  34 },
	{ "writeback1",	1,  35 },
	{ }
};

static const struct rpi_axi_bus bcm2712_d0_buses[] = {
	[0] = { "vpu_uc" },
	[1] = { "display" },
	[2] = { "v3d", .has_own_ids = true },
	[3] = { "arm", .has_own_ids = true },
	[4] = { "pcie_02" },
	[5] = { "argon" },
	[6] = { "emmc2" },
	[7] = { "sd_dma", .beat_bytes = 16 },
	[8] = { "per" },
	[9] = { "system_l2" },
};

static const struct rpi_axi_device bcm2712_d0_devices[] = {
	{ "cpu",	3, RPI_AXI_ANY_MASTER },
	{ "cpu_io",	8, 11 },
	{ "dma0",	7, 12 },
	{ "gpu",	2, RPI_AXI_ANY_MASTER },
	{ "hevc",	5, 42 },
	{ "hvs",	1, 32 },
	{ "isp",	5, 44 },
	{ "nvme",	5, 19 },
	{ "rp1",	4, 20 },
	{ "sdcard",	7, 48 },
	{ "wifi",	6, 39 },
	{ }
};

/*
 * D0 compares IDs under a mask, which a filter must set. Its System monitor sees
 * whole AXI IDs, which have the master's number in bits 8:3.
 */
static const struct rpi_axi_chip rpi_axi_bcm2712_d0 = {
	.name = "bcm2712d0",
	.layouts = {
		{ bcm2712_d0_buses, ARRAY_SIZE(bcm2712_d0_buses), GENMASK(16, 11),
		  GENMASK(26, 21) },
		{ vpu_buses, NR_BCM271X_VPU_BUSES, GENMASK(13, 8), GENMASK(23, 18) },
	},
	.devices = bcm2712_d0_devices,
	.types = bcm271x_types,
	.nr_types = RPI_AXI_COUNTERS,
	.has_debug = true,
	.vpu_address = 0x7ee00000,
	.wrong_vpu_address = 0x7e000000,
};

const struct rpi_axi_chip rpi_axi_bcm2712_c0 = {
	.name = "bcm2712c0",
	.layouts = {
		{ bcm2712_c0_buses, ARRAY_SIZE(bcm2712_c0_buses), GENMASK(13, 8) },
		{ vpu_buses, NR_BCM271X_VPU_BUSES, GENMASK(13, 8) },
	},
	.devices = bcm2712_c0_devices,
	.types = bcm271x_types,
	.nr_types = RPI_AXI_COUNTERS,
	.vpu_address = 0x7ee00000,
	.wrong_vpu_address = 0x7e000000,
	.with_id_mask = &rpi_axi_bcm2712_d0,
};
