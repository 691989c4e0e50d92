// SPDX-License-Identifier: GPL-2.0
/* The hisi-pmu device: one HiSilicon uncore unit, placed on the virt machine by its properties. */
#include "qemu/osdep.h"
#include "exec/icount.h"
#include "hw/core/qdev-properties.h"
#include "hw/intc/arm_gicv3_common.h"
#include "qapi/error.h"
#include "qapi/util.h"
#include "system/address-spaces.h"
#include "unit.h"

GList *hisi_units;

const char *const hisi_id_names[HISI_IDS] = { "scl-id", "ccl-id", "idx-id", "sub-id", "ch-id" };

static const QEnumLookup triggers = {
	.array = (const char *const []) {
		[HISI_EDGE] = "edge",
		[HISI_FIRST_EDGE] = "first-edge",
		[HISI_LEVEL] = "level",
	},
	.size = HISI_LEVEL + 1,
};

static void init_region(struct hisi_unit *unit, unsigned int index, DeviceState *gic)
{
	struct hisi_region *region = &unit->regions[index];
	uint32_t window = unit->layout->window;

	region->unit = unit;
	if (index < unit->irqs)
		region->irq = qdev_get_gpio_in(gic, unit->spi + index);
	memory_region_init_io(&region->window, OBJECT(unit), &hisi_register_ops, region,
			      unit->parent.id, window);
	memory_region_add_subregion(get_system_memory(), unit->address + index * window,
				    &region->window);
	hisi_list_registers(region);
	hisi_init_counting(region);
	hisi_init_interrupt(region);
}

static void take_defaults(struct hisi_unit *unit)
{
	const struct hisi_layout *layout = unit->layout;

	unit->hid = unit->hid ?: g_strdup(layout->hid);
	unit->size = unit->size ?: layout->window;
	if (!layout->int_status)
		unit->irqs = 0;
	if (layout->version_unknown && unit->unknown_version >= 0)
		unit->version = unit->unknown_version;
	if (unit->version < 0)
		unit->version = layout->version;
}

static void unit_realize(DeviceState *dev, Error **errp)
{
	struct hisi_unit *unit = container_of(dev, struct hisi_unit, parent);
	Object *gic = object_resolve_path_type("", TYPE_ARM_GICV3_COMMON, NULL);

	unit->layout = hisi_find_layout(unit->model);
	if (!unit->layout || !dev->id || !gic) {
		error_setg(errp, "needs an id, a known model and a GICv3");
		return;
	}
	if (unit->access_ns && !icount_enabled()) {
		error_setg(errp, "access-ns needs virtual time");
		return;
	}
	unit->trigger = qapi_enum_parse(&triggers, unit->trigger_name, HISI_EDGE, &error_fatal);
	take_defaults(unit);

	unit->nr_regions = MAX(unit->windows, 1);
	unit->regions = g_new0(struct hisi_region, unit->nr_regions);
	for (int i = 0; i < unit->nr_regions; i++) {
		init_region(unit, i, DEVICE(gic));
		hisi_reset(&unit->regions[i], unit->dirty);
	}
	if (!hisi_units)
		hisi_register_commands();
	hisi_units = g_list_append(hisi_units, unit);
}

static const Property unit_properties[] = {
	DEFINE_PROP_STRING("model", struct hisi_unit, model),
	DEFINE_PROP_STRING("hid", struct hisi_unit, hid),
	DEFINE_PROP_UINT32("uid", struct hisi_unit, uid, 0),
	DEFINE_PROP_INT32("node", struct hisi_unit, node, -1),
	DEFINE_PROP_STRING("scl", struct hisi_unit, ids[0]),
	DEFINE_PROP_STRING("ccl", struct hisi_unit, ids[1]),
	DEFINE_PROP_STRING("idx", struct hisi_unit, ids[2]),
	DEFINE_PROP_STRING("sub", struct hisi_unit, ids[3]),
	DEFINE_PROP_STRING("ch", struct hisi_unit, ids[4]),
	DEFINE_PROP_UINT64("address", struct hisi_unit, address, 0),
	DEFINE_PROP_UINT32("size", struct hisi_unit, size, 0),
	DEFINE_PROP_UINT32("windows", struct hisi_unit, windows, 1),
	DEFINE_PROP_UINT32("spi", struct hisi_unit, spi, 0),
	DEFINE_PROP_UINT32("irqs", struct hisi_unit, irqs, 1),
	DEFINE_PROP_INT64("identifier", struct hisi_unit, version, -1),
	DEFINE_PROP_BOOL("dead", struct hisi_unit, dead, false),

	DEFINE_PROP_UINT32("filler", struct hisi_unit, filler, 0xa5c396e1),
	DEFINE_PROP_ON_OFF_AUTO("enabled", struct hisi_unit, enabled, ON_OFF_AUTO_AUTO),
	DEFINE_PROP_BOOL("masked", struct hisi_unit, masked, true),
	DEFINE_PROP_BOOL("dirty", struct hisi_unit, dirty, false),
	DEFINE_PROP_UINT8("noc-channel", struct hisi_unit, noc_channel, 7),
	DEFINE_PROP_BOOL("masked-status", struct hisi_unit, masked_status, false),
	DEFINE_PROP_STRING("trigger", struct hisi_unit, trigger_name),
	DEFINE_PROP_BOOL("high-bits", struct hisi_unit, high_bits, false),
	DEFINE_PROP_BOOL("filter-cycles", struct hisi_unit, filter_cycles, false),
	DEFINE_PROP_BOOL("saturate", struct hisi_unit, saturate, false),
	DEFINE_PROP_UINT32("flush-ns", struct hisi_unit, flush_ns, 0),
	DEFINE_PROP_BOOL("first-use", struct hisi_unit, first_use, true),
	DEFINE_PROP_INT64("version", struct hisi_unit, unknown_version, -1),
	DEFINE_PROP_UINT32("access-ns", struct hisi_unit, access_ns, 0),
};

static void unit_class_init(ObjectClass *class, const void *data)
{
	DEVICE_CLASS(class)->realize = unit_realize;
	device_class_set_props(DEVICE_CLASS(class), unit_properties);
}

static const TypeInfo unit_types[] = {
	{
		.name = "hisi-pmu",
		.parent = TYPE_DEVICE,
		.instance_size = sizeof(struct hisi_unit),
		.class_init = unit_class_init,
	},
};

DEFINE_TYPES(unit_types)
