/* SPDX-License-Identifier: GPL-2.0 */
/* A unit's control registers: changing fields in them, and noticing when they were lost. */
#ifndef HISI_UNCORE_REGISTERS_H
#define HISI_UNCORE_REGISTERS_H

#include <linux/types.h>

/* The most that any unit needs: HHA v1 has two registers of enables and four of event codes. */
#define HISI_MAX_WATCHES	6

/* One bit of a register. A unit that lacks it leaves the mask 0. */
struct hisi_bit {
	u32 offset;
	u32 mask;
};

/**
 * struct hisi_edit - A change to one register
 * @offset: the register
 * @mask: the bits to change. If that is all of them, the register is not read.
 * @value: their new value
 * @watched: those of them that are known to read back, and so can reveal a reset
 */
struct hisi_edit {
	u32 offset;
	u32 mask;
	u32 value;
	u32 watched;
};

/**
 * struct hisi_watch - What a register must read as, unless the unit has been reset
 * @offset: the register
 * @mask: the bits that we have written and that read back
 * @value: their value
 * @is_checked: the register has been read or written since hisi_begin_access(), so
 *	another read would tell nothing
 */
struct hisi_watch {
	u32 offset;
	u32 mask;
	u32 value;
	bool is_checked;
};

/**
 * struct hisi_registers - One window of registers
 * @base: where it is mapped
 * @global_enable: the unit's global enable
 * @is_lost: a register has been found changed, so no further edit is made
 * @is_confirmed: a register has been found with a value that a reset would not leave
 * @nr_edits: the length of @edits
 * @edits: changes that wait, so that a register is written once for all its fields
 * @nr_watches: the length of @watches
 * @watches: the registers that can reveal a reset
 */
struct hisi_registers {
	void __iomem *base;
	struct hisi_bit global_enable;
	bool is_lost;
	bool is_confirmed;
	unsigned int nr_edits;
	struct hisi_edit edits[8];
	unsigned int nr_watches;
	struct hisi_watch watches[HISI_MAX_WATCHES];
};

void hisi_begin_access(struct hisi_registers *regs, bool forget_values);
void hisi_modify(struct hisi_registers *regs, struct hisi_edit edit);
void hisi_stage(struct hisi_registers *regs, struct hisi_edit edit);
void hisi_apply_staged(struct hisi_registers *regs);
void hisi_check_programming(struct hisi_registers *regs, u32 enables);

#endif
