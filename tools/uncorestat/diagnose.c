// SPDX-License-Identifier: GPL-2.0
/* What stands between this machine and a count, and the cure. */

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "check.h"
#include "family.h"
#include "format.h"
#include "pmu.h"
#include "util.h"

#define COMPATIBLE	"/sys/firmware/devicetree/base/compatible"
#define USE_OVERLAY	"Outside Raspberry Pi OS, use a file of /usr/share/uncore-pmu/overlays"
#define INSTALL_PACKAGE	"install uncore-pmu-dkms and the headers of a Linux from 6.12 on"

/**
 * struct hardware - What one of our drivers needs
 * @name: for messages
 * @module: the driver
 * @aliases: a glob for the modalias of its devices
 * @machines: if set, a glob for the root compatible of machines that should have such a device
 * @add_node: how such a machine gets the device
 * @install: how it gets the driver
 * @usable_rivals: if set, a glob for other drivers whose PMUs we can count
 */
static const struct hardware {
	const char *name;
	const char *module;
	const char *aliases;
	const char *machines;
	const char *add_node;
	const char *install;
	const char *usable_rivals;
} all_hardware[] = {
	{
		.name = "the AXI monitors",
		.module = "rpi_axi_pmu",
		.aliases = "of:*Cbrcm,bcm*-axiperf*",
		.machines = "brcm,bcm@(283?|271?)",
		.add_node = "add dtparam=axiperf=on to config.txt, and reboot. " USE_OVERLAY,
		.install = INSTALL_PACKAGE,
	}, {
		.name = "the Coherence Manager",
		.module = "mips_cm3_pmu",
		.aliases = "of:*C@(mti,mips-cm|mobileye,eyeq6-cm)*",
		.machines = "@(mobileye,eyeq6*|img,boston)",
		.add_node = "add a node that is compatible with \"mti,mips-cm\" to the device tree",
		.install = "build the kernel with the uncore PMU series and CONFIG_MIPS_CM3_PMU",
	}, {
		.name = "the HiSilicon uncore units",
		.module = "hisi_uncore",
		.aliases = "acpi:HISI0@(21[345]|23[345]|24[34]):*",
		.install = INSTALL_PACKAGE ", or use a kernel with CONFIG_HISI_PMU",
		.usable_rivals = "hisi_*_pmu",
	},
};

/* What has become of the devices of one kind of hardware */
struct census {
	int nr_devices;
	int nr_unbound;
	/* A driver that has a device and is not ours, and its module unless it is built in */
	char rival[NAME_MAX];
	char rival_module[NAME_MAX];
};

static FILE *report;
static const char *line_start;

[[gnu::format(printf, 2, 3)]]
static void say(const char *label, const char *fmt, ...)
{
	char text[8192];

	FORMAT_ARGS(text);
	fprintf(report, "%s%s: %s.\n", line_start, label, text);
}

#define problem(...)	say("Problem", __VA_ARGS__)
#define cure(...)	say("Cure", __VA_ARGS__)

/* Copy the last part of a link's target to @name, which is left empty if there is no link. */
static void link_name(const char *folder, const char *link, char name[NAME_MAX])
{
	char path[PATH_MAX], target[PATH_MAX] = "";

	snprintf(path, sizeof(path), "%s/%s", folder, link);
	name[0] = '\0';
	if (readlink(path, target, sizeof(target) - 1) > 0)
		strncat(name, basename(target), NAME_MAX - 1);
}

static void count_device(const struct hardware *hardware, const char *device, struct census *census)
{
	char driver[NAME_MAX];

	if (!matches(hardware->aliases, file_text("%s/modalias", device) ?: ""))
		return;

	link_name(device, "driver", driver);
	census->nr_devices++;
	census->nr_unbound += !driver[0];
	if (driver[0] && strcmp(driver, hardware->module)) {
		memcpy(census->rival, driver, sizeof(driver));
		/* A driver that is built in can have a module's folder too, but no state. */
		if (file_exists("%s/driver/module/initstate", device))
			link_name(device, "driver/module", census->rival_module);
	}
}

static struct census take_census(const struct hardware *hardware)
{
	struct census census = { };
	glob_t devices = { };

	glob(PLATFORM_DEVICES "/*", 0, nullptr, &devices);
	for (size_t i = 0; i < devices.gl_pathc; i++)
		count_device(hardware, devices.gl_pathv[i], &census);
	globfree(&devices);
	return census;
}

static bool machine_is(const char *machines)
{
	FILE *file = machines ? fopen(COMPATIBLE, "r") : nullptr;
	char *compatible = nullptr;
	bool found = false;
	size_t size;

	while (file && !found && getdelim(&compatible, &size, '\0', file) > 0)
		found = matches(machines, compatible);
	free(compatible);
	if (file)
		fclose(file);
	return found;
}

static void explain_rival(const struct hardware *hardware, const struct census *census)
{
	const char *module = census->rival_module;

	if (hardware->usable_rivals && matches(hardware->usable_rivals, census->rival)) {
		say("Note", "Linux's own driver has %s. That works, but %s is more exact",
		    hardware->name, hardware->module);
	} else if (module[0]) {
		problem("a rival module, %s, holds %s", module, hardware->name);
		cure("modprobe -r %s %s; modprobe %s", module, hardware->module, hardware->module);
		say("Note", "the package uncore-pmu-dkms keeps the rival out at each boot");
	} else {
		problem("a rival driver, %s, is built into the kernel and holds %s", census->rival,
			hardware->name);
		cure("use a kernel that has it as a module, or not at all");
	}
}

static void explain_unbound(const struct hardware *hardware, const struct census *census)
{
	/* A driver that is built in may have no folder in /sys/module. */
	bool is_loaded = file_exists("/sys/bus/platform/drivers/%s", hardware->module);
	const char *skip = is_loaded && hardware->usable_rivals ? hisi_skip_list() : nullptr;
	bool is_default = skip && !strcmp(skip, "(null)");

	if (!is_loaded) {
		problem("no driver is loaded for %s%s",
			census->nr_unbound < census->nr_devices ? "some of " : "", hardware->name);
		cure("modprobe %s. If there is no such module, %s", hardware->module,
		     hardware->install);
	} else if (skip && skip[0]) {
		problem("%d of %s are skipped by %s%s, or failed to start", census->nr_unbound,
			hardware->name, is_default ? "default" : "hisi_uncore.skip=",
			is_default ? "" : skip);
		cure("name only the dead units in hisi_uncore.skip=; see 'dmesg | grep hisi'");
		say("Note", "a memory controller without a DIMM can hang the machine");
	} else {
		problem("%s is loaded, but has not taken %s%s", hardware->module,
			census->nr_unbound < census->nr_devices ? "some of " : "", hardware->name);
		cure("'dmesg | grep %s' says why", hardware->module);
	}
}

/* Returns whether this machine has the hardware. */
static bool diagnose_hardware(const struct hardware *hardware)
{
	struct census census = take_census(hardware);

	if (!census.nr_devices) {
		if (!machine_is(hardware->machines))
			return false;
		problem("the device tree has no enabled node for %s", hardware->name);
		cure("%s", hardware->add_node);
	}
	if (census.rival[0])
		explain_rival(hardware, &census);
	if (census.nr_unbound)
		explain_unbound(hardware, &census);
	return true;
}

static void diagnose_vpu(void)
{
	glob_t firmware = { };

	if (!file_exists(PMU_DEVICES "/" RPI_PMU) ||
	    file_exists(PMU_DEVICES "/" RPI_PMU "/events/vpu_l2_in_rtrans"))
		return;

	if (glob("/sys/bus/platform/drivers/raspberrypi-firmware/*firmware*", 0, nullptr,
		 &firmware)) {
		problem("the VPU's buses are missing, as the firmware's driver is not running");
		cure("enable CONFIG_RASPBERRYPI_FIRMWARE, and the firmware's device tree node");
	} else {
		problem("the VPU's buses are missing, as the firmware is too old");
		cure("update the firmware, and reboot. The other buses count without it");
	}
	globfree(&firmware);
}

static void diagnose_cpus(struct dirent **pmus, int nr_pmus)
{
	struct perf_event_attr attr;
	int nr_without = 0;

	for (int i = 0; i < nr_pmus; i++)
		nr_without += pmu_prepare(&attr, pmus[i]->d_name) < 0;
	if (!nr_without)
		return;
	problem("Linux's driver cannot count %d of the PMUs, as they have no CPU online",
		nr_without);
	cure("bring those CPUs online, or use hisi_uncore, which counts from any CPU");
}

/* Any event for a whole CPU needs the same permission as ours, and this one needs no driver. */
static bool diagnose_permission(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
	};
	int fd = attr_open(&attr, -1, sched_getcpu(), NO_LEADER);

	if (fd >= 0) {
		close(fd);
	} else if (fd == -EACCES || fd == -EPERM) {
		problem("you have no permission to count for the whole machine");
		cure("be root, have CAP_PERFMON, or run 'sysctl kernel.perf_event_paranoid=0'");
	} else {
		problem("perf_event_open() fails: %s", strerror(-fd));
		cure("enable CONFIG_PERF_EVENTS, or leave the container that forbids the call");
	}
	return fd >= 0;
}

const char *diagnose(FILE *file, const char *prefix)
{
	bool has_hardware = false, is_permitted;
	struct dirent **pmus;
	int nr_pmus = family_list_pmus(&pmus);

	report = file;
	line_start = prefix;
	for (size_t i = 0; i < ARRAY_SIZE(all_hardware); i++)
		has_hardware |= diagnose_hardware(&all_hardware[i]);
	if (!has_hardware)
		problem("this machine has none of the PMUs of a Raspberry Pi, a Kunpeng or a CM3");
	diagnose_vpu();
	diagnose_cpus(pmus, nr_pmus);
	is_permitted = !has_hardware || diagnose_permission();

	if (!nr_pmus)
		return "no Raspberry Pi AXI, MIPS CM3 or HiSilicon PMU: is its driver loaded?";
	return is_permitted ? nullptr : "counting for the whole machine is not permitted";
}
