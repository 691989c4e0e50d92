// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "format.h"
#include "rpi.h"

const char *const rpi_suffixes[] = {
	"atwait", "atrans", "amax", "wwait", "wtrans", "wmax", "rwait", "rtrans", "rmax", "rpend",
	"ratrans",
};

static const char *const vpu[] = {
	"vpu_vpu1_d_l2", "vpu_vpu0_d_l2", "vpu_vpu1_i_l2", "vpu_vpu0_i_l2", "vpu_system_l2",
	"vpu_dma_l2", "vpu_vpu1_d_uc", "vpu_vpu0_d_uc", "vpu_vpu1_i_uc", "vpu_vpu0_i_uc",
	"vpu_vpu_uc", "vpu_l2_out", "vpu_dma_uc", "vpu_l2_in", "vpu_sdram",
};

static const char *const bcm283x[] = {
	"dma_l2", "trans", "jpeg", "system_uc", "dma_uc", "system_l2", "ccp2tx", "mphi_rx",
	"mphi_tx", "hvs", "h264", "isp", "v3d", "peripheral", "cpu_uc", "cpu_l2",
};

static const char *const bcm2711[] = {
	"dma_l2", "trans", "jpeg", "vpu_uc", "dma_uc", "system_l2", "hvs", "argon", "h264",
	"peripheral", "arm_uc", "arm_l2",
};

static const char *const c0[] = {
	"vpu_uc", "display", "v3d", "arm", "xpt", "pcie_02", "pcie_01", "argon", "emmc2", "sd_dma",
	"hvdp", "per", "system_l2",
};

static const char *const d0[] = {
	"vpu_uc", "display", "v3d", "arm", "pcie_02", "argon", "emmc2", "sd_dma", "per",
	"system_l2",
};

static const struct rpi_device bcm2835_devices[] = {
	{ "cpu", "cpu_l2", 30 }, { "cpu_io", "peripheral", 30 }, { "display", "hvs", 10 },
	{ "dma0", "dma_l2", 16 }, { "usb", "system_l2", 24 }, { }
};

static const struct rpi_device bcm2837_devices[] = {
	{ "cpu", "cpu_uc", 30 }, { "cpu_io", "peripheral", 30 }, { "display", "hvs", 10 },
	{ "dma0", "dma_uc", 16 }, { "dma1", "dma_uc", 17 }, { "gpu", "system_uc", 25 }, { }
};

static const struct rpi_device bcm2711_devices[] = {
	{ "cpu", "arm_uc", 30 }, { "cpu_io", "peripheral", 30 }, { "display", "hvs", 0 },
	{ "dma0", "dma_uc", 16 }, { "dma1", "dma_uc", 17 }, { "hevc", "argon", 8 },
	{ "isp", "argon", 11 }, { "sdcard", "argon", 31 }, { }
};

static const struct rpi_device c0_devices[] = {
	{ "cpu", "arm", RPI_OWN_IDS }, { "gpu", "v3d", RPI_OWN_IDS }, { "cpu_io", "per", 11 },
	{ "hvs", "display", 32 }, { "rp1", "pcie_02", 20 }, { "hevc", "argon", 42 },
	{ "isp", "argon", 44 }, { "wifi", "emmc2", 39 }, { "sdcard", "sd_dma", 48 },
	{ "dma0", "sd_dma", 12 }, { "dma1", "sd_dma", 13 }, { "nvme", "pcie_01", 19 },
	{ "writeback0", "display", 34 }, { "writeback1", "display", 35 }, { }
};

static const struct rpi_device d0_devices[] = {
	{ "cpu", "arm", RPI_OWN_IDS }, { "gpu", "v3d", RPI_OWN_IDS }, { "cpu_io", "per", 11 },
	{ "hvs", "display", 32 }, { "rp1", "pcie_02", 20 }, { "hevc", "argon", 42 },
	{ "isp", "argon", 44 }, { "wifi", "emmc2", 39 }, { "sdcard", "sd_dma", 48 },
	{ "dma0", "sd_dma", 12 }, { "nvme", "argon", 19 }, { }
};

static const struct {
	const char *board;
	const char *model;
	struct rpi_chip chip;
} boards[] = {
	{ "pi2", "raspberrypi,model-b-plus",
	  { "bcm2835", { bcm283x, vpu }, { 16, 15 }, 10, 32, 310, bcm2835_devices } },
	{ "pi2", "", { "bcm2836", { bcm283x, vpu }, { 16, 15 }, 10, 32, 310, bcm2837_devices } },
	{ "pi3", "", { "bcm2837", { bcm283x, vpu }, { 16, 15 }, 10, 32, 310, bcm2837_devices } },
	{ "pi4", "", { "bcm2711", { bcm2711, vpu }, { 12, 14 }, 10, 32, 260, bcm2711_devices } },
	{ "pi5-c0", "", { "bcm2712c0", { c0, vpu }, { 13, 14 }, 11, 64, 297, c0_devices } },
	{ "pi5-d0", "", { "bcm2712d0", { d0, vpu }, { 10, 14 }, 11, 64, 264, d0_devices } },
};

const struct rpi_chip *rpi_chip(void)
{
	static const struct rpi_chip *chip;
	const char *board = getenv("BOARD") ?: "";

	for (int i = 0; !chip && i < sizeof(boards) / sizeof(*boards); i++)
		if (!strcmp(board, boards[i].board) &&
		    strstr(file_text("/sys/firmware/devicetree/base/compatible"), boards[i].model))
			chip = &boards[i].chip;
	if (!chip)
		errx(1, "BOARD=%s is no Raspberry Pi", board);
	return chip;
}

bool rpi_is(const char *identifier_prefix)
{
	return !strncmp(rpi_chip()->identifier, identifier_prefix, strlen(identifier_prefix));
}

int rpi_bus(const char *name)
{
	for (int bus = 0; bus < rpi_chip()->nr_buses[RPI_SYSTEM]; bus++)
		if (!strcmp(name, rpi_chip()->buses[RPI_SYSTEM][bus]))
			return bus;
	return -1;
}

void rpi_burst(int monitor, int bus, int master, int counter, unsigned int count)
{
	traffic("axi monitor=%d bus=%d master=%d counter=%s count=%u", monitor, bus, master,
		rpi_suffixes[counter], count);
}

int rpi_open(const char *fmt, ...)
{
	char terms[128];

	FORMAT_ARGS(terms);
	return event_open(NO_LEADER, 0, RPI_PMU "/%s/", terms);
}
