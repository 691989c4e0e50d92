// SPDX-License-Identifier: GPL-2.0
/* A PMU's life: set-up, registration, and the CPU that owns it. */

#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/interrupt.h>
#include <linux/module.h>
#include <linux/topology.h>

#include "batch.h"

static enum cpuhp_state uncore_hotplug_state;

static int distance(const struct uncore_pmu *pmu, unsigned int cpu)
{
	int node = dev_to_node(pmu->pmu.parent);

	if (cpumask_test_cpu(cpu, &pmu->near))
		return 0;
	return node == NUMA_NO_NODE ? LOCAL_DISTANCE : node_distance(node, cpu_to_node(cpu));
}

/* The timer follows by itself: it stops with the last del and starts with the first add. */
static void move_to(struct uncore_pmu *pmu, unsigned int cpu)
{
	struct uncore_bank *bank;
	int old = pmu->cpu;

	WRITE_ONCE(pmu->cpu, cpu);
	if (pmu->registered)
		perf_pmu_migrate_context(&pmu->pmu, old, cpu);

	/* If this fails, the handler still works: it takes the lock. */
	list_for_each_entry(bank, &pmu->banks, node)
		if (bank->irq)
			irq_set_affinity(bank->irq, cpumask_of(cpu));
}

static int uncore_cpu_online(unsigned int cpu, struct hlist_node *node)
{
	struct uncore_pmu *pmu = hlist_entry(node, struct uncore_pmu, hotplug);

	if (pmu->is_near && pmu->is_near(pmu))
		cpumask_set_cpu(cpu, &pmu->near);
	if (pmu->cpu < 0 || distance(pmu, cpu) < distance(pmu, pmu->cpu))
		move_to(pmu, cpu);
	return 0;
}

static int uncore_cpu_offline(unsigned int cpu, struct hlist_node *node)
{
	struct uncore_pmu *pmu = hlist_entry(node, struct uncore_pmu, hotplug);
	int other, best = -1;

	if (cpu != pmu->cpu)
		return 0;

	for_each_online_cpu(other)
		if (other != cpu && (best < 0 || distance(pmu, other) < distance(pmu, best)))
			best = other;
	if (best >= 0)
		move_to(pmu, best);
	return 0;
}

/**
 * devm_uncore_pmu_init() - Prepare a PMU to take banks and named events
 * @dev: its parent, which owns all that the core allocates for it
 * @pmu: zeroed, but for the driver's fields
 *
 * Return: 0 or -ENOMEM.
 */
int devm_uncore_pmu_init(struct device *dev, struct uncore_pmu *pmu)
{
	pmu->pmu.parent = dev;
	pmu->cpu = -1;
	INIT_LIST_HEAD(&pmu->banks);
	raw_spin_lock_init(&pmu->lock);
	uncore_poll_init(pmu);
	uncore_set_callbacks(&pmu->pmu);
	return uncore_sysfs_init(pmu);
}
EXPORT_SYMBOL_GPL(devm_uncore_pmu_init);

/**
 * uncore_bank_report() - Log a bank's first fault
 * @bank: the bank
 * @fault: constant text. It is logged later, as the runqueue lock may be held.
 */
void uncore_bank_report(struct uncore_bank *bank, const char *fault)
{
	if (!cmpxchg(&bank->fault, NULL, fault))
		irq_work_queue(&bank->report);
}
EXPORT_SYMBOL_GPL(uncore_bank_report);

static void log_fault(struct irq_work *report)
{
	struct uncore_bank *bank = container_of(report, struct uncore_bank, report);

	dev_err(bank->pmu->pmu.parent, "%s\n", bank->fault);
}

static void finish_report(void *report)
{
	irq_work_sync(report);
}

/**
 * uncore_pmu_add_bank() - Give an unregistered PMU a bank
 * @pmu: the PMU
 * @bank: zeroed, but for the driver's fields. The core takes its hardware to be
 *	stopped, with shared setting 0.
 *
 * Return: 0 or -ENOMEM.
 */
int uncore_pmu_add_bank(struct uncore_pmu *pmu, struct uncore_bank *bank)
{
	struct device *dev = pmu->pmu.parent;
	unsigned int nr = bank->nr_slots;

	bank->slots = devm_kcalloc(dev, nr, sizeof(*bank->slots), GFP_KERNEL);
	bank->claims = devm_kzalloc(dev, struct_size(bank->claims, list, 2 * nr), GFP_KERNEL);
	bank->counters = devm_kcalloc(dev, nr * bank->nr_types, sizeof(*bank->counters),
				      GFP_KERNEL);
	if (!bank->slots || !bank->claims || !bank->counters)
		return -ENOMEM;

	uncore_init_counters(bank);
	pmu->may_refuse |= !!bank->defer;
	bank->pmu = pmu;
	bank->period = KTIME_MAX;
	INIT_LIST_HEAD(&bank->events);
	list_add_tail(&bank->node, &pmu->banks);
	init_irq_work(&bank->report, log_fault);
	return devm_add_action(dev, finish_report, &bank->report);
}
EXPORT_SYMBOL_GPL(uncore_pmu_add_bank);

static void unregister(void *data)
{
	struct uncore_pmu *pmu = data;

	/* No callbacks: they would move the events of a PMU that is going away. */
	cpuhp_state_remove_instance_nocalls(uncore_hotplug_state, &pmu->hotplug);
	if (pmu->registered)
		perf_pmu_unregister(&pmu->pmu);
	hrtimer_cancel(&pmu->timer);
}

/**
 * devm_uncore_pmu_register() - Request a PMU's interrupts and show it to users
 * @pmu: the PMU
 *
 * Return: 0, or an error that has been logged.
 */
int devm_uncore_pmu_register(struct uncore_pmu *pmu)
{
	struct device *dev = pmu->pmu.parent;
	struct uncore_bank *bank;
	int err;

	err = uncore_sysfs_build_groups(pmu);
	if (err)
		return err;

	list_for_each_entry(bank, &pmu->banks, node) {
		err = bank->irq ? uncore_request_irq(bank) : 0;
		if (err)
			return dev_err_probe(dev, err, "failed to request IRQ\n");
	}

	err = cpuhp_state_add_instance(uncore_hotplug_state, &pmu->hotplug);
	if (err)
		return dev_err_probe(dev, err, "failed to register hotplug\n");
	err = devm_add_action_or_reset(dev, unregister, pmu);
	if (err)
		return err;

	guard(cpus_read_lock)();
	err = perf_pmu_register(&pmu->pmu, pmu->pmu.name, -1);
	if (err)
		return dev_err_probe(dev, err, "failed to register %s\n", pmu->pmu.name);
	pmu->registered = true;
	return 0;
}
EXPORT_SYMBOL_GPL(devm_uncore_pmu_register);

static int __init uncore_pmu_init(void)
{
	int state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "perf/uncore:online",
					    uncore_cpu_online, uncore_cpu_offline);

	if (state < 0)
		return state;
	uncore_hotplug_state = state;
	return 0;
}
subsys_initcall(uncore_pmu_init);

static void __exit uncore_pmu_exit(void)
{
	cpuhp_remove_multi_state(uncore_hotplug_state);
}
module_exit(uncore_pmu_exit);

MODULE_DESCRIPTION("Shared core of uncore PMU drivers");
MODULE_LICENSE("GPL");
