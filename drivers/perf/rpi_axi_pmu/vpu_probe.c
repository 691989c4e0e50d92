// SPDX-License-Identifier: GPL-2.0
/* Finding out whether, and how, the firmware can reach the VPU monitor. */

#include <linux/bitfield.h>
#include <linux/cleanup.h>
#include <linux/of.h>
#include <linux/of_address.h>
#include <linux/platform_device.h>
#include <soc/bcm2835/raspberrypi-firmware.h>

#include "vpu.h"

static u32 find_address(struct rpi_axi *axi)
{
	u64 address;

	/* The address is not translated, as it is the VideoCore that uses it. */
	if (of_property_read_reg(axi->pmu.parent->of_node, 1, &address, NULL) ||
	    address == axi->chip->wrong_vpu_address)
		return axi->chip->vpu_address;
	return address;
}

/* Old firmware accepts addresses at which there is nothing, so see that a write stays. */
static bool is_alive(struct rpi_axi_mailbox *mailbox)
{
	const __le32 *gen_ctrl;

	rpi_axi_mailbox_write(mailbox, RPI_AXI_GEN_CTRL, RPI_AXI_GEN_ENABLE);
	gen_ctrl = rpi_axi_mailbox_read(mailbox, RPI_AXI_GEN_CTRL, 1);
	return !rpi_axi_mailbox_send(mailbox) && le32_to_cpu(*gen_ctrl) & RPI_AXI_GEN_ENABLE;
}

/* If the firmware refuses these registers, no other software can have changed them either. */
static bool can_write_debug(struct rpi_axi_mailbox *mailbox)
{
	for (int i = 0; i < RPI_AXI_WATCHERS; i++)
		rpi_axi_mailbox_write(mailbox, RPI_AXI_WATCHER(i) + RPI_AXI_DEBUG, 0);
	return !rpi_axi_mailbox_send(mailbox);
}

/* Make the longest calls that counting will make: start all watchers, restart them, and stop. */
static bool passes_rehearsal(struct rpi_axi_vpu *vpu)
{
	struct uncore_slot slots[RPI_AXI_WATCHERS] = {};
	struct uncore_batch batch = {
		.reset = true,
		.start = RPI_AXI_ALL_WATCHERS,
		.running = RPI_AXI_ALL_WATCHERS,
		.slots = slots,
	};

	for (int i = 0; i < RPI_AXI_WATCHERS; i++)
		slots[i].code = RPI_AXI_CTRL_ENABLE | FIELD_PREP(RPI_AXI_CTRL_BUS, i);
	if (rpi_axi_vpu_call(vpu, &batch))
		return false;

	batch.reset = false;
	batch.was_running = RPI_AXI_ALL_WATCHERS;
	batch.stop = RPI_AXI_ALL_WATCHERS;
	if (rpi_axi_vpu_call(vpu, &batch))
		return false;

	batch.start = 0;
	batch.running = 0;
	return !rpi_axi_vpu_call(vpu, &batch);
}

static bool find_way_to_call(struct rpi_axi_vpu *vpu)
{
	struct rpi_axi_mailbox *mailbox = &vpu->mailbox;

	mailbox->one_tag_per_call = true;
	if (!is_alive(mailbox))
		return false;
	vpu->monitor.has_debug = vpu->axi->chip->has_debug && can_write_debug(mailbox);

	/* A call may have several tags, but nobody has tried that with these tags on a board. */
	mailbox->one_tag_per_call = false;
	if (passes_rehearsal(vpu))
		return true;

	mailbox->one_tag_per_call = true;
	return passes_rehearsal(vpu);
}

/* Returns -EPROBE_DEFER while the firmware driver is not bound. */
static int attach(struct rpi_axi_vpu *vpu)
{
	struct device_node *node __free(device_node) = rpi_firmware_find_node();
	struct rpi_axi *axi = vpu->axi;

	guard(mutex)(&vpu->attach_lock);
	if (vpu->mailbox.firmware)
		return 0;

	vpu->mailbox.firmware = node ? rpi_firmware_get(node) : NULL;
	if (!vpu->mailbox.firmware)
		return node ? -EPROBE_DEFER : -ENODEV;

	vpu->mailbox.base = find_address(axi);
	if (find_way_to_call(vpu))
		return rpi_axi_publish(axi, RPI_AXI_VPU);

	dev_notice(axi->pmu.parent,
		   "no VPU events: the firmware cannot reach %#x; update the firmware\n",
		   vpu->mailbox.base);
	return 0;
}

static int driver_bound(struct notifier_block *notifier, unsigned long action, void *data)
{
	struct rpi_axi_vpu *vpu = container_of(notifier, struct rpi_axi_vpu, notifier);
	struct device *dev = data;

	if (action == BUS_NOTIFY_BOUND_DRIVER &&
	    of_device_is_compatible(dev->of_node, "raspberrypi,bcm2835-firmware"))
		attach(vpu);
	return NOTIFY_DONE;
}

static void stop_watching(void *notifier)
{
	bus_unregister_notifier(&platform_bus_type, notifier);
}

/* Deferring the probe would cost the System monitor if the firmware driver never came. */
int rpi_axi_vpu_find_firmware(struct rpi_axi *axi)
{
	struct rpi_axi_vpu *vpu = to_rpi_axi_vpu(axi->monitors[RPI_AXI_VPU]);
	struct device *dev = axi->pmu.parent;
	int err;

	vpu->notifier.notifier_call = driver_bound;
	err = bus_register_notifier(&platform_bus_type, &vpu->notifier) ?:
	      devm_add_action_or_reset(dev, stop_watching, &vpu->notifier) ?:
	      attach(vpu);

	if (err == -EPROBE_DEFER)
		dev_notice(dev, "no VPU events until the raspberrypi-firmware driver binds\n");
	else if (err == -ENODEV)
		dev_notice(dev, "no VPU events: they need a firmware node in the device tree, and CONFIG_RASPBERRYPI_FIRMWARE\n");
	else
		return err;
	return 0;
}

static void put_firmware(void *data)
{
	struct rpi_axi_vpu *vpu = data;

	if (vpu->mailbox.firmware)
		rpi_firmware_put(vpu->mailbox.firmware);
}

int rpi_axi_vpu_init(struct rpi_axi *axi)
{
	struct device *dev = axi->pmu.parent;
	struct rpi_axi_vpu *vpu;

	vpu = devm_kzalloc(dev, sizeof(*vpu), GFP_KERNEL);
	if (!vpu)
		return -ENOMEM;

	vpu->axi = axi;
	vpu->monitor.access = rpi_axi_vpu_access;
	vpu->monitor.write = rpi_axi_vpu_write;
	vpu->monitor.bank.can_sleep = true;
	mutex_init(&vpu->attach_lock);

	/* devm_rpi_firmware_get() would let go of a late firmware before the PMU is stopped. */
	return rpi_axi_add_monitor(axi, RPI_AXI_VPU, &vpu->monitor) ?:
	       devm_add_action(dev, put_firmware, vpu);
}
