/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The performance counters in the global debug block of a CM3: a cycle counter
 * and two programmable counters.
 */
#ifndef __MIPS_ASM_MIPS_CM_PMU_H__
#define __MIPS_ASM_MIPS_CM_PMU_H__

#include <linux/bitfield.h>
#include <linux/bits.h>

#include <asm/barrier.h>
#include <asm/mips-cps.h>

/* The block of GCR_Cx_OTHER that shows a debug block in the core-other window */
#define CM_GCR_Cx_OTHER_BLOCK_DEBUG		2

/**
 * mips_cm_select_other_block() - Show another block in the locked core-other window
 * @cluster: the cluster that mips_cm_lock_other() was given, which must not be this CPU's
 * @block: the global or the debug block
 *
 * This saves unlocking and locking again, which takes two more register accesses.
 */
static inline void mips_cm_select_other_block(unsigned int cluster, unsigned int block)
{
	write_gcr_cl_other(CM_GCR_Cx_OTHER_CLUSTER_EN | CM_GCR_Cx_OTHER_GIC_EN |
			   FIELD_PREP(CM_GCR_Cx_OTHER_CLUSTER, cluster) |
			   FIELD_PREP(CM_GCR_Cx_OTHER_BLOCK, block));

	/* The window must show the new block before any access to it. */
	mb();
}

/* Accessors for this cluster's registers */
#define GCR_DB_ACCESSOR_RW(sz, off, name)				\
	CPS_ACCESSOR_RW(gcr, sz, MIPS_CM_GDB_OFS + (off), db_##name)

/* Accessors for those of the cluster that mips_cm_lock_other() has selected */
#define GCR_DB_REDIR_ACCESSOR_RW(sz, off, name)				\
	CPS_ACCESSOR_RW(gcr, sz, MIPS_CM_COCB_OFS + (off), redir_db_##name)

/* GCR_DB_PC_CTL - Start, stop & zero the performance counters */
GCR_DB_ACCESSOR_RW(32, 0x100, pc_ctl)
GCR_DB_REDIR_ACCESSOR_RW(32, 0x100, pc_ctl)
#define CM_GCR_DB_PC_CTL_PERF_INT_EN		BIT(30)
#define CM_GCR_DB_PC_CTL_PERF_OVF_STOP		BIT(29)
#define CM_GCR_DB_PC_CTL_P1_RESET		BIT(9)
#define CM_GCR_DB_PC_CTL_P1_COUNTON		BIT(8)
#define CM_GCR_DB_PC_CTL_P0_RESET		BIT(7)
#define CM_GCR_DB_PC_CTL_P0_COUNTON		BIT(6)
#define CM_GCR_DB_PC_CTL_CYCL_CNT_RESET		BIT(5)
#define CM_GCR_DB_PC_CTL_CYCL_CNT_COUNTON	BIT(4)
#define CM_GCR_DB_PC_CTL_PERF_NUM_CNT		GENMASK(3, 0)

/* GCR_DB_PC_OV - Performance counter overflow flags, write 1 to clear */
GCR_DB_ACCESSOR_RW(32, 0x120, pc_ov)
GCR_DB_REDIR_ACCESSOR_RW(32, 0x120, pc_ov)
#define CM_GCR_DB_PC_OV_P1_OF			BIT(2)
#define CM_GCR_DB_PC_OV_P0_OF			BIT(1)
#define CM_GCR_DB_PC_OV_CYCL_CNT_OF		BIT(0)

/* GCR_DB_PC_EVENT - Select the event of each programmable counter */
GCR_DB_ACCESSOR_RW(32, 0x130, pc_event)
GCR_DB_REDIR_ACCESSOR_RW(32, 0x130, pc_event)
#define CM_GCR_DB_PC_EVENT_P1_EVENT		GENMASK(15, 8)
#define CM_GCR_DB_PC_EVENT_P0_EVENT		GENMASK(7, 0)

/* GCR_DB_PC_CYCL - Count of CM clock cycles */
GCR_DB_ACCESSOR_RW(32, 0x180, pc_cycl)
GCR_DB_REDIR_ACCESSOR_RW(32, 0x180, pc_cycl)

/* GCR_DB_PC_QUALn - Narrow down the event of a programmable counter */
GCR_DB_ACCESSOR_RW(64, 0x190, pc_qual0)
GCR_DB_REDIR_ACCESSOR_RW(64, 0x190, pc_qual0)
GCR_DB_ACCESSOR_RW(64, 0x1a0, pc_qual1)
GCR_DB_REDIR_ACCESSOR_RW(64, 0x1a0, pc_qual1)

/* GCR_DB_PC_CNTn - Count of a programmable counter */
GCR_DB_ACCESSOR_RW(32, 0x198, pc_cnt0)
GCR_DB_REDIR_ACCESSOR_RW(32, 0x198, pc_cnt0)
GCR_DB_ACCESSOR_RW(32, 0x1a8, pc_cnt1)
GCR_DB_REDIR_ACCESSOR_RW(32, 0x1a8, pc_cnt1)

#endif /* __MIPS_ASM_MIPS_CM_PMU_H__ */
