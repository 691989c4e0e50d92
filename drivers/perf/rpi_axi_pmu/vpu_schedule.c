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
	if (vpu->perf_waits)
		return wrap_due;

	/* From the end of the call, so that a slow firmware has time for its other clients */
	period = ktime_divns(vpu->sampled - READ_ONCE(bank->youngest), POLLS_PER_AGE);
	return min(wrap_due, vpu->sampled + vpu->latency + clamp(period, MIN_POLL, MAX_POLL));
}

/* Under the lock: make any change that is pending, and if @read, update all counts. */
static int update(struct rpi_axi_vpu *vpu, bool read)
{
	struct uncore_bank *bank = &vpu->monitor.bank;
	int err = uncore_bank_update(bank, read);

	vpu->due = next_visit(vpu);
	if (vpu->due == KTIME_MAX)
		hrtimer_cancel(&vpu->timer);
	else
		hrtimer_start(&vpu->timer, vpu->due, HRTIMER_MODE_ABS);

	if (bank->spoiled && !vpu->perf_waits)
		dev_warn_once(bank->pmu->pmu.parent,
			      "firmware calls failed or were late: VPU counts may be wrong\n");
	return err;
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

#ifdef PERF_SYNC_READ
/* @visited keeps a group to one call. */
static int sync_event(struct rpi_axi_vpu *vpu, struct perf_event *event, unsigned int reason,
		      bool *visited)
{
	struct uncore_event *ours = to_uncore_event(event);
	struct uncore_bank *bank = &vpu->monitor.bank;
	bool stale;

	if (event->pmu != &bank->pmu->pmu || ours->request.bank != bank)
		return 0;

	guard(mutex)(&vpu->lock);
	if (!*visited && uncore_event_is_live(ours)) {
		update(vpu, reason != PERF_SYNC_STATE);
		*visited = true;
	}

	stale = vpu->backoff && uncore_event_is_live(ours);
	/* Traffic from before the reset would be credited after it. */
	if (reason == PERF_SYNC_RESET)
		WRITE_ONCE(ours->lost, stale);

	if (ours->lost || (ours->skewed && event->total_time_running < event->total_time_enabled))
		return -EIO;
	if (!stale)
		return 0;
	return rpi_axi_vpu_missed_wrap(vpu, ours->request.counter, ktime_get()) ? -EIO : -EAGAIN;
}

static int vpu_sync(struct perf_event *event, unsigned int reason)
{
	struct rpi_axi_vpu *vpu = rpi_axi_vpu(to_rpi_axi(to_uncore_pmu(event->pmu_ctx->pmu)));
	struct perf_event *leader = event->group_leader, *sibling;
	bool visited = false;
	int err;

	if (reason == PERF_SYNC_READ || reason == PERF_SYNC_RESET)
		return sync_event(vpu, event, reason, &visited);

	err = sync_event(vpu, leader, reason, &visited);
	for_each_sibling_event(sibling, leader)
		err = sync_event(vpu, sibling, reason, &visited) ?: err;
	return err;
}
#endif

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
	vpu->kick = IRQ_WORK_INIT_HARD(vpu_kick);
	hrtimer_setup(&vpu->timer, vpu_tick, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
	INIT_WORK(&vpu->work, vpu_work);
	mutex_init(&vpu->lock);
	vpu->due = KTIME_MAX;
#ifdef PERF_SYNC_READ
	axi->pmu.pmu.sync = vpu_sync;
	vpu->perf_waits = true;
#endif

	return rpi_axi_add_monitor(axi, RPI_AXI_VPU, &vpu->monitor) ?:
	       devm_add_action(dev, vpu_stop, vpu);
}
