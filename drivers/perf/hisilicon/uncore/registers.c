// SPDX-License-Identifier: GPL-2.0
/*
 * Changing fields of control registers, and noticing when they were lost.
 *
 * The registers lie inside a live cache, link or memory controller. Their other
 * bits may control that block, and firmware may change those at any time, so
 * each change is a read-modify-write. That read also shows, for free, whether the
 * register still holds what we last wrote to it.
 *
 * Accesses to one device stay in order and no DMA is involved, so all are relaxed.
 */

#include <linux/array_size.h>
#include <linux/io.h>
#include <linux/limits.h>

#include "registers.h"

static struct hisi_watch *find_watch(struct hisi_registers *regs, u32 offset)
{
	for (unsigned int i = 0; i < regs->nr_watches; i++)
		if (regs->watches[i].offset == offset)
			return &regs->watches[i];
	return NULL;
}

/*
 * Would it prove something new to find this register unchanged?
 *
 * Reset values are not published, so all zeros or all ones prove little. Nor does
 * the global enable, which an L3C sets at reset.
 */
static bool can_confirm(const struct hisi_registers *regs, const struct hisi_watch *watch)
{
	u32 mask = watch->mask;

	if (watch->offset == regs->global_enable.offset)
		mask &= ~regs->global_enable.mask;
	return !watch->is_checked && (watch->value & mask) && (~watch->value & mask);
}

static u32 read_and_check(struct hisi_registers *regs, u32 offset)
{
	struct hisi_watch *watch = find_watch(regs, offset);
	u32 value = readl_relaxed(regs->base + offset);

	if (!watch)
		return value;

	if ((value & watch->mask) != watch->value)
		regs->is_lost = true;
	else if (can_confirm(regs, watch))
		regs->is_confirmed = true;
	watch->is_checked = true;
	return value;
}

static void watch_bits(struct hisi_registers *regs, const struct hisi_edit *edit)
{
	struct hisi_watch *watch = find_watch(regs, edit->offset);

	if (!watch) {
		if (regs->nr_watches == ARRAY_SIZE(regs->watches))
			return;
		watch = &regs->watches[regs->nr_watches++];
		*watch = (struct hisi_watch) { .offset = edit->offset };
	}
	watch->is_checked = true;
	watch->mask |= edit->watched;
	watch->value = (watch->value & ~edit->watched) | (edit->value & edit->watched);
}

/* Begin a series of accesses. With @forget_values, the registers may hold anything. */
void hisi_begin_access(struct hisi_registers *regs, bool forget_values)
{
	regs->is_lost = false;
	regs->is_confirmed = false;
	if (forget_values)
		regs->nr_watches = 0;
	for (unsigned int i = 0; i < regs->nr_watches; i++)
		regs->watches[i].is_checked = false;
}

/* Make @edit now, ahead of any that are staged. */
void hisi_modify(struct hisi_registers *regs, struct hisi_edit edit)
{
	if (regs->is_lost || !edit.mask)
		return;

	if (edit.mask == U32_MAX) {
		writel_relaxed(edit.value, regs->base + edit.offset);
	} else {
		u32 old = read_and_check(regs, edit.offset);
		u32 value = (old & ~edit.mask) | edit.value;

		if (value != old && !regs->is_lost)
			writel_relaxed(value, regs->base + edit.offset);
	}
	if (edit.watched)
		watch_bits(regs, &edit);
}

/* Make the staged edits, in the order in which their registers were first staged. */
void hisi_apply_staged(struct hisi_registers *regs)
{
	for (unsigned int i = 0; i < regs->nr_edits; i++)
		hisi_modify(regs, regs->edits[i]);
	regs->nr_edits = 0;
}

/* Keep @edit for hisi_apply_staged(), merged with others for the same register. */
void hisi_stage(struct hisi_registers *regs, struct hisi_edit edit)
{
	for (unsigned int i = 0; i < regs->nr_edits; i++) {
		struct hisi_edit *staged = &regs->edits[i];

		if (staged->offset != edit.offset)
			continue;
		staged->mask |= edit.mask;
		staged->value = (staged->value & ~edit.mask) | edit.value;
		staged->watched |= edit.watched;
		return;
	}

	if (regs->nr_edits == ARRAY_SIZE(regs->edits))
		hisi_apply_staged(regs);
	regs->edits[regs->nr_edits++] = edit;
}

/*
 * Set regs->is_lost if the unit has been reset, with at most one read. @enables is
 * the register that enables a counter in use. It is the best one to look at,
 * unless all of its counters are on.
 */
void hisi_check_programming(struct hisi_registers *regs, u32 enables)
{
	struct hisi_watch *best = find_watch(regs, enables);

	if (regs->is_lost || regs->is_confirmed || !best)
		return;

	for (unsigned int i = 0; i < regs->nr_watches && !can_confirm(regs, best); i++)
		if (can_confirm(regs, &regs->watches[i]))
			best = &regs->watches[i];
	if (!best->is_checked)
		read_and_check(regs, best->offset);
}
