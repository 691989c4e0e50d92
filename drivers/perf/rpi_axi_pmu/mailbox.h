/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RPI_AXI_MAILBOX_H
#define RPI_AXI_MAILBOX_H

#include <linux/types.h>

/* In registers. This covers all three watchers, and is known to work on every chip. */
#define RPI_AXI_LONGEST_READ	44

/* The words that come before the values in a tag, which is one access */
#define RPI_AXI_TAG_HEADER	5

/**
 * struct rpi_axi_mailbox - Register accesses that wait to go to the firmware
 * @firmware: the firmware driver's handle
 * @base: the VideoCore's address of the registers
 * @one_tag_per_call: send each access in a call of its own
 * @used: how many of @words the waiting accesses fill
 * @words: room for two of the longest reads, and twelve accesses to one register
 */
struct rpi_axi_mailbox {
	struct rpi_firmware *firmware;
	u32 base;
	bool one_tag_per_call;
	unsigned int used;
	__le32 words[2 * (RPI_AXI_TAG_HEADER + RPI_AXI_LONGEST_READ) +
		     12 * (RPI_AXI_TAG_HEADER + 1)];
};

void rpi_axi_mailbox_write(struct rpi_axi_mailbox *mailbox, unsigned int offset, u32 value);
const __le32 *rpi_axi_mailbox_read(struct rpi_axi_mailbox *mailbox, unsigned int offset,
				   unsigned int count);
int rpi_axi_mailbox_send(struct rpi_axi_mailbox *mailbox);

#endif
