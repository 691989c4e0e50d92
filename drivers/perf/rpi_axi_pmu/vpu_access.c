// SPDX-License-Identifier: GPL-2.0
/* A visit to the VPU monitor, as a firmware call that can fail in many ways. */

#include <linux/minmax.h>

#include "vpu.h"

/* From the first watcher's control word to the last one's last counter */
#define WATCHER_WORDS		44

/* The firmware driver logs every failed call, so these also limit the log. */
#define MIN_BACKOFF		ms_to_ktime(10)
#define MAX_BACKOFF		ms_to_ktime(640)
#define MAX_EARLY_CALLS		3

static u32 word_at(const __le32 *watchers, unsigned int offset)
{
	return le32_to_cpu(watchers[(offset - RPI_AXI_WATCHER(0)) / sizeof(u32)]);
}

void rpi_axi_vpu_write(struct rpi_axi_monitor *monitor, unsigned int offset, u32 value)
{
	struct rpi_axi_vpu *vpu = container_of(monitor, struct rpi_axi_vpu, monitor);

	rpi_axi_mailbox_write(&vpu->mailbox, offset, value);
}

/* One message: read the old watchers, change them, and see that the change took. */
static int exchange(struct rpi_axi_vpu *vpu, struct uncore_batch *batch)
{
	struct uncore_bank *bank = &vpu->monitor.bank;
	const __le32 *before = NULL, *after = NULL;
	int err;

	if (batch->read)
		before = rpi_axi_mailbox_read(&vpu->mailbox, RPI_AXI_WATCHER(0), WATCHER_WORDS);
	rpi_axi_program(&vpu->monitor, batch);
	if (batch->start)
		after = rpi_axi_mailbox_read(&vpu->mailbox, RPI_AXI_WATCHER(0), WATCHER_WORDS);

	err = rpi_axi_mailbox_send(&vpu->mailbox);
	if (err)
		return err;

	/* Firmware can report success and make up the data; the control words show it. */
	for (int i = 0; i < RPI_AXI_WATCHERS; i++) {
		unsigned int offset = RPI_AXI_WATCHER(i);

		if (before && (bank->running & BIT(i)) &&
		    word_at(before, offset) != vpu->control[i])
			return -EIO;
		if ((batch->start & BIT(i)) && word_at(after, offset) != bank->slots[i].code)
			return -EIO;
	}

	for (u64 read = batch->read; read; read &= read - 1) {
		unsigned int index = __ffs64(read);

		bank->counters[index].reading =
			word_at(before, rpi_axi_counter_offset(bank, index));
	}
	return 0;
}

/*
 * A failed call may have made its change all the same. A second one sees that in
 * the control words, unless a watcher restarts with the setting that it had.
 */
static bool can_repeat(struct rpi_axi_vpu *vpu, const struct uncore_batch *batch)
{
	struct uncore_bank *bank = &vpu->monitor.bank;

	for (int i = 0; i < RPI_AXI_WATCHERS; i++)
		if ((batch->start & bank->running & BIT(i)) &&
		    bank->slots[i].code == vpu->control[i])
			return false;
	return true;
}

int rpi_axi_vpu_access(struct uncore_bank *bank, struct uncore_batch *batch)
{
	struct rpi_axi_vpu *vpu = container_of(bank, struct rpi_axi_vpu, monitor.bank);
	ktime_t start = ktime_get(), end;
	int err;

	batch->stop |= vpu->unparked;
	if (!batch->read && !batch->stop && !batch->start)
		return 0;
	vpu->unparked = batch->stop | batch->start;

	/*
	 * The firmware may be back already, so a few reads and changes get to try.
	 * Later changes fail too: perf is charging time to their events meanwhile.
	 */
	if (vpu->backoff && start < vpu->retry) {
		if (vpu->early_calls[batch->reprogram] == MAX_EARLY_CALLS)
			return -EAGAIN;
		vpu->early_calls[batch->reprogram]++;
	}

	err = exchange(vpu, batch);
	if (err && err != -ETIMEDOUT && !vpu->backoff && can_repeat(vpu, batch))
		err = exchange(vpu, batch);
	end = ktime_get();
	if (err) {
		vpu->backoff = clamp(2 * vpu->backoff, MIN_BACKOFF, MAX_BACKOFF);
		vpu->retry = end + vpu->backoff;
		return -EAGAIN;
	}

	batch->unsure = batch->read & uncore_could_wrap(bank, end - vpu->sampled);
	for (int i = 0; i < RPI_AXI_WATCHERS; i++)
		vpu->control[i] = bank->slots[i].code;
	/* A call that reads nothing back cannot show that its writes were not lost. */
	if (batch->read || batch->start)
		vpu->unparked = 0;
	vpu->backoff = 0;
	memset(vpu->early_calls, 0, sizeof(vpu->early_calls));
	vpu->sampled = start;
	vpu->latency = end - start;
	return 0;
}
