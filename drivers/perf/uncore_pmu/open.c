// SPDX-License-Identifier: GPL-2.0
/* Opening an event: what is refused and why, and which group it joins. And closing it. */

#include <linux/export.h>
#include <linux/pid.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "internal.h"

#define CREATE_TRACE_POINTS
#include "trace.h"

/**
 * uncore_refuse() - Say why an event cannot be opened
 * @request: the request that &uncore_pmu_ops.decode was given
 * @err: the error for the user. It must not be -ENOENT, which makes perf try other PMUs.
 * @fmt: the reason in plain words: which field, which value, and what would be allowed
 * @...: arguments of @fmt
 *
 * The reason goes to the tracepoint uncore_pmu:uncore_pmu_refusal.
 *
 * Return: @err.
 */
int uncore_refuse(const struct uncore_request *request, int err, const char *fmt, ...)
{
	const struct uncore_event *event;
	char reason[256];
	va_list args;

	event = container_of_const(request, struct uncore_event, request);
	va_start(args, fmt);
	vsnprintf(reason, sizeof(reason), fmt, args);
	va_end(args);
	trace_uncore_pmu_refusal(event->perf->pmu->name, reason);
	return err;
}
EXPORT_SYMBOL_GPL(uncore_refuse);

static int check_attr(struct uncore_pmu_core *pmu, struct uncore_event *event)
{
	static const char *const word_names[UNCORE_CONFIG_WORDS] = {
		"config", "config1", "config2", "config3", "config4",
	};
	struct perf_event *perf = event->perf;

	/*
	 * PERF_PMU_CAP_NO_INTERRUPT would refuse sampling too. But then perf would
	 * never unthrottle a software event that samples a group of ours.
	 */
	if (is_sampling_event(perf) || has_branch_stack(perf))
		return uncore_refuse(&event->request, -EOPNOTSUPP,
				     "it cannot sample; let cpu-clock lead a group that samples it");
	if (perf->attach_state & PERF_ATTACH_TASK)
		return uncore_refuse(&event->request, -EOPNOTSUPP,
				     "it counts the whole machine, not a task; use perf stat -a");
	if (perf->cpu < 0)
		return uncore_refuse(&event->request, -EINVAL,
				     "it needs a CPU; use the one in cpumask");

	for (unsigned int word = 0; word < UNCORE_CONFIG_WORDS; word++) {
		u64 unknown = uncore_config(&perf->attr, word) & ~pmu->known_bits[word];

		if (unknown)
			return uncore_refuse(&event->request, -EINVAL,
					     "%s has the bits %#llx, but format/ has only %#llx there",
					     word_names[word], unknown, pmu->known_bits[word]);
	}
	return 0;
}

static struct uncore_bank *find_bank(struct uncore_pmu_core *pmu, struct uncore_bank_desc *desc)
{
	struct uncore_bank *bank;

	uncore_for_each_bank(bank, desc->can_sleep ? &pmu->sleeping : &pmu->direct)
		if (bank->desc == desc)
			return bank;
	return NULL;
}

static int decode(struct uncore_pmu_core *pmu, struct uncore_event *event)
{
	struct uncore_request *request = &event->request;
	struct perf_event *perf = event->perf;
	int err;

	err = pmu->desc->ops->decode(pmu->desc, &perf->attr, request);
	if (err)
		return err;

	event->bank = find_bank(pmu, request->bank);
	event->kind = request->bank->types[request->counter].kind;

	/*
	 * perf would scale a peak or a level that took turns, as if it were a sum.
	 * A member needs the pin too, in case its leader is closed first.
	 */
	if (event->kind != UNCORE_SUM && !perf->attr.pinned) {
		perf->attr.pinned = 1;
		event->pinned_by_core = perf->group_leader == perf;
	}
	return 0;
}

/* Check that @event can be in a group with @other, and note that group. */
static int meet_member(struct uncore_event *event, struct perf_event *other,
		       struct uncore_claims *scratch)
{
	struct uncore_event *member = to_uncore_event(event->bank->domain->pmu, other);

	if (!member && !is_software_event(other))
		return uncore_refuse(&event->request, -EINVAL,
				     "its group has an event of another PMU; only software events can join");
	if (!member)
		return 0;

	/* The group's one time could not suit both readings. */
	if (member->bank->domain != event->bank->domain)
		return uncore_refuse(&event->request, -EINVAL,
				     "its group mixes counters that the CPU reads with counters that firmware reads; give each kind its own group");

	event->group = member->group;

	/*
	 * A migration makes perf forget that a software leader has a hardware member.
	 * It would now start the group afresh, and so enable what the user has disabled.
	 */
	other->group_leader->group_caps &= ~PERF_EV_CAP_SOFTWARE;

	/* The group's other banks were checked when their members joined. */
	if (member->bank == event->bank && !uncore_claim(scratch, &member->request))
		return uncore_refuse(&event->request, -EINVAL,
				     "its group does not fit: such events have %u slots, and all must agree on shared filters; split the group",
				     hweight16(member->request.slots));
	return 0;
}

static int validate_group(struct uncore_pmu_core *pmu, struct uncore_event *event)
{
	struct perf_event *leader = event->perf->group_leader, *sibling;
	struct uncore_claims *scratch __free(kfree) = NULL;
	struct uncore_event *head;
	int err;

	/* A new leader has no context yet, so its sibling list must not be walked. */
	if (leader == event->perf)
		return 0;

#ifdef CONFIG_CGROUP_PERF
	/* perf refuses a cgroup for the event itself, but not for its leader. */
	if (leader->cgrp)
		return uncore_refuse(&event->request, -EINVAL,
				     "it counts the whole machine, but its leader follows a cgroup");
#endif

	/* A whole group is pinned only if the user asks for that. */
	head = to_uncore_event(pmu, leader);
	if ((head && head->pinned_by_core) || (event->perf->attr.pinned && !leader->attr.pinned))
		return uncore_refuse(&event->request, -EINVAL,
				     "a group with a peak or a level must be pinned; add :D to it");

	scratch = kzalloc(struct_size(scratch, list, event->bank->desc->nr_slots), GFP_KERNEL);
	if (!scratch)
		return -ENOMEM;

	uncore_claim(scratch, &event->request);
	err = meet_member(event, leader, scratch);
	for_each_sibling_event(sibling, leader)
		err = err ?: meet_member(event, sibling, scratch);
	return err;
}

static bool have_same_config(const struct uncore_event *a, const struct uncore_event *b)
{
	for (unsigned int word = 0; word < UNCORE_CONFIG_WORDS; word++)
		if (uncore_config(&a->perf->attr, word) != uncore_config(&b->perf->attr, word))
			return false;
	return true;
}

/*
 * Every event counts the whole PMU, whichever CPU it is opened on. A program that
 * opens one on several CPUs, as perf stat -C does, would add up copies of a count.
 */
static int check_cpu(struct uncore_pmu_core *pmu, struct uncore_event *event)
{
	struct uncore_event *other;

	event->opened_on = event->perf->cpu;
	event->opened_on_owner = event->opened_on == pmu->cpu;
	if (pmu->desc->owner_only && !event->opened_on_owner)
		return uncore_refuse(&event->request, -EINVAL,
				     "it was opened on CPU %d; use CPU %d, which is in cpumask",
				     event->opened_on, pmu->cpu);

	list_for_each_entry(other, &pmu->events, pmu_node) {
		/* The CPU in cpumask may have changed in between two opens that each used it. */
		if (other->opener != event->opener || other->opened_on == event->opened_on ||
		    (other->opened_on_owner && event->opened_on_owner))
			continue;
		if (have_same_config(other, event))
			return uncore_refuse(&event->request, -EINVAL,
					     "this process has it open on CPU %d, and CPU %d would count the same traffic again; use perf stat -a",
					     other->opened_on, event->opened_on);
	}
	return 0;
}

static void uncore_event_destroy(struct perf_event *perf)
{
	struct uncore_event *event = perf->pmu_private;
	struct uncore_group *group = event->group;
	bool was_last_member;

	/* On a bank that sleeps it may still be leaving, but nobody is left to read it. */
	scoped_guard(uncore_irq, event->bank->domain->pmu) {
		list_del(&event->pmu_node);
		list_del(&event->group_node);
		uncore_prune_group(group);
		was_last_member = list_empty(&group->members);
	}
	if (was_last_member)
		kfree(group);
	put_pid(event->opener);
	kfree(event);
}

/* Put @event on the owner CPU, and into the group that it has found or else a new one. */
static int enlist(struct uncore_pmu_core *pmu, struct uncore_event *event)
{
	struct uncore_group *new_group __free(kfree) = NULL;
	int err;

	if (!event->group) {
		new_group = kzalloc_obj(*new_group);
		if (!new_group)
			return -ENOMEM;
		INIT_LIST_HEAD(&new_group->members);
		INIT_LIST_HEAD(&new_group->node);
	}

	guard(uncore_irq)(pmu);
	event->opener = task_tgid(current);
	err = check_cpu(pmu, event);
	if (err)
		return err;

	get_pid(event->opener);
	event->perf->cpu = pmu->cpu;
	if (!event->group)
		event->group = no_free_ptr(new_group);
	list_add_tail(&event->group_node, &event->group->members);
	list_add_tail(&event->pmu_node, &pmu->events);
	return 0;
}

int uncore_event_init(struct perf_event *perf)
{
	struct uncore_pmu_core *pmu = to_uncore_core(perf->pmu);
	struct uncore_event *event __free(kfree) = NULL;
	int err;

	if (perf->attr.type != perf->pmu->type)
		return -ENOENT;

	event = kzalloc_obj(*event);
	if (!event)
		return -ENOMEM;
	event->perf = perf;
	INIT_LIST_HEAD(&event->deleted_node);

	err = check_attr(pmu, event) ?: decode(pmu, event) ?: validate_group(pmu, event) ?:
	      enlist(pmu, event);
	if (err)
		return err;

	perf->pmu_private = no_free_ptr(event);
	perf->destroy = uncore_event_destroy;
	return 0;
}
