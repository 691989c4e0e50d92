// SPDX-License-Identifier: GPL-2.0
/*
 * Carrying out a batch on the VPU monitor, with one call to the firmware.
 *
 * The call reads the watchers, changes them, and reads them again. Firmware can
 * report success and yet make up the data. The watchers' control words expose
 * that, as they expose lost registers, and they come with the counters for free.
 */

#include "vpu.h"

static const __le32 *read_watchers(struct rpi_axi_vpu *vpu)
{
	return rpi_axi_mailbox_read(&vpu->mailbox, RPI_AXI_WATCHER(0), RPI_AXI_LONGEST_READ);
}

/* Pick one register from the result of read_watchers(). */
static u32 register_at(const __le32 *watchers, unsigned int offset)
{
	return le32_to_cpu(watchers[(offset - RPI_AXI_WATCHER(0)) / sizeof(u32)]);
}

/* Only the fields that we set are compared, as the other bits are unknown on the oldest chips. */
static bool has_setting(const struct rpi_axi_vpu *vpu, const __le32 *watchers,
			unsigned int watcher, u32 control)
{
	const struct rpi_axi_layout *layout = &vpu->axi->chip->layouts[RPI_AXI_VPU];
	u32 fields = RPI_AXI_CTRL_RESET | RPI_AXI_CTRL_ENABLE | RPI_AXI_CTRL_FILTER |
		     RPI_AXI_CTRL_BUS | layout->master_field | layout->match_bits;

	return (register_at(watchers, RPI_AXI_WATCHER(watcher)) & fields) == control;
}

static bool kept_programming(const struct rpi_axi_vpu *vpu, const struct uncore_batch *batch,
			     const __le32 *watchers)
{
	unsigned int i;

	for_each_set_bit(i, &batch->was_running, RPI_AXI_WATCHERS)
		if (!has_setting(vpu, watchers, i, vpu->control[i]))
			return false;
	return true;
}

static bool took_programming(const struct rpi_axi_vpu *vpu, const struct uncore_batch *batch,
			     const __le32 *watchers, u32 gen_ctrl)
{
	unsigned int i;

	/* If no watcher runs, only this bit tells the answer from the zeroes of a dead address. */
	if (!batch->running)
		return register_at(watchers, RPI_AXI_WATCHER(0)) & RPI_AXI_CTRL_RESET;

	for_each_set_bit(i, &batch->running, RPI_AXI_WATCHERS)
		if (!has_setting(vpu, watchers, i, batch->slots[i].code))
			return false;
	return gen_ctrl & RPI_AXI_GEN_ENABLE;
}

/* Make one attempt at @batch. Returns -ESTALE if the watchers were not as we had left them. */
int rpi_axi_vpu_call(struct rpi_axi_vpu *vpu, struct uncore_batch *batch)
{
	const __le32 *before = NULL, *after = NULL, *gen_ctrl = NULL;
	struct rpi_axi_monitor *monitor = &vpu->monitor;
	unsigned int i;
	int err;

	if (batch->was_running)
		before = read_watchers(vpu);
	rpi_axi_program(monitor, batch);
	if (batch->start || batch->reset) {
		after = read_watchers(vpu);
		gen_ctrl = rpi_axi_mailbox_read(&vpu->mailbox, RPI_AXI_GEN_CTRL, 1);
	}

	err = rpi_axi_mailbox_send(&vpu->mailbox);
	if (err)
		return err;
	if (!kept_programming(vpu, batch, before))
		return -ESTALE;
	if (after && !took_programming(vpu, batch, after, le32_to_cpu(*gen_ctrl)))
		return -EIO;

	for_each_set_bit(i, batch->read, UNCORE_MAX_COUNTERS)
		batch->readings[i] = register_at(before, rpi_axi_counter_offset(monitor, i));

	/* The second read is a baseline, so the counts do not depend on the reset. */
	for_each_set_bit(i, batch->restarted, UNCORE_MAX_COUNTERS)
		batch->initial[i] = register_at(after, rpi_axi_counter_offset(monitor, i));
	for_each_set_bit(i, &batch->start, RPI_AXI_WATCHERS)
		vpu->control[i] = batch->slots[i].code;
	return 0;
}

/*
 * A failed call may have made its change all the same. A second call sees that
 * in the control words, unless a watcher restarts with the setting that it had.
 */
static bool can_repeat(const struct rpi_axi_vpu *vpu, const struct uncore_batch *batch)
{
	unsigned long restarting = batch->start & batch->was_running;
	unsigned int i;

	for_each_set_bit(i, &restarting, RPI_AXI_WATCHERS)
		if (batch->slots[i].code == vpu->control[i])
			return false;
	return true;
}

int rpi_axi_vpu_access(struct rpi_axi_monitor *monitor, struct uncore_batch *batch)
{
	struct rpi_axi_vpu *vpu = to_rpi_axi_vpu(monitor);
	int err = rpi_axi_vpu_call(vpu, batch);

	/* The core would try again only later, which is too late for an event's last reading. */
	if (err && err != -ETIMEDOUT && !vpu->is_failing && can_repeat(vpu, batch))
		err = rpi_axi_vpu_call(vpu, batch);
	vpu->is_failing = err;

	/* To the core, the firmware driver's -ENODEV would mean that there is no traffic. */
	return !err || err == -ESTALE ? err : -EIO;
}

void rpi_axi_vpu_write(struct rpi_axi_monitor *monitor, unsigned int offset, u32 value)
{
	rpi_axi_mailbox_write(&to_rpi_axi_vpu(monitor)->mailbox, offset, value);
}
