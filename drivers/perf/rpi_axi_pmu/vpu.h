/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RPI_AXI_VPU_H
#define RPI_AXI_VPU_H

#include <linux/mutex.h>
#include <linux/notifier.h>

#include "mailbox.h"
#include "rpi_axi.h"

/**
 * struct rpi_axi_vpu - The monitor that only the firmware can reach
 * @monitor: what it has in common with the System monitor
 * @axi: its PMU
 * @notifier: watches for a firmware driver that binds late
 * @attach_lock: guards @mailbox until the monitor is reachable. From then on only
 *	the core's worker uses it.
 * @mailbox: the way to its registers
 * @control: the control words that its running watchers were given
 * @is_failing: the last access has failed
 */
struct rpi_axi_vpu {
	struct rpi_axi_monitor monitor;
	struct rpi_axi *axi;
	struct notifier_block notifier;
	struct mutex attach_lock;	/* see above */
	struct rpi_axi_mailbox mailbox;
	u32 control[RPI_AXI_WATCHERS];
	bool is_failing;
};

static inline struct rpi_axi_vpu *to_rpi_axi_vpu(struct rpi_axi_monitor *monitor)
{
	return container_of(monitor, struct rpi_axi_vpu, monitor);
}

/* vpu_access.c */
int rpi_axi_vpu_call(struct rpi_axi_vpu *vpu, struct uncore_batch *batch);
int rpi_axi_vpu_access(struct rpi_axi_monitor *monitor, struct uncore_batch *batch);
void rpi_axi_vpu_write(struct rpi_axi_monitor *monitor, unsigned int offset, u32 value);

#endif
