// SPDX-License-Identifier: GPL-2.0
/* The callbacks of struct pmu. */

#include <linux/slab.h>

#include "batch.h"

/* The group read that perf has open on this CPU. Adding a group needs no such state. */
struct uncore_txn {
	bool is_read;
	struct perf_event *group_read;
	int err;
};

static DEFINE_PER_CPU(struct uncore_txn, uncore_txn);

static int claim_member(struct uncore_claims *scratch, struct perf_event *event,
			struct perf_event *member)
{
	const struct uncore_request *request;

	if (member->pmu != event->pmu)
		return is_software_event(member) ? 0 : -EINVAL;

	/* The group's other banks were checked when their members joined. */
	request = &to_uncore_event(member)->request;
	if (request->bank != to_uncore_event(event)->request.bank)
		return 0;
	return uncore_claim(scratch, request) ? 0 : -EINVAL;
}

static int validate_group(struct perf_event *event)
{
	struct uncore_bank *bank = to_uncore_event(event)->request.bank;
	struct perf_event *leader = event->group_leader, *sibling;
	struct uncore_claims *scratch __free(kfree) = NULL;

	/* A new leader has no context yet, so its sibling list must not be walked. */
	if (leader == event)
		return 0;

#ifdef CONFIG_CGROUP_PERF
	/* perf refuses a cgroup for the event itself. Older cores would also skip a pmu_enable. */
	if (leader->cgrp)
		return -EINVAL;
#endif

	/* A whole group is pinned only if the user asks. */
	if (leader->pmu == event->pmu && to_uncore_event(leader)->pinned_by_us)
		return -EINVAL;
	if (event->attr.pinned && !leader->attr.pinned)
		return -EINVAL;

	scratch = kzalloc(struct_size(scratch, list, bank->nr_slots), GFP_KERNEL);
	if (!scratch)
		return -ENOMEM;

	for_each_sibling_event(sibling, leader)
		if (claim_member(scratch, event, sibling))
			return -EINVAL;
	return claim_member(scratch, event, leader) ?: claim_member(scratch, event, event);
}

static void uncore_destroy(struct perf_event *event)
{
	struct uncore_event *ours = to_uncore_event(event);

	/* A sleeping bank may still owe it a credit. */
	scoped_guard(irqsave) {
		guard(uncore)(ours->request.bank->pmu);
		list_del(&ours->node);
	}
	kfree(ours);
}

static int uncore_event_init(struct perf_event *event)
{
	struct uncore_pmu *pmu = to_uncore_pmu(event->pmu);
	struct uncore_event *ours __free(kfree) = NULL;
	int owner = READ_ONCE(pmu->cpu);
	int err;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_sampling_event(event) || has_branch_stack(event) ||
	    (event->attach_state & PERF_ATTACH_TASK))
		return -EOPNOTSUPP;
	if (event->cpu < 0 || (pmu->owner_only && event->cpu != owner))
		return -EINVAL;
	for (int word = 0; word < UNCORE_CONFIG_WORDS; word++)
		if (uncore_config(&event->attr, word) & ~pmu->known_bits[word])
			return -EINVAL;

	ours = kzalloc_obj(*ours);
	if (!ours)
		return -ENOMEM;
	ours->count = &event->count;
	INIT_LIST_HEAD(&ours->node);

	err = pmu->decode(pmu, &event->attr, &ours->request);
	if (err)
		return err;

	ours->kind = ours->request.bank->types[ours->request.counter].kind;
	/* perf would scale a multiplexed peak or level as if it were a sum. */
	if (ours->kind != UNCORE_SUM && !event->attr.pinned) {
		/* A member needs it too, should its leader be closed first. */
		event->attr.pinned = 1;
		ours->pinned_by_us = event->group_leader == event;
	}

	event->pmu_private = ours;
	err = validate_group(event);
	if (err)
		return err;

	event->cpu = owner;
	event->pmu_private = no_free_ptr(ours);
	event->destroy = uncore_destroy;
	return 0;
}

static int uncore_add(struct perf_event *event, int flags)
{
	struct uncore_pmu *pmu = to_uncore_pmu(event->pmu);
	struct uncore_event *ours = to_uncore_event(event);

	/* An open that raced with CPU hotplug has missed the move. */
	if (event->cpu != READ_ONCE(pmu->cpu))
		return -ENODEV;

	guard(raw_spinlock)(&pmu->lock);
	if (uncore_want(ours))
		return -EAGAIN;
	if (ours->request.bank->defer)
		uncore_note_edit(event);
	return 0;
}

static void uncore_del(struct perf_event *event, int flags)
{
	struct uncore_pmu *pmu = to_uncore_pmu(event->pmu);
	struct uncore_event *ours = to_uncore_event(event);

	guard(raw_spinlock)(&pmu->lock);
	uncore_unwant(ours);
	if (ours->request.bank->defer)
		uncore_note_edit(event);
}

/* Called only to throttle a sampling group. Time runs on then, so the count must too. */
static void uncore_keep_counting(struct perf_event *event, int flags)
{
}

/* Precedes all adds and dels. The hardware is left alone until the whole change is known. */
static void uncore_pmu_disable(struct pmu *perf_pmu)
{
	__this_cpu_inc(uncore_busy);
}

static void uncore_pmu_enable(struct pmu *perf_pmu)
{
	struct uncore_pmu *pmu = to_uncore_pmu(perf_pmu);
	struct uncore_bank *bank;

	/* pmu_disable has raised uncore_busy, which uncore_unlock() lowers. */
	raw_spin_lock(&pmu->lock);
	list_for_each_entry(bank, &pmu->banks, node) {
		WRITE_ONCE(bank->editing, false);
		if (!bank->pending)
			continue;
		if (bank->defer)
			bank->defer(bank);
		else
			uncore_visit(bank, 0, 0, false);
	}
	uncore_unlock(pmu);
}

static u64 counter_in(struct uncore_bank *bank, struct perf_event *event)
{
	struct uncore_event *ours = to_uncore_event(event);

	return event->pmu == &bank->pmu->pmu && ours->request.bank == bank ? ours->counter : 0;
}

/* Returns -EIO if the count is wrong. */
static __always_inline int update_count(struct uncore_event *event)
{
	struct uncore_bank *bank = event->request.bank;

	/* BPF and samples cannot wait, so for them the driver must poll. */
	if (bank->defer && !event->caught_up && !bank->hasty_reads) {
		WRITE_ONCE(bank->hasty_reads, true);
		bank->defer(bank);
	}
	event->caught_up = false;

	if (event->counter)
		uncore_credit(event);
	return READ_ONCE(event->lost) ? -EIO : 0;
}

static noinline void read_group(struct uncore_txn *txn, struct perf_event *event)
{
	struct perf_event *leader = event->group_leader, *sibling;
	struct uncore_pmu *pmu = to_uncore_pmu(event->pmu);
	struct uncore_bank *bank;

	guard(uncore)(pmu);
	list_for_each_entry(bank, &pmu->banks, node) {
		u64 counters = counter_in(bank, leader);

		for_each_sibling_event(sibling, leader)
			counters |= counter_in(bank, sibling);
		if (counters || bank->pending)
			uncore_visit(bank, counters, 0, false);
	}

	txn->group_read = leader;
	if (leader->pmu == &pmu->pmu)
		txn->err |= update_count(to_uncore_event(leader));
	for_each_sibling_event(sibling, leader)
		if (sibling->pmu == &pmu->pmu)
			txn->err |= update_count(to_uncore_event(sibling));
}

static void read_one(struct uncore_event *event)
{
	guard(uncore)(event->request.bank->pmu);
	uncore_visit(event->request.bank, event->counter, 0, false);
	update_count(event);
}

static void uncore_read(struct perf_event *event)
{
	struct uncore_txn *txn = this_cpu_ptr(&uncore_txn);

	if (__this_cpu_read(uncore_busy))
		return;
	if (!txn->is_read)
		read_one(to_uncore_event(event));
	else if (txn->group_read != event->group_leader)
		read_group(txn, event);
}

static void uncore_start_txn(struct pmu *pmu, unsigned int flags)
{
	if (flags & PERF_PMU_TXN_READ)
		*this_cpu_ptr(&uncore_txn) = (struct uncore_txn) { .is_read = true };
}

static int uncore_commit_txn(struct pmu *pmu)
{
	struct uncore_txn *txn = this_cpu_ptr(&uncore_txn);

	if (!txn->is_read)
		return 0;
	txn->is_read = false;
	return txn->err;
}

/* Only adds are cancelled, and perf undoes those itself. */
static void uncore_cancel_txn(struct pmu *pmu)
{
}

void uncore_set_callbacks(struct pmu *pmu)
{
	pmu->task_ctx_nr = perf_invalid_context;
	pmu->capabilities = PERF_PMU_CAP_NO_EXCLUDE | PERF_PMU_CAP_NO_INTERRUPT;
	pmu->event_init = uncore_event_init;
	pmu->add = uncore_add;
	pmu->del = uncore_del;
	pmu->start = uncore_keep_counting;
	pmu->stop = uncore_keep_counting;
	pmu->read = uncore_read;
	pmu->pmu_disable = uncore_pmu_disable;
	pmu->pmu_enable = uncore_pmu_enable;
	pmu->start_txn = uncore_start_txn;
	pmu->commit_txn = uncore_commit_txn;
	pmu->cancel_txn = uncore_cancel_txn;
#if UNCORE_PERF_WAITS
	pmu->sync = uncore_sync;
#endif
}
