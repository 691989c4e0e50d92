// SPDX-License-Identifier: GPL-2.0
/* Setting a PMU up, registering it, and removing it. */

#include <linux/cpu.h>
#include <linux/module.h>

#include "internal.h"

static void init_domain(struct uncore_domain *domain, struct uncore_pmu_core *pmu)
{
	domain->pmu = pmu;
	INIT_LIST_HEAD(&domain->banks);
	INIT_LIST_HEAD(&domain->groups);
}

/**
 * devm_uncore_pmu_init() - Prepare a PMU to take banks and named events
 * @desc: the PMU. It must last as long as its parent is bound.
 *
 * Return: 0 or -ENOMEM.
 */
int devm_uncore_pmu_init(struct uncore_pmu_desc *desc)
{
	struct uncore_pmu_core *pmu;

	pmu = devm_kzalloc(desc->parent, sizeof(*pmu), GFP_KERNEL);
	if (!pmu)
		return -ENOMEM;

	desc->core = pmu;
	pmu->desc = desc;
	pmu->cpu = -1;
	raw_spin_lock_init(&pmu->lock);
	INIT_LIST_HEAD(&pmu->events);
	INIT_LIST_HEAD(&pmu->deleted);
	init_domain(&pmu->direct, pmu);
	init_domain(&pmu->sleeping, pmu);
	uncore_poll_init(pmu);

	pmu->perf.parent = desc->parent;
	pmu->perf.module = desc->module;
	pmu->perf.hrtimer_interval_ms = desc->rotation_ms;
	uncore_set_callbacks(&pmu->perf);
	return uncore_sysfs_init(pmu);
}
EXPORT_SYMBOL_GPL(devm_uncore_pmu_init);

/**
 * uncore_pmu_add_bank() - Give a bank to a PMU that is not yet registered
 * @desc: the PMU
 * @bank_desc: the bank. Its registers are not touched until an event uses it.
 *
 * Return: 0 or -ENOMEM.
 */
int uncore_pmu_add_bank(struct uncore_pmu_desc *desc, struct uncore_bank_desc *bank_desc)
{
	unsigned int nr_counters = bank_desc->nr_slots * bank_desc->nr_types;
	struct uncore_pmu_core *pmu = desc->core;
	struct device *dev = desc->parent;
	struct uncore_bank *bank;

	bank = devm_kzalloc(dev, sizeof(*bank), GFP_KERNEL);
	if (!bank)
		return -ENOMEM;

	bank->claims = devm_kzalloc(dev, struct_size(bank->claims, list, 2 * bank_desc->nr_slots),
				    GFP_KERNEL);
	bank->slots = devm_kcalloc(dev, bank_desc->nr_slots, sizeof(*bank->slots), GFP_KERNEL);
	bank->counters = devm_kcalloc(dev, nr_counters, sizeof(*bank->counters), GFP_KERNEL);
	bank->batch.readings = devm_kcalloc(dev, nr_counters, sizeof(u64), GFP_KERNEL);
	bank->batch.initial = devm_kcalloc(dev, nr_counters, sizeof(u64), GFP_KERNEL);
	if (!bank->claims || !bank->slots || !bank->counters || !bank->batch.readings ||
	    !bank->batch.initial)
		return -ENOMEM;

	bank->desc = bank_desc;
	bank->domain = bank_desc->can_sleep ? &pmu->sleeping : &pmu->direct;
	uncore_init_counters(bank);
	uncore_forget_programming(bank);
	list_add_tail(&bank->node, &bank->domain->banks);

	return bank_desc->can_sleep && !pmu->deferred ? uncore_deferred_init(pmu) : 0;
}
EXPORT_SYMBOL_GPL(uncore_pmu_add_bank);

static void unregister(void *data)
{
	struct uncore_pmu_core *pmu = data;

	uncore_hotplug_remove(pmu);
	if (pmu->is_registered)
		perf_pmu_unregister(&pmu->perf);
	uncore_suspend(pmu);
}

/**
 * devm_uncore_pmu_register() - Request a PMU's interrupts and show it to users
 * @desc: the PMU
 *
 * When the parent is unbound, the counters are stopped before anything that the
 * driver had acquired by the time of this call is released.
 *
 * Return: 0, or an error that has been logged.
 */
int devm_uncore_pmu_register(struct uncore_pmu_desc *desc)
{
	struct uncore_pmu_core *pmu = desc->core;
	struct device *dev = desc->parent;
	struct uncore_bank *bank;
	int err;

	err = uncore_sysfs_build_groups(pmu);
	if (err)
		return err;

	uncore_for_each_bank(bank, &pmu->direct) {
		err = bank->desc->irq ? devm_uncore_request_irq(bank) : 0;
		if (err)
			return dev_err_probe(dev, err, "failed to request IRQ\n");
	}

	err = uncore_hotplug_add(pmu);
	if (err)
		return dev_err_probe(dev, err, "failed to register hotplug\n");
	err = devm_add_action_or_reset(dev, unregister, pmu);
	if (err)
		return err;

	/* The owner must not go offline in between the first open and our noting this. */
	guard(cpus_read_lock)();
	err = perf_pmu_register(&pmu->perf, desc->name, -1);
	if (err)
		return dev_err_probe(dev, err, "failed to register %s\n", desc->name);
	pmu->is_registered = true;
	return 0;
}
EXPORT_SYMBOL_GPL(devm_uncore_pmu_register);

static int __init uncore_pmu_init(void)
{
	return uncore_hotplug_init();
}
subsys_initcall(uncore_pmu_init);

static void __exit uncore_pmu_exit(void)
{
	uncore_hotplug_exit();
}
module_exit(uncore_pmu_exit);

MODULE_DESCRIPTION("Shared core of uncore PMU drivers");
MODULE_LICENSE("GPL");
