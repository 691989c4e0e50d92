// SPDX-License-Identifier: GPL-2.0
/* A PMU's files, made from the driver's tables. */

#include <linux/export.h>
#include <linux/slab.h>
#include <linux/sysfs.h>

#include "internal.h"

enum folder { FOLDER_TOP, FOLDER_FORMAT, FOLDER_EVENTS };

static const char *const folder_names[] = { NULL, "format", "events" };

/* A file of constant text. @strings holds its name and then that text. */
struct uncore_file {
	struct dev_ext_attribute ext;
	struct list_head node;
	enum folder folder;
	char strings[];
};

static int add_file(struct uncore_pmu_core *pmu, enum folder folder, const char *name,
		    const char *suffix, const char *text)
{
	size_t name_size = strlen(name) + strlen(suffix) + 1;
	size_t text_size = strlen(text) + 1;
	struct uncore_file *file;

	/* devm would free a file that was added late before it unregistered the PMU. */
	file = kzalloc(struct_size(file, strings, name_size + text_size), GFP_KERNEL);
	if (!file)
		return -ENOMEM;

	snprintf(file->strings, name_size, "%s%s", name, suffix);
	file->ext.var = memcpy(file->strings + name_size, text, text_size);
	sysfs_attr_init(&file->ext.attr.attr);
	file->ext.attr.attr.name = file->strings;
	file->ext.attr.attr.mode = 0444;
	file->ext.attr.show = device_show_string;
	file->folder = folder;
	list_add_tail(&file->node, &pmu->files);

	if (!pmu->is_registered)
		return 0;
	return sysfs_add_file_to_group(&pmu->perf.dev->kobj, &file->ext.attr.attr,
				       folder_names[folder]);
}

/**
 * uncore_pmu_add_event() - Add a file to a PMU's events/
 * @desc: the PMU. It may be registered already; calls must not overlap.
 * @name: the event's name
 * @suffix: "" for the event itself, or ".scale", ".unit" or ".snapshot"
 * @fmt: the file's text, without the newline
 * @...: arguments of @fmt
 *
 * Return: 0 or an error.
 */
int uncore_pmu_add_event(struct uncore_pmu_desc *desc, const char *name, const char *suffix,
			 const char *fmt, ...)
{
	char text[128];
	va_list args;
	int length;

	va_start(args, fmt);
	length = vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	if (length >= sizeof(text))
		return -E2BIG;
	return add_file(desc->core, FOLDER_EVENTS, name, suffix, text);
}
EXPORT_SYMBOL_GPL(uncore_pmu_add_event);

static int add_format(struct uncore_pmu_core *pmu, const struct uncore_format *format)
{
	DECLARE_BITMAP(bits, 64);
	char text[32];

	pmu->known_bits[format->word] |= format->mask;
	bitmap_from_u64(bits, format->mask);
	if (format->word)
		snprintf(text, sizeof(text), "config%u:%*pbl", format->word, 64, bits);
	else
		snprintf(text, sizeof(text), "config:%*pbl", 64, bits);
	return add_file(pmu, FOLDER_FORMAT, format->name, "", format->text ?: text);
}

static void free_files(void *data)
{
	struct uncore_pmu_core *pmu = data;
	struct uncore_file *file, *next;

	list_for_each_entry_safe(file, next, &pmu->files, node)
		kfree(file);
}

int uncore_sysfs_init(struct uncore_pmu_core *pmu)
{
	const struct uncore_format *format;
	int err;

	INIT_LIST_HEAD(&pmu->files);
	err = devm_add_action(pmu->perf.parent, free_files, pmu);
	for (format = pmu->desc->formats; !err && format->name; format++)
		err = add_format(pmu, format);
	if (!err && pmu->desc->identifier)
		err = add_file(pmu, FOLDER_TOP, "identifier", "", pmu->desc->identifier);
	return err;
}

/**
 * uncore_pmu_from_dev() - Find the PMU that a sysfs file belongs to
 * @dev: the device that the file's show() function was given
 *
 * Return: the PMU.
 */
struct uncore_pmu_desc *uncore_pmu_from_dev(struct device *dev)
{
	return to_uncore_core(dev_get_drvdata(dev))->desc;
}
EXPORT_SYMBOL_GPL(uncore_pmu_from_dev);

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%d\n", READ_ONCE(to_uncore_core(dev_get_drvdata(dev))->cpu));
}
static DEVICE_ATTR_RO(cpumask);

int uncore_sysfs_build_groups(struct uncore_pmu_core *pmu)
{
	/* Room for cpumask, and for the NULL that ends each group */
	size_t nr = list_count_nodes(&pmu->files) + 1 + ARRAY_SIZE(pmu->attr_groups);
	struct uncore_file *file;
	struct attribute **attrs;
	enum folder folder;

	attrs = devm_kcalloc(pmu->perf.parent, nr, sizeof(*attrs), GFP_KERNEL);
	if (!attrs)
		return -ENOMEM;

	for (folder = 0; folder < ARRAY_SIZE(pmu->attr_groups); folder++, attrs++) {
		pmu->attr_group_list[folder] = &pmu->attr_groups[folder];
		pmu->attr_groups[folder].name = folder_names[folder];
		pmu->attr_groups[folder].attrs = attrs;
		if (folder == FOLDER_TOP)
			*attrs++ = &dev_attr_cpumask.attr;
		list_for_each_entry(file, &pmu->files, node)
			if (file->folder == folder)
				*attrs++ = &file->ext.attr.attr;
	}
	pmu->attr_group_list[folder] = pmu->desc->attrs;
	pmu->perf.attr_groups = pmu->attr_group_list;
	return 0;
}
