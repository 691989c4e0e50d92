/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RPI_AXI_VPU_H
#define RPI_AXI_VPU_H

#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/mutex.h>
#include <linux/notifier.h>
#include <linux/workqueue.h>

#include "mailbox.h"
#include "rpi_axi.h"

/**
 * struct rpi_axi_vpu - The monitor that only the firmware can reach
 * @monitor: what it has in common with the other
 * @kick: starts @work from perf's callbacks, which may not wake a task
 * @timer: starts @work when a poll or a retry is due
 * @work: makes the calls that nobody waits for
 * @notifier: watches for a firmware driver that binds late
 * @lock: guards the rest, and is held across calls
 * @mailbox: the calls
 * @control: the control words that the running watchers must show
 * @unparked: watchers that a failed call left in an unknown state
 * @sampled: the earliest that the last good readings can have been taken
 * @latency: how long that call took
 * @due: when @timer expires
 * @backoff: how long to wait after the last call, or 0 if it worked
 * @retry: the end of that wait
 * @early_calls: how many reads, and how many changes, have not waited
 */
struct rpi_axi_vpu {
	struct rpi_axi_monitor monitor;
	struct irq_work kick;
	struct hrtimer timer;
	struct work_struct work;
	struct notifier_block notifier;

	struct mutex lock;	/* nests inside perf's context mutex */
	struct rpi_axi_mailbox mailbox;
	u32 control[RPI_AXI_WATCHERS];
	unsigned long unparked;
	ktime_t sampled;
	ktime_t latency;
	ktime_t due;
	ktime_t backoff;
	ktime_t retry;
	u8 early_calls[2];
};

static inline struct rpi_axi_vpu *rpi_axi_vpu(struct rpi_axi *axi)
{
	return container_of(axi->monitors[RPI_AXI_VPU], struct rpi_axi_vpu, monitor);
}

/* vpu_access.c, under the lock */
void rpi_axi_vpu_write(struct rpi_axi_monitor *monitor, unsigned int offset, u32 value);
int rpi_axi_vpu_access(struct uncore_bank *bank, struct uncore_batch *batch);

#endif
