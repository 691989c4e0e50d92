// SPDX-License-Identifier: GPL-2.0
/* The units as firmware describes them in the DSDT. */
#include "qemu/osdep.h"
#include "hw/intc/arm_gic_common.h"
#include "qemu/cutils.h"
#include "acpi.h"
#include "unit.h"

#define DEVICE_PROPERTIES_UUID	"DAFFD814-6EBA-4D8C-8A91-BC9BBF4AA301"

static Aml *resources(struct hisi_unit *unit)
{
	AmlLevelAndEdge trigger = unit->trigger == HISI_LEVEL ? AML_LEVEL : AML_EDGE;
	Aml *template = aml_resource_template();

	for (int i = 0; i < unit->windows; i++) {
		uint64_t base = unit->address + i * unit->layout->window;

		aml_append(template, aml_qword_memory(AML_POS_DECODE, AML_MIN_FIXED, AML_MAX_FIXED,
						      AML_NON_CACHEABLE, AML_READ_WRITE, 0, base,
						      base + unit->size - 1, 0, unit->size));
	}
	for (int i = 0; i < unit->irqs; i++) {
		uint32_t intid = GIC_INTERNAL + unit->spi + i;

		aml_append(template, aml_interrupt(AML_CONSUMER, trigger, AML_ACTIVE_HIGH,
						   AML_EXCLUSIVE, &intid, 1));
	}
	return template;
}

/* An id that is not a number goes in as a string, as broken firmware might have it. */
static Aml *property(const char *name, const char *text)
{
	Aml *pair = aml_package(2);
	uint64_t id;

	aml_append(pair, aml_string("hisilicon,%s", name));
	aml_append(pair, parse_uint_full(text, 0, &id) ? aml_string("%s", text) : aml_int(id));
	return pair;
}

static Aml *device_data(struct hisi_unit *unit)
{
	Aml *data = aml_package(2), *properties;
	unsigned int count = 0;

	for (int i = 0; i < HISI_IDS; i++)
		count += !!unit->ids[i];
	properties = aml_package(count);
	for (int i = 0; i < HISI_IDS; i++)
		if (unit->ids[i])
			aml_append(properties, property(hisi_id_names[i], unit->ids[i]));

	aml_append(data, aml_touuid(DEVICE_PROPERTIES_UUID));
	aml_append(data, properties);
	return data;
}

void hisi_pmu_build_aml(Aml *scope)
{
	unsigned int number = 0;

	for (GList *link = hisi_units; link; link = link->next) {
		struct hisi_unit *unit = link->data;
		Aml *device = aml_device("H%03X", number++);

		aml_append(device, aml_name_decl("_HID", aml_string("%s", unit->hid)));
		aml_append(device, aml_name_decl("_UID", aml_int(unit->uid)));
		if (unit->node >= 0)
			aml_append(device, aml_name_decl("_PXM", aml_int(unit->node)));
		aml_append(device, aml_name_decl("_CRS", resources(unit)));
		aml_append(device, aml_name_decl("_DSD", device_data(unit)));
		aml_append(scope, device);
	}
}
