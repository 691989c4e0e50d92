// SPDX-License-Identifier: GPL-2.0
/*
 * Connects our firmware to the property channel of QEMU's BCM2835 mailbox.
 * QEMU's own property device answers at once, and can neither fail nor stay silent.
 */
#include "qemu/osdep.h"
#include "hw/core/irq.h"
#include "hw/intc/arm_gic_common.h"
#include "hw/misc/bcm2835_mbox.h"
#include "qapi/error.h"
#include "rpi.h"

#define CHANNEL_SIZE	BIT(MBOX_AS_CHAN_SHIFT)

/* The device's registers start this far before the address in the device tree. */
#define MAIL0_OFFSET	0x80

/* As in boards/rpi/virt.dtsi */
#define VIRT_RAM	0x40000000
#define VIRT_SPI	33

/* A buffer's bus address, less the cache alias and the channel number */
#define MESSAGE_OFFSET	0x3ffffff0

static uint64_t property_read(void *opaque, hwaddr offset, unsigned int size)
{
	struct mailbox *mailbox = opaque;

	/* Never report "pending": the mailbox would then hold the next message for ever. */
	if (offset != MBOX_AS_DATA)
		return 0;
	qemu_irq_lower(mailbox->answered);
	return mailbox->message;
}

static void property_write(void *opaque, hwaddr offset, uint64_t value, unsigned int size)
{
	struct mailbox *mailbox = opaque;

	mailbox->message = value;
	mailbox->called(mailbox, mailbox->ram + (value & MESSAGE_OFFSET));
}

static const MemoryRegionOps property_ops = {
	.read = property_read,
	.write = property_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
};

void rpi_mailbox_answer(struct mailbox *mailbox)
{
	qemu_irq_raise(mailbox->answered);
}

static Object *add_to_virt(struct mailbox *mailbox, Object *owner, hwaddr address)
{
	Object *gic = object_resolve_type_unambiguous(TYPE_ARM_GIC_COMMON, &error_fatal);
	SysBusDevice *device = SYS_BUS_DEVICE(qdev_new(TYPE_BCM2835_MBOX));

	mailbox->ram = VIRT_RAM;
	memory_region_init(&mailbox->channels, owner, "channels", MBOX_CHAN_COUNT * CHANNEL_SIZE);
	object_property_add_const_link(OBJECT(device), "mbox-mr", OBJECT(&mailbox->channels));
	sysbus_realize_and_unref(device, &error_fatal);
	sysbus_mmio_map_overlap(device, 0, address - MAIL0_OFFSET, 1);
	sysbus_connect_irq(device, 0, qdev_get_gpio_in(DEVICE(gic), VIRT_SPI));
	return OBJECT(device);
}

void rpi_mailbox_attach(struct mailbox *mailbox, Object *owner, hwaddr address)
{
	Object *device = object_resolve_path_type("", TYPE_BCM2835_MBOX, NULL) ?:
			 add_to_virt(mailbox, owner, address);

	memory_region_init_io(&mailbox->property, owner, &property_ops, mailbox, "property",
			      CHANNEL_SIZE);
	memory_region_add_subregion_overlap(BCM2835_MBOX(device)->mbox_mr,
					    MBOX_CHAN_PROPERTY * CHANNEL_SIZE,
					    &mailbox->property, 1);
	mailbox->answered = qdev_get_gpio_in(DEVICE(device), MBOX_CHAN_PROPERTY);
}
