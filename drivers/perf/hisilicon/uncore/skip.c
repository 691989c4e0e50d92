// SPDX-License-Identifier: GPL-2.0
/*
 * Units that must never be touched.
 *
 * On several Kunpeng 920 desktops, firmware lists a DDRC for each memory channel,
 * but the first access to one without a DIMM hangs the machine. Nothing tells us
 * which those are.
 */

#include <linux/acpi.h>
#include <linux/dmi.h>
#include <linux/moduleparam.h>
#include <linux/property.h>
#include <linux/seq_buf.h>
#include <linux/string.h>

#include "hisi.h"

#define PARAMETER	KBUILD_MODNAME ".skip"
#define SEPARATORS	", \t\n"

static char *skip;
module_param(skip, charp, 0444);
MODULE_PARM_DESC(skip, "Units (such as ddrc) or PMUs (such as hisi_sccl1_ddrc2) never to touch, separated by commas. Replaces the default, which is ddrc on some desktops, unless the list has 'default'.");

#define DEFAULT_WORD	"default"

static bool skips_ddrcs_by_default;

static const struct dmi_system_id dead_ddrc_machines[] __initconst = {
	{
		/* D920S10 and D920L11K, whose vendor and product are placeholders */
		.matches = { DMI_MATCH(DMI_BOARD_NAME, "Kunpeng Desktop Board") },
	}, {
		/* W510 */
		.matches = {
			DMI_MATCH(DMI_SYS_VENDOR, "HUAWEI"),
			DMI_MATCH(DMI_PRODUCT_NAME, "PGU-WBY0"),
		},
	}, {
		.matches = { DMI_MATCH(DMI_PRODUCT_NAME, "TK630") },
	},
	{}
};

/* One name of the list. It is not terminated, as the list is shown in sysfs and must stay whole. */
struct word {
	const char *text;
	int length;
};

static const char *skip_list(void)
{
	return skip ?: DEFAULT_WORD;
}

/* Step to the next name, starting from an empty word at the head of the list. */
static bool next_word(struct word *word)
{
	word->text += word->length;
	word->text += strspn(word->text, SEPARATORS);
	word->length = strcspn(word->text, SEPARATORS);
	return word->length;
}

static bool word_is(const struct word *word, const char *name)
{
	return name && !strncasecmp(word->text, name, word->length) && !name[word->length];
}

static bool names_unit(const struct word *word, const struct hisi_unit *unit)
{
	return word_is(word, unit->naming->unit) || word_is(word, unit->naming->family);
}

/*
 * As in perf, a name without the sub-id stands for all parts of a unit. That also
 * spares us reading a DDRC's VERSION to learn whether its name has a sub-id.
 */
static bool names_pmu(const struct word *word, struct fwnode_handle *node,
		      const struct hisi_unit *unit)
{
	char name[HISI_NAME_SIZE];
	struct hisi_place place;

	if (hisi_read_place(node, unit->naming, &place))
		return false;

	return word_is(word, hisi_format_name(name, unit->naming, &place, true)) ||
	       word_is(word, hisi_format_name(name, unit->naming, &place, false));
}

bool hisi_is_skipped(struct device *dev, const struct hisi_unit *unit)
{
	struct word word = { skip_list() };

	if (skips_ddrcs_by_default && unit->naming == hisi_ddrc_v1.naming)
		return true;

	while (next_word(&word))
		if (names_unit(&word, unit) || names_pmu(&word, dev_fwnode(dev), unit))
			return true;
	return false;
}

static const struct hisi_unit *__init unit_of_id(const struct acpi_device_id *id)
{
	return (const struct hisi_unit *)id->driver_data;
}

static bool __init is_known(const struct word *word, const struct acpi_device_id *ids)
{
	struct acpi_device *adev;
	bool found = false;

	for (const struct acpi_device_id *id = ids; id->id[0]; id++) {
		found |= names_unit(word, unit_of_id(id));
		for_each_acpi_dev_match(adev, id->id, NULL, -1)
			found |= names_pmu(word, acpi_fwnode_handle(adev), unit_of_id(id));
	}
	return found;
}

static void __init list_valid_names(const struct acpi_device_id *ids)
{
	DECLARE_SEQ_BUF(units, 128);
	char name[HISI_NAME_SIZE];
	struct acpi_device *adev;
	struct hisi_place place;

	for (const struct acpi_device_id *id = ids; id->id[0]; id++)
		if (id == ids || unit_of_id(id)->naming != unit_of_id(id - 1)->naming)
			seq_buf_printf(&units, " %s", unit_of_id(id)->naming->unit);
	pr_err(PARAMETER ": valid names are %s, the PMUs below, and the units%s\n", DEFAULT_WORD,
	       seq_buf_str(&units));

	for (const struct acpi_device_id *id = ids; id->id[0]; id++) {
		const struct hisi_naming *naming = unit_of_id(id)->naming;

		for_each_acpi_dev_match(adev, id->id, NULL, -1)
			if (!hisi_read_place(acpi_fwnode_handle(adev), naming, &place))
				pr_err(PARAMETER ": this machine has %s\n",
				       hisi_format_name(name, naming, &place, true));
	}
}

/*
 * Settle what to skip among the devices of @ids, in which the versions of a unit
 * are adjacent. A misspelt name might let the machine hang, so it fails the load.
 */
int __init hisi_skip_init(const struct acpi_device_id *ids)
{
	struct word word = { skip_list() };

	while (next_word(&word)) {
		if (word_is(&word, DEFAULT_WORD)) {
			skips_ddrcs_by_default = dmi_check_system(dead_ddrc_machines);
		} else if (!is_known(&word, ids)) {
			pr_err(PARAMETER ": '%.*s' is neither a unit nor a PMU of this machine\n",
			       word.length, word.text);
			list_valid_names(ids);
			return -EINVAL;
		}
	}

	if (skips_ddrcs_by_default)
		pr_notice("%s: skipping all DDRCs, as one without a DIMM hangs this machine; to use the others, name only the empty ones in %s=\n",
			  KBUILD_MODNAME, PARAMETER);
	return 0;
}
