// SPDX-License-Identifier: GPL-2.0
/* What differs between the chips. Addresses are the VideoCore's. */
#include "qemu/osdep.h"
#include "rpi.h"

const char *const rpi_chip_names[] = {
	[BCM2835] = "bcm2835",
	[BCM2711] = "bcm2711",
	[BCM2712_C0] = "bcm2712-c0",
	[BCM2712_D0] = "bcm2712-d0",
	NULL
};

#define BCM2712_COMMON								\
	.masters = 64,								\
	.system_address = 0x7c012800,						\
	.mailbox_address = 0x7c013880,						\
	.vpu_address = 0x7ee00000,						\
	.shipped_vpu_address = 0x7e000000,					\
	.firmware = {								\
		[GENERATION_OLD] = { FAULT_STATUS, FAULT_STATUS, FAULT_STATUS },\
		[GENERATION_FIXED] = { FAULT_NONE, FAULT_DEAD, FAULT_DEAD },	\
	}

const struct chip rpi_chips[] = {
	[BCM2835] = {
		.family = BCM2835,
		.masters = 32,
		.system_address = 0x7e009800,
		.mailbox_address = 0x7e00b880,
		.vpu_address = 0x7ee08000,
		.shipped_vpu_address = 0x7ee08000,
		.monitors = {
			{ .buses = 16, .ctrl_stores = 0xf0001f1f, .id_field = 0x1f00 },
			{ .buses = 15, .ctrl_stores = 0xf0001f1f, .id_field = 0x1f00 },
		},
		.firmware = {
			[GENERATION_OLD] = { .other = FAULT_REFUSED },
			[GENERATION_FIXED] = { .other = FAULT_REFUSED },
		},
	},
	[BCM2711] = {
		.family = BCM2711,
		.masters = 32,
		.system_address = 0x7e009800,
		.mailbox_address = 0x7e00b880,
		.vpu_address = 0x7ee00000,
		.shipped_vpu_address = 0x7ee08000,
		.monitors = {
			{ .buses = 12, .ctrl_stores = 0xf0001fff, .id_field = 0x1f00 },
			{ .buses = 14, .ctrl_stores = 0xf0001fff, .id_field = 0x1f00 },
		},
		/* Where boards were not tried, an address is dead: that is hardest to notice. */
		.firmware = {
			[GENERATION_OLD] = { FAULT_REFUSED, FAULT_DEAD, FAULT_DEAD },
			[GENERATION_FIXED] = { FAULT_NONE, FAULT_DEAD, FAULT_DEAD },
		},
	},
	[BCM2712_C0] = {
		.family = BCM2712_C0,
		BCM2712_COMMON,
		.monitors = {
			{ .buses = 13, .ctrl_stores = 0xf0003fff, .id_field = 0x3f00 },
			{ .buses = 14, .ctrl_stores = 0xf0003fff, .id_field = 0x3f00 },
		},
	},
	[BCM2712_D0] = {
		.family = BCM2712_D0,
		BCM2712_COMMON,
		.monitors = {
			{
				.buses = 10,
				.ctrl_stores = 0xf7fdffff,
				.ctrl_reset = 0x07e00000,
				.id_field = 0x0001ff00,
				.mask_field = 0x07fc0000,
				.subid_bits = 3,
			}, {
				.buses = 14,
				.ctrl_stores = 0xf0fc3fff,
				.ctrl_reset = 0x00fc0000,
				.id_field = 0x00003f00,
				.mask_field = 0x00fc0000,
			},
		},
	},
};
