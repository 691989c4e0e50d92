/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RPI_AXI_MAILBOX_H
#define RPI_AXI_MAILBOX_H

#include <linux/types.h>

/**
 * struct rpi_axi_mailbox - Register accesses that wait to go to the firmware
 * @firmware: its handle
 * @base: the VideoCore's address of the registers
 * @one_tag: this firmware takes only one access a call
 * @used: how much of @words they fill
 * @words: room for the longest list: two reads of all watchers, and twenty short tags
 */
struct rpi_axi_mailbox {
	struct rpi_firmware *firmware;
	u32 base;
	bool one_tag;
	unsigned int used;
	__le32 words[2 * (5 + 44) + 20 * (5 + 1)];
};

void rpi_axi_mailbox_write(struct rpi_axi_mailbox *mailbox, unsigned int offset, u32 value);
/* Returns where the values will be, from the next send until the next access. */
const __le32 *rpi_axi_mailbox_read(struct rpi_axi_mailbox *mailbox, unsigned int offset,
				   unsigned int count);
int rpi_axi_mailbox_send(struct rpi_axi_mailbox *mailbox);

#endif
