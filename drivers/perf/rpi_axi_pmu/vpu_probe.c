// SPDX-License-Identifier: GPL-2.0
/* Finding out whether, and how, the firmware can reach the VPU monitor. */

#include <linux/cleanup.h>
#include <linux/of.h>
#include <linux/of_address.h>
#include <linux/platform_device.h>
#include <soc/bcm2835/raspberrypi-firmware.h>

#include "vpu.h"

static u32 find_address(struct rpi_axi *axi)
{
	u64 address;

	/* Untranslated: it is the VideoCore that uses it. */
	if (of_property_read_reg(axi->pmu.parent->of_node, 1, &address, NULL) ||
	    address == axi->chip->wrong_vpu_address)
		return axi->chip->vpu_address;
	return address;
}

/* Send what is queued, and then see that the monitor's enable bit has the value @enable. */
static bool reads_back(struct rpi_axi_mailbox *mailbox, u32 enable)
{
	const __le32 *value = rpi_axi_mailbox_read(mailbox, RPI_AXI_GEN_CTRL, 1);

	return !rpi_axi_mailbox_send(mailbox) &&
	       (le32_to_cpu(*value) & RPI_AXI_GEN_ENABLE) == enable;
}

static bool test_and_reset(struct rpi_axi_vpu *vpu)
{
	struct rpi_axi_mailbox *mailbox = &vpu->mailbox;

	/* Old firmware accepts addresses at which there is nothing. */
	mailbox->one_tag = true;
	rpi_axi_mailbox_write(mailbox, RPI_AXI_GEN_CTRL, RPI_AXI_GEN_ENABLE);
	if (!reads_back(mailbox, RPI_AXI_GEN_ENABLE))
		return false;

	/* Several tags in one message are documented, but nobody has tried these. */
	mailbox->one_tag = false;
	rpi_axi_reset(&vpu->monitor);
	if (reads_back(mailbox, 0))
		return true;

	mailbox->one_tag = true;
	rpi_axi_reset(&vpu->monitor);
	return reads_back(mailbox, 0);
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
	if (test_and_reset(vpu))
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
	vpu->monitor.write = rpi_axi_vpu_write;
	vpu->monitor.bank.can_sleep = true;
	mutex_init(&vpu->attach_lock);

	/* devm_rpi_firmware_get() would let go of a late firmware before the PMU is stopped. */
	return rpi_axi_add_monitor(axi, RPI_AXI_VPU, &vpu->monitor) ?:
	       devm_add_action(dev, put_firmware, vpu);
}
