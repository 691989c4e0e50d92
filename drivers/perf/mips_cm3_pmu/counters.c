// SPDX-License-Identifier: GPL-2.0
/* The counter registers, of this cluster or by redirect of another. */

#include <linux/bitfield.h>

#include <asm/mips-cm-pmu.h>

#include "cm3.h"

/* These need a variable "redirected". */
#define read_pc(reg)	(redirected ? read_gcr_redir_db_pc_##reg() : read_gcr_db_pc_##reg())
#define write_pc(reg, value) \
	((redirected ? write_gcr_redir_db_pc_##reg : write_gcr_db_pc_##reg)(value))

#define ALL_SLOTS	GENMASK(CM3_NR_SLOTS - 1, 0)

/* Each counter can force two more passes: as it reaches 0xffffffff, and as it leaves. */
#define MAX_PASSES	(1 + 2 * CM3_NR_SLOTS)

static const u32 count_on[CM3_NR_SLOTS] = {
	CM_GCR_DB_PC_CTL_CYCL_CNT_COUNTON, CM_GCR_DB_PC_CTL_P0_COUNTON, CM_GCR_DB_PC_CTL_P1_COUNTON,
};

static const u32 count_reset[CM3_NR_SLOTS] = {
	CM_GCR_DB_PC_CTL_CYCL_CNT_RESET, CM_GCR_DB_PC_CTL_P0_RESET, CM_GCR_DB_PC_CTL_P1_RESET,
};

static u32 ctl_bits(const u32 *table, unsigned long slots)
{
	u32 bits = 0;

	for (; slots; slots &= slots - 1)
		bits |= table[__ffs(slots)];
	return bits;
}

/*
 * The redirect lock does not nest, and reading the clock can take it. So until
 * leave(), nothing may read the time, log, or send an IPI.
 */
static bool enter(const struct cm3_cluster *cluster)
{
	if (cm3_is_local(cluster))
		return false;

	mips_cm_lock_other(cluster->id, 0, 0, CM_GCR_Cx_OTHER_BLOCK_DEBUG);
	return true;
}

static void leave(bool redirected)
{
	if (redirected)
		mips_cm_unlock_other();
}

/* Returns 0, with cluster->present set, or -ENODEV if it has no power. May run at any time. */
int cm3_find_counters(struct cm3_cluster *cluster)
{
	unsigned int programmable;
	bool redirected;

	if (READ_ONCE(cluster->present) && cm3_has_online_cpu(cluster))
		return 0;

	guard(irqsave)();
	if (!cm3_is_powered(cluster))
		return -ENODEV;
	if (READ_ONCE(cluster->present))
		return 0;

	redirected = enter(cluster);
	programmable = FIELD_GET(CM_GCR_DB_PC_CTL_PERF_NUM_CNT, read_pc(ctl));
	leave(redirected);
	WRITE_ONCE(cluster->present, GENMASK(programmable, 0) & ALL_SLOTS);
	return 0;
}

/* One write makes just the slots in @running count, and zeroes those of them in @reset. */
static void run(struct cm3_cluster *cluster, bool redirected, unsigned long running,
		unsigned long reset)
{
	u32 ctl = ctl_bits(count_on, running);

	cluster->resting &= ~reset;
	if (cluster->bank.irq && running && !cluster->resting)
		ctl |= CM_GCR_DB_PC_CTL_PERF_INT_EN;
	if (reset || ctl != cluster->ctl)
		write_pc(ctl, ctl | ctl_bits(count_reset, reset));
	cluster->ctl = ctl;
}

static void read_counts(struct cm3_cluster *cluster, bool redirected, unsigned long slots)
{
	for (; slots; slots &= slots - 1) {
		enum cm3_slot slot = __ffs(slots);
		u32 count = slot == CM3_CYCLES ? read_pc(cycl) :
			    slot == CM3_P0 ? read_pc(cnt0) : read_pc(cnt1);

		cluster->bank.counters[slot].reading = count;
		__assign_bit(slot, &cluster->resting, cluster->bank.irq && count == U32_MAX);
	}
}

/*
 * Sources differ on whether a flag rises at 0xffffffff or at the wrap, and it may
 * rise again while the counter stays there. All agree about any other reading: if
 * no flag is up after it, the flags cleared before it stand for one wrap.
 *
 * So the flag of a counter that rests at 0xffffffff is left alone, the interrupt
 * is masked, and the timer takes over until the counter has moved on.
 */
static void read_counts_and_flags(struct cm3_cluster *cluster, bool redirected,
				  struct uncore_batch *batch)
{
	unsigned long flags, cleared = 0;

	for (int pass = 0; pass < MAX_PASSES; pass++) {
		read_counts(cluster, redirected, batch->read);
		flags = read_pc(ov) & ALL_SLOTS;
		batch->flagged |= !!flags;
		flags &= ~cluster->resting;
		if (!flags)
			break;

		write_pc(ov, flags);
		cleared |= flags;
		batch->read |= cluster->bank.running;
	}
	batch->wrapped = cleared & ~cluster->resting;

	/* A flag that will not clear tells nothing. The core gives up on such an interrupt. */
	batch->unsure = flags;
	batch->flagged &= !flags;
}

/* The slots in @start are stopped. */
static void select_events(const struct uncore_slot *slots, bool redirected, unsigned long start)
{
	if (start & BIT(CM3_P0))
		write_pc(qual0, slots[CM3_P0].filter);
	if (start & BIT(CM3_P1))
		write_pc(qual1, slots[CM3_P1].filter);
	if (start & ~BIT(CM3_CYCLES))
		write_pc(event, FIELD_PREP(CM_GCR_DB_PC_EVENT_P0_EVENT, slots[CM3_P0].code) |
				FIELD_PREP(CM_GCR_DB_PC_EVENT_P1_EVENT, slots[CM3_P1].code));
}

static int carry_out(struct cm3_cluster *cluster, bool redirected, struct uncore_batch *batch)
{
	struct uncore_bank *bank = &cluster->bank;
	unsigned long parked;

	/* A power cycle clears COUNTON. */
	if (bank->running && (read_pc(ctl) ^ cluster->ctl) & ctl_bits(count_on, ALL_SLOTS))
		return -ESTALE;

	/* Drop what earlier software left. RESET is known to work only along with COUNTON. */
	if (!cluster->ctl_known) {
		run(cluster, redirected, cluster->present, cluster->present);
		run(cluster, redirected, 0, 0);
		cluster->ctl_known = true;
	}

	run(cluster, redirected, bank->running & ~batch->stop, 0);
	if (bank->irq && (batch->read || batch->interrupt))
		read_counts_and_flags(cluster, redirected, batch);
	else
		read_counts(cluster, redirected, batch->read);

	/* A counter that is left at 0xffffffff might raise its flag for ever. */
	parked = cluster->resting & ~batch->running;
	select_events(bank->slots, redirected, batch->start);
	run(cluster, redirected, batch->running | parked, batch->start | parked);
	run(cluster, redirected, batch->running, 0);
	return 0;
}

int cm3_access(struct uncore_bank *bank, struct uncore_batch *batch)
{
	struct cm3_cluster *cluster = to_cm3_cluster(bank->pmu);
	int err = -ENODEV;

	if (cm3_is_powered(cluster)) {
		bool redirected = enter(cluster);

		err = carry_out(cluster, redirected, batch);
		leave(redirected);
	}
	if (err) {
		if (cluster->ctl_known && (bank->running || batch->running))
			WRITE_ONCE(cluster->power_losses, cluster->power_losses + 1);
		cluster->ctl_known = false;
	}

	/* No interrupt will say that the power is back. */
	bank->must_poll = err || cluster->resting;
	return err;
}
