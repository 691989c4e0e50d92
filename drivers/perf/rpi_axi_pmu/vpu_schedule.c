// SPDX-License-Identifier: GPL-2.0
/* When the VPU monitor is visited: after a change, by a timer, and while perf waits. */

#include <linux/cleanup.h>
#include <linux/minmax.h>
#include <soc/bcm2835/raspberrypi-firmware.h>

#include "vpu.h"

/* Where perf does not wait, a count is as old as the last poll: keep that near 2%. */
#define POLLS_PER_AGE		50
#define MIN_POLL		ms_to_ktime(1)
#define MAX_POLL		ms_to_ktime(100)

static ktime_t next_visit(struct rpi_axi_vpu *vpu)
{
	struct uncore_bank *bank = &vpu->monitor.bank;
	ktime_t wrap_due = KTIME_MAX, period;

	if (vpu->backoff && (bank->in_use || READ_ONCE(bank->pending)))
		return vpu->retry;
	if (!bank->in_use)
		return KTIME_MAX;

	if (bank->period != KTIME_MAX)
		wrap_due = vpu->sampled + bank->period - vpu->latency;
	if (UNCORE_PERF_WAITS && !READ_ONCE(bank->hasty_reads))
		return wrap_due;

	/* From the end of the call, so that a slow firmware has time for its other clients */
	period = ktime_divns(vpu->sampled - READ_ONCE(bank->youngest), POLLS_PER_AGE);
	return min(wrap_due, vpu->sampled + vpu->latency + clamp(period, MIN_POLL, MAX_POLL));
}

/* Make any change that is pending, and if @read, update all counts. */
static void update(struct rpi_axi_vpu *vpu, bool read)
{
	struct uncore_bank *bank = &vpu->monitor.bank;

	lockdep_assert_held(&vpu->lock);
	uncore_bank_update(bank, read);
	vpu->due = next_visit(vpu);
	if (vpu->due == KTIME_MAX)
		hrtimer_cancel(&vpu->timer);
	else
		hrtimer_start(&vpu->timer, vpu->due, HRTIMER_MODE_ABS);
}

static void vpu_work(struct work_struct *work)
{
	struct rpi_axi_vpu *vpu = container_of(work, struct rpi_axi_vpu, work);

	guard(mutex)(&vpu->lock);
	update(vpu, ktime_get() >= vpu->due);
}

static enum hrtimer_restart vpu_tick(struct hrtimer *timer)
{
	queue_work(system_highpri_wq, &container_of(timer, struct rpi_axi_vpu, timer)->work);
	return HRTIMER_NORESTART;
}

static void vpu_kick(struct irq_work *kick)
{
	queue_work(system_highpri_wq, &container_of(kick, struct rpi_axi_vpu, kick)->work);
}

static void vpu_defer(struct uncore_bank *bank)
{
	irq_work_queue(&container_of(bank, struct rpi_axi_vpu, monitor.bank)->kick);
}

static int vpu_catch_up(struct uncore_bank *bank, const struct uncore_request *request, bool read)
{
	struct rpi_axi_vpu *vpu = container_of(bank, struct rpi_axi_vpu, monitor.bank);

	guard(mutex)(&vpu->lock);
	update(vpu, read);
	if (!vpu->backoff)
		return 0;
	if (ktime_get() - vpu->sampled >= bank->counters[request->counter].wrap_time)
		return -EIO;
	return -EAGAIN;
}

/* The PMU is gone by now, so the work that remains only parks the watchers. */
static void vpu_stop(void *data)
{
	struct rpi_axi_vpu *vpu = data;

	irq_work_sync(&vpu->kick);
	flush_work(&vpu->work);
	hrtimer_cancel(&vpu->timer);
	cancel_work_sync(&vpu->work);
	if (vpu->mailbox.firmware)
		rpi_firmware_put(vpu->mailbox.firmware);
}

int rpi_axi_vpu_init(struct rpi_axi *axi)
{
	struct device *dev = axi->pmu.pmu.parent;
	struct rpi_axi_vpu *vpu;

	vpu = devm_kzalloc(dev, sizeof(*vpu), GFP_KERNEL);
	if (!vpu)
		return -ENOMEM;

	vpu->monitor.write = rpi_axi_vpu_write;
	vpu->monitor.bank.access = rpi_axi_vpu_access;
	vpu->monitor.bank.defer = vpu_defer;
	vpu->monitor.bank.catch_up = vpu_catch_up;
	vpu->kick = IRQ_WORK_INIT_HARD(vpu_kick);
	hrtimer_setup(&vpu->timer, vpu_tick, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
	INIT_WORK(&vpu->work, vpu_work);
	mutex_init(&vpu->lock);
	vpu->due = KTIME_MAX;

	return rpi_axi_add_monitor(axi, RPI_AXI_VPU, &vpu->monitor) ?:
	       devm_add_action(dev, vpu_stop, vpu);
}
