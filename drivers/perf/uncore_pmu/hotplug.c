// SPDX-License-Identifier: GPL-2.0
/*
 * Which CPU owns a PMU, and what happens to its events over a suspend.
 *
 * perf schedules events for each CPU apart, but a PMU's counters are shared. So
 * all of its events are put on one CPU, the owner, which cpumask shows.
 */

#include <linux/cpuhotplug.h>
#include <linux/export.h>
#include <linux/interrupt.h>
#include <linux/suspend.h>
#include <linux/topology.h>

#include "internal.h"

static enum cpuhp_state uncore_hotplug_state;

/**
 * uncore_pmu_near_cpus() - Get the CPUs that &uncore_pmu_ops.is_near has accepted
 * @desc: the PMU
 *
 * Return: those CPUs, whether or not they are still online.
 */
const struct cpumask *uncore_pmu_near_cpus(const struct uncore_pmu_desc *desc)
{
	return &desc->core->near_cpus;
}
EXPORT_SYMBOL_GPL(uncore_pmu_near_cpus);

static int distance(const struct uncore_pmu_core *pmu, unsigned int cpu)
{
	int node = dev_to_node(pmu->desc->parent);

	if (cpumask_test_cpu(cpu, &pmu->near_cpus))
		return 0;
	return node == NUMA_NO_NODE ? LOCAL_DISTANCE : node_distance(node, cpu_to_node(cpu));
}

/* If this fails, the handler still works on another CPU, as it takes the lock. */
static void route_interrupts(struct uncore_pmu_core *pmu)
{
	struct uncore_bank *bank;

	uncore_for_each_bank(bank, &pmu->direct)
		if (bank->desc->irq)
			irq_set_affinity(bank->desc->irq, cpumask_of(pmu->cpu));
}

/* A near CPU may bring its PMU's power or take it away, so the next poll could be too late. */
static void poll_now(struct uncore_pmu_core *pmu)
{
	struct uncore_visit visit = { .domain = &pmu->direct, .reads_all = true };

	guard(uncore_irq)(pmu);
	uncore_visit_now(&visit);
}

static int uncore_cpu_online(unsigned int cpu, struct hlist_node *node)
{
	struct uncore_pmu_core *pmu = hlist_entry(node, struct uncore_pmu_core, hotplug_node);
	const struct uncore_pmu_ops *ops = pmu->desc->ops;

	if (ops->is_near && ops->is_near(pmu->desc)) {
		cpumask_set_cpu(cpu, &pmu->near_cpus);
		poll_now(pmu);
	}
	if (pmu->cpu >= 0 && distance(pmu, cpu) >= distance(pmu, pmu->cpu))
		return 0;

	/* A move costs open events some of their time, and a nearer CPU is not worth that. */
	scoped_guard(uncore_irq, pmu) {
		if (!list_empty(&pmu->events))
			return 0;
		WRITE_ONCE(pmu->cpu, cpu);
	}
	route_interrupts(pmu);
	return 0;
}

static int uncore_cpu_offline(unsigned int cpu, struct hlist_node *node)
{
	struct uncore_pmu_core *pmu = hlist_entry(node, struct uncore_pmu_core, hotplug_node);
	int other, best = -1;

	if (cpu != pmu->cpu) {
		if (cpumask_test_cpu(cpu, &pmu->near_cpus))
			poll_now(pmu);
		return 0;
	}

	for_each_online_cpu(other)
		if (other != cpu && (best < 0 || distance(pmu, other) < distance(pmu, best)))
			best = other;
	if (best < 0)
		return 0;

	scoped_guard(uncore_irq, pmu)
		WRITE_ONCE(pmu->cpu, best);

	/*
	 * perf deletes each event here and adds it there, so the poll timer follows.
	 * It counts the time in between as enabled but not running.
	 */
	if (pmu->is_registered)
		perf_pmu_migrate_context(&pmu->perf, cpu, best);
	route_interrupts(pmu);
	return 0;
}

/* Take a last reading, stop the counters, and leave the hardware alone until a resume. */
void uncore_suspend(struct uncore_pmu_core *pmu)
{
	struct uncore_visit visit = { .domain = &pmu->direct, .reads_all = true };

	scoped_guard(uncore_irq, pmu) {
		pmu->is_suspended = true;
		uncore_visit_now(&visit);
		uncore_poll_schedule(pmu);
	}
	hrtimer_cancel(&pmu->poll_timer);
	uncore_deferred_stop(pmu);
}

/* The registers may have lost power, or been used by firmware or by the kernel that resumed us. */
static void uncore_resume(struct uncore_pmu_core *pmu)
{
	struct uncore_visit visit = { .domain = &pmu->direct };
	struct uncore_bank *bank;

	guard(uncore_irq)(pmu);
	if (!pmu->is_suspended)
		return;

	pmu->is_suspended = false;
	uncore_for_each_bank(bank, &pmu->direct)
		uncore_forget_programming(bank);
	uncore_for_each_bank(bank, &pmu->sleeping)
		uncore_forget_programming(bank);

	uncore_visit_now(&visit);
	uncore_poll_schedule(pmu);
	uncore_deferred_schedule(pmu);
}

/* A notifier runs while every device is still up, so a bank may be reached through any. */
static int uncore_pm_notify(struct notifier_block *notifier, unsigned long action, void *unused)
{
	struct uncore_pmu_core *pmu = container_of(notifier, struct uncore_pmu_core, pm_notifier);

	switch (action) {
	case PM_SUSPEND_PREPARE:
	case PM_HIBERNATION_PREPARE:
	case PM_RESTORE_PREPARE:
		uncore_suspend(pmu);
		break;
	case PM_POST_SUSPEND:
	case PM_POST_HIBERNATION:
	case PM_POST_RESTORE:
		uncore_resume(pmu);
		break;
	}
	return NOTIFY_DONE;
}

/* Choose the owner CPU, and follow hotplug and suspend from now on. */
int uncore_hotplug_add(struct uncore_pmu_core *pmu)
{
	int err;

	err = cpuhp_state_add_instance(uncore_hotplug_state, &pmu->hotplug_node);
	if (err)
		return err;

	/* This fails only for a notifier that is registered already. */
	pmu->pm_notifier.notifier_call = uncore_pm_notify;
	register_pm_notifier(&pmu->pm_notifier);
	return 0;
}

void uncore_hotplug_remove(struct uncore_pmu_core *pmu)
{
	unregister_pm_notifier(&pmu->pm_notifier);

	/* The callbacks would move the events of a PMU that is going away. */
	cpuhp_state_remove_instance_nocalls(uncore_hotplug_state, &pmu->hotplug_node);
}

int __init uncore_hotplug_init(void)
{
	int state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "perf/uncore:online",
					    uncore_cpu_online, uncore_cpu_offline);

	if (state < 0)
		return state;
	uncore_hotplug_state = state;
	return 0;
}

void __exit uncore_hotplug_exit(void)
{
	cpuhp_remove_multi_state(uncore_hotplug_state);
}
