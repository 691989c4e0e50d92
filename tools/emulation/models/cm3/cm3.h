/* SPDX-License-Identifier: GPL-2.0 */
/* A MIPS Coherence Manager 3.5. Documentation/dev-tools/uncore-pmu/cm3-model.rst describes it. */
#ifndef HW_UNCORE_CM3_H
#define HW_UNCORE_CM3_H

#include "cpu.h"
#include "hw/intc/mips_gic.h"
#include "hw/uncore/traffic.h"

/* Where Boston's firmware puts them. Every cluster sees its own at these addresses. */
#define CM3_GCR_ADDRESS		0x16100000
#define CM3_GIC_ADDRESS		0x16120000
#define CM3_CPC_ADDRESS		0x16200000

#define CM3_MAX_CLUSTERS	4
#define CM3_MAX_CORES		4
#define CM3_MAX_THREADS		4

#define CM3_GCR_GLOBAL_WORDS	(0x800 / 8)
#define CM3_GCR_REV		0x030
#define CM3_GCR_OTHER		0x018

#define CM3_EVENT_CYCLES	0x100

enum cm3_counter_register {
	CM3_CTL,
	CM3_OV,
	CM3_EVENT,
	CM3_CYCL,
	CM3_QUAL0,
	CM3_CNT0,
	CM3_QUAL1,
	CM3_CNT1,
	CM3_COUNTER_REGISTERS
};

/* What nobody has established about the hardware. */
struct cm3_choices {
	bool flag_at_wrap;
	bool flag_returns;
	bool reset_needs_counton;
	bool read_only_counts;
	bool ignore_reserved;
	bool count_own_accesses;
	bool dirty;
};

struct cm3_counters {
	struct traffic_sink sink;
	uint64_t regs[CM3_COUNTER_REGISTERS];
	uint64_t hz;
	int64_t clock_start_ns;
	uint64_t clock_delivered;
	uint64_t cycles_counted;
	QEMUTimer *overflow_timer;
	qemu_irq irq;
};

struct cm3_vp {
	struct cm3_core *core;
	unsigned int id;
	MIPSCPU *cpu;
	uint64_t other;
	uint64_t reset_base;
	/* How far the current redirect lock pair has come */
	bool just_read_rev;
	bool locked_with_rev;
	bool lock_charged;
	bool unlock_due;
};

struct cm3_core {
	struct cm3_cluster *cluster;
	unsigned int id;
	bool powered;
	uint32_t vp_run;
	uint64_t coherence;
	uint64_t reset_ext_base;
	struct cm3_vp vps[CM3_MAX_THREADS];
};

struct cm3_cluster {
	struct cm3 *cm;
	unsigned int id;
	unsigned int num_cores;
	bool powered;
	bool powered_before;
	uint64_t pwrup_ctl;
	uint64_t gcr[CM3_GCR_GLOBAL_WORDS];
	uint64_t redirects;
	MIPSGICState *gic;	/* NULL without cores */
	struct cm3_counters counters;
	struct cm3_core cores[CM3_MAX_CORES];
};

struct cm3 {
	DeviceState parent;
	MemoryRegion gcr;
	MemoryRegion cpc;
	MemoryRegion gic;
	uint32_t num_clusters;
	uint32_t num_threads;
	uint32_t num_counters;
	uint32_t num_iocus;
	uint32_t revision;
	uint32_t off_state;
	uint64_t hz;
	struct cm3_choices choices;
	struct cm3_cluster clusters[CM3_MAX_CLUSTERS];
};

/* A bus access, once it is known which block of which cluster it goes to. */
struct cm3_access {
	struct cm3_vp *by;
	struct cm3_cluster *cluster;
	struct cm3_vp *vp;	/* of a local block; NULL for that of the CM itself */
	bool redirected;
	bool write;
	unsigned int offset;
	unsigned int size;
	uint64_t value;
};

/* One kind of traffic. @attrs has the shape of a qualifier. */
struct cm3_occurrence {
	unsigned int event;
	uint64_t attrs;
};

/* cm3-bus.c */
void cm3_bus_init(struct cm3 *cm);
void cm3_charge_redirect(struct cm3_access *access);
void cm3_read_write(struct cm3_access *access, uint64_t *reg);
void cm3_read_only(struct cm3_access *access, uint64_t value);

/* cm3-commands.c */
void cm3_commands_init(struct cm3 *cm);

/* cm3-counters.c */
extern const char *const cm3_counter_register_names[];
void cm3_counters_init(struct cm3_cluster *cluster, qemu_irq irq);
void cm3_counters_reset(struct cm3_counters *counters, bool dirty);
void cm3_counters_catch_up(struct cm3_counters *counters);
void cm3_counters_update(struct cm3_counters *counters);
void cm3_counters_set_clock(struct cm3_counters *counters, uint64_t hz);
void cm3_counters_access(struct cm3_access *access);

/* cm3-events.c */
struct cm3_occurrence cm3_parse_occurrence(struct traffic_command *cmd);
struct cm3_occurrence cm3_register_request(const struct cm3_access *access);
bool cm3_qualifies(const struct cm3_occurrence *what, uint64_t qualifier, bool ignore_reserved);

/* cm3-gcr.c */
uint64_t cm3_gcr_config(const struct cm3_cluster *cluster);
void cm3_gcr_reset(struct cm3_cluster *cluster);
void cm3_gcr_global_access(struct cm3_access *access);
void cm3_gcr_local_access(struct cm3_access *access);

/* cm3-power.c */
void cm3_power_reset(void *opaque);
void cm3_set_pwrup(struct cm3_cluster *cluster, bool pwrup);
void cm3_cpc_global_access(struct cm3_access *access);
void cm3_cpc_local_access(struct cm3_access *access);

#endif
