// SPDX-License-Identifier: GPL-2.0
/* Register accesses, queued as the tags of a message to the firmware's property interface. */

#include <linux/bits.h>
#include <linux/errno.h>
#include <linux/overflow.h>
#include <linux/string.h>
#include <soc/bcm2835/raspberrypi-firmware.h>

#include "mailbox.h"

#define TAG_ANSWERED	BIT(31)

struct tag {
	__le32 id;
	__le32 size;		/* in bytes, from address on */
	__le32 status;
	__le32 address;
	__le32 count;
	__le32 values[];
};

static_assert(sizeof(struct tag) == RPI_AXI_TAG_HEADER * sizeof(u32));

static struct tag *add_tag(struct rpi_axi_mailbox *mailbox, u32 id, unsigned int offset,
			   unsigned int count)
{
	struct tag *tag = (struct tag *)&mailbox->words[mailbox->used];
	size_t size = struct_size(tag, values, count);

	memset(&mailbox->words[mailbox->used], 0, size);
	mailbox->used += size / sizeof(u32);
	tag->id = cpu_to_le32(id);
	tag->size = cpu_to_le32(size - offsetof(struct tag, address));
	tag->address = cpu_to_le32(mailbox->base + offset);
	tag->count = cpu_to_le32(count);
	return tag;
}

void rpi_axi_mailbox_write(struct rpi_axi_mailbox *mailbox, unsigned int offset, u32 value)
{
	add_tag(mailbox, RPI_FIRMWARE_SET_PERIPH_REG, offset, 1)->values[0] = cpu_to_le32(value);
}

/* Returns where the values will be once it is sent. They last until the next access is queued. */
const __le32 *rpi_axi_mailbox_read(struct rpi_axi_mailbox *mailbox, unsigned int offset,
				   unsigned int count)
{
	return add_tag(mailbox, RPI_FIRMWARE_GET_PERIPH_REG, offset, count)->values;
}

static bool was_carried_out(const struct tag *tag, size_t size)
{
	/* The firmware refuses an address by changing the count. */
	if (struct_size(tag, values, le32_to_cpu(tag->count)) != size)
		return false;

	/* It skips a tag that it does not know. Only a read is known to be marked as answered. */
	return le32_to_cpu(tag->id) != RPI_FIRMWARE_GET_PERIPH_REG ||
	       le32_to_cpu(tag->status) & TAG_ANSWERED;
}

/*
 * Send the queued accesses, and wait for the answer. Success does not show that
 * there are registers at the address: a dead one reads as 0, and loses writes.
 */
int rpi_axi_mailbox_send(struct rpi_axi_mailbox *mailbox)
{
	size_t left = mailbox->used * sizeof(u32);
	struct tag *tag = (struct tag *)mailbox->words;
	int err = 0;

	mailbox->used = 0;
	if (!mailbox->one_tag_per_call)
		err = rpi_firmware_property_list(mailbox->firmware, tag, left);

	while (!err && left) {
		size_t size = offsetof(struct tag, address) + le32_to_cpu(tag->size);

		if (size > left)
			return -EIO;
		if (mailbox->one_tag_per_call)
			err = rpi_firmware_property_list(mailbox->firmware, tag, size);
		if (!err && !was_carried_out(tag, size))
			err = -EIO;
		tag = (void *)tag + size;
		left -= size;
	}
	return err;
}
