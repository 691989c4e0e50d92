// SPDX-License-Identifier: GPL-2.0
/* A visit to the VPU monitor, as a firmware call that can fail in many ways. */

#include "vpu.h"

/* From the first watcher's control word to the last one's last counter */
#define WATCHER_WORDS		44

static const __le32 *read_watchers(struct rpi_axi_vpu *vpu)
{
	return rpi_axi_mailbox_read(&vpu->mailbox, RPI_AXI_WATCHER(0), WATCHER_WORDS);
}

static u32 word_at(const __le32 *watchers, unsigned int offset)
{
	return le32_to_cpu(watchers[(offset - RPI_AXI_WATCHER(0)) / sizeof(u32)]);
}

void rpi_axi_vpu_write(struct rpi_axi_monitor *monitor, unsigned int offset, u32 value)
{
	rpi_axi_mailbox_write(&to_rpi_axi_vpu(monitor)->mailbox, offset, value);
}

static bool kept_programming(const struct rpi_axi_vpu *vpu, const struct uncore_batch *batch,
			     const __le32 *watchers)
{
	unsigned int i;

	for_each_set_bit(i, &batch->was_running, RPI_AXI_WATCHERS)
		if (word_at(watchers, RPI_AXI_WATCHER(i)) != vpu->monitor.control[i])
			return false;
	return true;
}

static bool took_programming(const struct uncore_batch *batch, const __le32 *watchers)
{
	for (int i = 0; i < RPI_AXI_WATCHERS; i++) {
		u32 control = word_at(watchers, RPI_AXI_WATCHER(i));

		if (batch->running & BIT(i) ? control != batch->slots[i].code :
					      !(control & RPI_AXI_CTRL_RESET))
			return false;
	}
	return true;
}

/*
 * One message reads the watchers, changes them, and reads them again. Firmware
 * can report success and make up the data. The control words show that, as they
 * show lost registers, and they come with the counters at no cost.
 */
static int exchange(struct rpi_axi_vpu *vpu, struct uncore_batch *batch)
{
	const __le32 *before = NULL, *after = NULL;
	unsigned int counter;
	int err;

	if (!bitmap_empty(batch->read, UNCORE_MAX_COUNTERS))
		before = read_watchers(vpu);
	rpi_axi_program(&vpu->monitor, batch);
	if (batch->start || !before)
		after = read_watchers(vpu);

	err = rpi_axi_mailbox_send(&vpu->mailbox);
	if (err)
		return err;
	if (before && !kept_programming(vpu, batch, before))
		return -ESTALE;
	if (after && !took_programming(batch, after))
		return -EIO;

	for_each_set_bit(counter, batch->read, UNCORE_MAX_COUNTERS)
		batch->readings[counter] =
			word_at(before, rpi_axi_counter_offset(&vpu->monitor, counter));
	rpi_axi_note_programmed(&vpu->monitor, batch);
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
		if (batch->slots[i].code == vpu->monitor.control[i])
			return false;
	return true;
}

int rpi_axi_vpu_access(struct rpi_axi_monitor *monitor, struct uncore_batch *batch)
{
	struct rpi_axi_vpu *vpu = to_rpi_axi_vpu(monitor);
	int err = exchange(vpu, batch);

	/* The core would try again only later, which is too late for an event's last reading. */
	if (err && err != -ETIMEDOUT && !vpu->is_failing && can_repeat(vpu, batch))
		err = exchange(vpu, batch);
	vpu->is_failing = err;

	/* To the core, -ENODEV would mean that there is no traffic. */
	return !err || err == -ESTALE ? err : -EIO;
}
