// SPDX-License-Identifier: GPL-2.0
/* The counter registers: carrying out the core's batches. */

#include <linux/bitfield.h>
#include <linux/cleanup.h>
#include <linux/irqflags.h>

#include <asm/mips-cm-pmu.h>

#include "cm3.h"

/* Use these only between cm3_connect() and cm3_disconnect(). */
#define read_pc(cluster, reg) \
	(cm3_is_local(cluster) ? read_gcr_db_pc_##reg() : read_gcr_redir_db_pc_##reg())
#define write_pc(cluster, reg, value) \
	((cm3_is_local(cluster) ? write_gcr_db_pc_##reg : write_gcr_redir_db_pc_##reg)(value))

#define ALL_SLOTS	GENMASK(CM3_NR_SLOTS - 1, 0)

static const u32 count_on_bits[CM3_NR_SLOTS] = {
	[CM3_CYCLES]	= CM_GCR_DB_PC_CTL_CYCL_CNT_COUNTON,
	[CM3_P0]	= CM_GCR_DB_PC_CTL_P0_COUNTON,
	[CM3_P1]	= CM_GCR_DB_PC_CTL_P1_COUNTON,
};

static const u32 reset_bits[CM3_NR_SLOTS] = {
	[CM3_CYCLES]	= CM_GCR_DB_PC_CTL_CYCL_CNT_RESET,
	[CM3_P0]	= CM_GCR_DB_PC_CTL_P0_RESET,
	[CM3_P1]	= CM_GCR_DB_PC_CTL_P1_RESET,
};

static u32 ctl_bits(const u32 *table, unsigned long slots)
{
	unsigned int slot;
	u32 bits = 0;

	for_each_set_bit(slot, &slots, CM3_NR_SLOTS)
		bits |= table[slot];
	return bits;
}

/* Returns the slots that @cluster has, or 0 if it has no power. This can run beside a batch. */
unsigned int cm3_find_slots(struct cm3_cluster *cluster)
{
	unsigned int slots = READ_ONCE(cluster->present_slots);

	if (slots && cm3_has_online_cpu(cluster))
		return slots;

	guard(irqsave)();
	if (!cm3_connect(cluster))
		return 0;

	if (!slots) {
		/* The field leaves out the cycle counter, which is slot 0. */
		u32 ctl = read_pc(cluster, ctl);
		u32 last_slot = FIELD_GET(CM_GCR_DB_PC_CTL_PERF_NUM_CNT, ctl);

		slots = GENMASK(last_slot, 0) & ALL_SLOTS;
		WRITE_ONCE(cluster->present_slots, slots);
	}
	cm3_disconnect(cluster);
	return slots;
}

/* A power cycle zeroes and stops every counter, so their COUNTON bits tell of it. */
static bool has_lost_programming(struct cm3_cluster *cluster)
{
	return (read_pc(cluster, ctl) ^ cluster->ctl) & ctl_bits(count_on_bits, ALL_SLOTS);
}

/* Earlier software may have left counters running, or set them to stop on an overflow. */
static void stop_all(struct cm3_cluster *cluster)
{
	write_pc(cluster, ctl, 0);
	cluster->ctl = 0;
	cluster->stuck_flags = 0;
}

/*
 * In one write, make just the slots in @running count, and zero those in @start.
 * The RESET bit of a counter is known to work only along with its COUNTON.
 */
static void set_running(struct cm3_cluster *cluster, unsigned long running, unsigned long start)
{
	u32 ctl = ctl_bits(count_on_bits, running);

	cluster->stuck_flags &= ~start;
	if (cluster->bank.irq && running && !cluster->stuck_flags)
		ctl |= CM_GCR_DB_PC_CTL_PERF_INT_EN;

	if (start || ctl != cluster->ctl)
		write_pc(cluster, ctl, ctl | ctl_bits(reset_bits, start));
	cluster->ctl = ctl;
}

static u32 read_counter(struct cm3_cluster *cluster, enum cm3_slot slot)
{
	switch (slot) {
	case CM3_P0:
		return read_pc(cluster, cnt0);
	case CM3_P1:
		return read_pc(cluster, cnt1);
	default:
		return read_pc(cluster, cycl);
	}
}

static void read_counters(struct cm3_cluster *cluster, struct uncore_batch *batch)
{
	unsigned int slot;

	for_each_set_bit(slot, batch->read, CM3_NR_SLOTS) {
		batch->readings[slot] = read_counter(cluster, slot);
		if (batch->readings[slot] != U32_MAX)
			__clear_bit(slot, &cluster->stuck_flags);
	}
}

/*
 * A flag may rise again for as long as its counter rests at 0xffffffff. The
 * interrupt is then kept masked until that counter is seen to have moved on. No
 * count depends on it.
 */
static void clear_overflow_flags(struct cm3_cluster *cluster)
{
	write_pc(cluster, ov, ALL_SLOTS);
	cluster->stuck_flags = read_pc(cluster, ov) & ALL_SLOTS;
}

/*
 * The slots that start are stopped at this point. The event comes before the
 * qualifier because that is the order which has run on silicon.
 */
static void select_events(struct cm3_cluster *cluster, const struct uncore_batch *batch)
{
	const struct uncore_slot *slots = batch->slots;

	if (batch->start & ~BIT(CM3_CYCLES))
		write_pc(cluster, event,
			 FIELD_PREP(CM_GCR_DB_PC_EVENT_P0_EVENT, slots[CM3_P0].code) |
			 FIELD_PREP(CM_GCR_DB_PC_EVENT_P1_EVENT, slots[CM3_P1].code));
	if (batch->start & BIT(CM3_P0))
		write_pc(cluster, qual0, slots[CM3_P0].filter);
	if (batch->start & BIT(CM3_P1))
		write_pc(cluster, qual1, slots[CM3_P1].filter);
}

static int run_batch(struct cm3_cluster *cluster, struct uncore_batch *batch)
{
	/* Writing CTL would hide a loss, so a batch that reprograms has to check first. */
	if (batch->reprogram && batch->was_running && has_lost_programming(cluster))
		return -ESTALE;

	if (batch->reset)
		stop_all(cluster);
	else if (batch->stop)
		set_running(cluster, batch->was_running & ~batch->stop, 0);

	read_counters(cluster, batch);
	if (!batch->reprogram && uncore_readings_need_check(batch) && has_lost_programming(cluster))
		return -ESTALE;

	if (batch->interrupt)
		clear_overflow_flags(cluster);
	select_events(cluster, batch);
	set_running(cluster, batch->running, batch->start);
	return 0;
}

int cm3_access(struct uncore_bank_desc *bank, struct uncore_batch *batch)
{
	struct cm3_cluster *cluster = container_of(bank, struct cm3_cluster, bank);
	int err;

	if (cm3_connect(cluster)) {
		err = run_batch(cluster, batch);
		cm3_disconnect(cluster);
		cluster->reported_off = false;
	} else {
		err = cm3_report_no_power(cluster);
	}

	if (err && batch->was_running)
		WRITE_ONCE(cluster->power_losses, cluster->power_losses + 1);
	return err;
}
