// SPDX-License-Identifier: GPL-2.0
/* The Cluster Power Controller: which VPs run, and which cores and CMs have power. */
#include "qemu/osdep.h"
#include "cm3.h"

#define CPC_PWRUP_CTL		0x030
#define CPC_CONFIG		0x138

#define CPC_CMD			0x000
#define CPC_STAT_CONF		0x008
#define CPC_VP_STOP		0x020
#define CPC_VP_RUN		0x028
#define CPC_VP_RUNNING		0x030
#define CPC_LOCAL_CONFIG	0x090

#define CMD_POWER_DOWN		2
#define CMD_POWER_UP		3
#define CMD_RESET		4

#define SEQSTATE_SHIFT		19
#define SEQSTATE_D0		0
#define SEQSTATE_U5		6
#define SEQSTATE_U6		7
#define CLKGAT_IMPL		BIT(17)
#define PWRDN_IMPL		BIT(16)

#define CM_PWRUP		BIT(0)

#define RESET_BASE_PHYSICAL	BIT(1)
#define XKPHYS_UNCACHED		0x9000000000000000ULL

/* A reset leaves a CPU halted with all interrupts masked, so that none can wake it. */
static void stop_vp(CPUState *cpu, run_on_cpu_data unused)
{
	cpu_reset(cpu);
}

static void start_vp(CPUState *cpu, run_on_cpu_data data)
{
	const struct cm3_vp *vp = data.host_ptr;
	uint64_t base = vp->reset_base & MAKE_64BIT_MASK(12, 36);
	CPUMIPSState *env = cpu_env(cpu);

	env->exception_base = vp->reset_base & RESET_BASE_PHYSICAL ? XKPHYS_UNCACHED | base :
								     (int32_t)base;
	cpu_reset(cpu);
	env->CP0_CMGCRBase = CM3_GCR_ADDRESS >> 4;
	env->CP0_GlobalNumber = vp->core->cluster->id << 16 | vp->core->id << 8 | vp->id;
	/* Linux expects the Count registers of all CPUs to agree. */
	env->CP0_Count = cpu_env(first_cpu)->CP0_Count;
	cpu->halted = 0;
}

static uint32_t running_vps(const struct cm3_core *core)
{
	return core->powered ? core->vp_run : 0;
}

static void update_cm_power(struct cm3_cluster *cluster)
{
	bool powered = cluster->pwrup_ctl & CM_PWRUP;

	for (unsigned int i = 0; i < cluster->num_cores; i++)
		powered |= cluster->cores[i].powered;
	if (powered == cluster->powered)
		return;

	cluster->powered = powered;
	cm3_gcr_reset(cluster);
	cm3_counters_reset(&cluster->counters,
			   cluster->cm->choices.dirty && !cluster->powered_before);
	cluster->powered_before = true;
}

static void set_core(struct cm3_core *core, bool powered, uint32_t vp_run)
{
	unsigned int threads = core->cluster->cm->num_threads;
	uint32_t before = running_vps(core), after;

	core->powered = powered;
	core->vp_run = extract32(vp_run, 0, threads);
	if (!powered)
		core->coherence = 0;
	after = running_vps(core);

	for (unsigned int i = 0; i < threads; i++)
		if ((before ^ after) & BIT(i))
			async_run_on_cpu(CPU(core->vps[i].cpu), after & BIT(i) ? start_vp : stop_vp,
					 RUN_ON_CPU_HOST_PTR(&core->vps[i]));
	update_cm_power(core->cluster);
}

void cm3_set_pwrup(struct cm3_cluster *cluster, bool pwrup)
{
	cluster->pwrup_ctl = pwrup ? CM_PWRUP : 0;
	update_cm_power(cluster);
}

/* The board resets the CPUs, and starts the first. */
void cm3_power_reset(void *opaque)
{
	struct cm3 *cm = opaque;

	for (unsigned int id = 0; id < cm->num_clusters; id++) {
		struct cm3_cluster *cluster = &cm->clusters[id];

		for (unsigned int i = 0; i < cluster->num_cores; i++)
			cluster->cores[i].powered = false;
		cm3_set_pwrup(cluster, false);
	}
	cm->clusters[0].cores[0].powered = true;
	cm->clusters[0].cores[0].vp_run = BIT(0);
	update_cm_power(&cm->clusters[0]);
}

static void run_command(struct cm3_core *core, unsigned int command)
{
	uint64_t pwrup_ctl = core->cluster->pwrup_ctl;

	switch (command) {
	case CMD_POWER_DOWN:
		set_core(core, false, core->vp_run);
		break;
	case CMD_RESET:
		/* Resetting its only core does not take the CM down. */
		core->cluster->pwrup_ctl = CM_PWRUP;
		set_core(core, false, core->vp_run);
		core->cluster->pwrup_ctl = pwrup_ctl;
		set_core(core, true, core->vp_run);
		break;
	case CMD_POWER_UP:
		set_core(core, true, core->vp_run);
		break;
	default:
		traffic_complain("cm3: CPC command %u is not modelled", command);
	}
}

static void charge_power_check(struct cm3_access *access)
{
	if (access->write)
		return;
	cm3_charge_redirect(access);
	traffic_count_access(TRAFFIC_READ);
}

static void report_state(struct cm3_access *access, unsigned int state)
{
	cm3_read_only(access, extract32(state, 0, 4) << SEQSTATE_SHIFT | CLKGAT_IMPL | PWRDN_IMPL);
}

void cm3_cpc_global_access(struct cm3_access *access)
{
	switch (ROUND_DOWN(access->offset, 8)) {
	case CPC_PWRUP_CTL:
		charge_power_check(access);
		cm3_read_write(access, &access->cluster->pwrup_ctl);
		update_cm_power(access->cluster);
		break;
	case CPC_CONFIG:
		cm3_read_only(access, cm3_gcr_config(access->cluster));
		break;
	}
}

static void write_core(struct cm3_core *core, unsigned int offset, uint32_t value)
{
	switch (offset) {
	case CPC_CMD:
		run_command(core, extract32(value, 0, 4));
		break;
	case CPC_VP_STOP:
		set_core(core, core->powered, core->vp_run & ~value);
		break;
	case CPC_VP_RUN:
		set_core(core, core->powered, core->vp_run | value);
		break;
	}
}

void cm3_cpc_local_access(struct cm3_access *access)
{
	struct cm3_cluster *cluster = access->cluster;

	if (!access->vp) {
		charge_power_check(access);
		if (access->offset == CPC_STAT_CONF)
			report_state(access,
				     cluster->powered ? SEQSTATE_U5 : cluster->cm->off_state);
	} else if (access->write) {
		write_core(access->vp->core, access->offset, access->value);
	} else if (access->offset == CPC_STAT_CONF) {
		report_state(access, access->vp->core->powered ? SEQSTATE_U6 : SEQSTATE_D0);
	} else if (access->offset == CPC_VP_RUNNING) {
		access->value = running_vps(access->vp->core);
	} else if (access->offset == CPC_LOCAL_CONFIG) {
		access->value = cluster->cm->num_threads - 1;
	}
}
