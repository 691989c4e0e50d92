// SPDX-License-Identifier: GPL-2.0
/*
 * The device "cm3". It lies over the single-cluster GCR, CPC and GIC of a
 * Boston board, and deals that board's CPUs out to clusters: one to each socket
 * of -smp. Any further clusters have no cores.
 */
#include "qemu/osdep.h"
#include "hw/core/boards.h"
#include "hw/core/qdev-properties.h"
#include "hw/mips/cps.h"
#include "qapi/error.h"
#include "system/reset.h"
#include "cm3.h"

#define OVERFLOW_GIC_INPUT	42

static MIPSGICState *create_gic(unsigned int first_vp, unsigned int num_vps, unsigned int num_irqs)
{
	DeviceState *gic = qdev_new(TYPE_MIPS_GIC);

	qdev_prop_set_uint32(gic, "first-vp", first_vp);
	qdev_prop_set_uint32(gic, "num-vp", num_vps);
	qdev_prop_set_uint32(gic, "num-irq", num_irqs);
	sysbus_realize_and_unref(SYS_BUS_DEVICE(gic), &error_fatal);
	return MIPS_GIC(gic);
}

static void add_cores(struct cm3_cluster *cluster, const CpuTopology *smp, MIPSGICState *board_gic)
{
	unsigned int num_vps = smp->cores * smp->threads, first_vp = cluster->id * num_vps;

	cluster->num_cores = smp->cores;
	cluster->gic = cluster->id ? create_gic(first_vp, num_vps, board_gic->num_irq) : board_gic;

	for (unsigned int i = 0; i < num_vps; i++) {
		struct cm3_core *core = &cluster->cores[i / smp->threads];

		core->cluster = cluster;
		core->id = i / smp->threads;
		core->vps[i % smp->threads] = (struct cm3_vp) {
			.core = core,
			.id = i % smp->threads,
			.cpu = MIPS_CPU(qemu_get_cpu(first_vp + i)),
		};
	}
}

static void cm3_realize(DeviceState *dev, Error **errp)
{
	Object *cps = object_resolve_type_unambiguous(TYPE_MIPS_CPS, errp);
	struct cm3 *cm = container_of(dev, struct cm3, parent);
	const CpuTopology *smp = &current_machine->smp;

	if (!cps)
		return;
	if (cm->num_clusters < smp->sockets || cm->num_clusters > CM3_MAX_CLUSTERS ||
	    smp->cores > CM3_MAX_CORES || smp->threads > CM3_MAX_THREADS) {
		error_setg(errp, "cm3 needs sockets <= clusters <= %d, cores <= %d, threads <= %d",
			   CM3_MAX_CLUSTERS, CM3_MAX_CORES, CM3_MAX_THREADS);
		return;
	}
	if (cm->num_counters > 2 || (cm->revision < 0x900 && cm->num_clusters > 1)) {
		error_setg(errp, "cm3 has up to 2 counters, and one cluster below revision 0x900");
		return;
	}

	cm->num_threads = smp->threads;
	for (unsigned int id = 0; id < cm->num_clusters; id++) {
		struct cm3_cluster *cluster = &cm->clusters[id];
		qemu_irq irq = NULL;

		cluster->cm = cm;
		cluster->id = id;
		if (id < smp->sockets) {
			add_cores(cluster, smp, &MIPS_CPS(cps)->gic);
			irq = qdev_get_gpio_in(DEVICE(cluster->gic), OVERFLOW_GIC_INPUT);
		}
		cm3_counters_init(cluster, irq);
	}
	cm3_bus_init(cm);
	cm3_commands_init(cm);
	qemu_register_reset(cm3_power_reset, cm);
}

static const Property cm3_properties[] = {
	DEFINE_PROP_UINT32("clusters", struct cm3, num_clusters, 1),
	DEFINE_PROP_UINT32("counters", struct cm3, num_counters, 2),
	DEFINE_PROP_UINT32("iocus", struct cm3, num_iocus, 2),
	DEFINE_PROP_UINT32("revision", struct cm3, revision, 0x900),
	DEFINE_PROP_UINT32("off-state", struct cm3, off_state, 0),
	DEFINE_PROP_UINT64("hz", struct cm3, hz, 1800000000),
	DEFINE_PROP_BOOL("flag-at-wrap", struct cm3, choices.flag_at_wrap, false),
	DEFINE_PROP_BOOL("flag-returns", struct cm3, choices.flag_returns, false),
	DEFINE_PROP_BOOL("reset-needs-counton", struct cm3, choices.reset_needs_counton, false),
	DEFINE_PROP_BOOL("read-only-counts", struct cm3, choices.read_only_counts, false),
	DEFINE_PROP_BOOL("ignore-reserved", struct cm3, choices.ignore_reserved, false),
	DEFINE_PROP_BOOL("count-own-accesses", struct cm3, choices.count_own_accesses, false),
	DEFINE_PROP_BOOL("dirty", struct cm3, choices.dirty, false),
};

static void cm3_class_init(ObjectClass *class, const void *data)
{
	DEVICE_CLASS(class)->realize = cm3_realize;
	device_class_set_props(DEVICE_CLASS(class), cm3_properties);
}

static const TypeInfo cm3_types[] = {
	{
		.name = "cm3",
		.parent = TYPE_DEVICE,
		.instance_size = sizeof(struct cm3),
		.class_init = cm3_class_init,
	},
};

DEFINE_TYPES(cm3_types)
