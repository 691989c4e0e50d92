// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "events.h"
#include "kernel_state.h"

static void resolve_name(char name[64], const char *pmu, const char *link)
{
	char path[PATH_MAX], real[PATH_MAX];

	snprintf(path, sizeof(path), PMU_DEVICES "/%s/%s", pmu, link);
	if (!realpath(path, real))
		err(1, "%s", path);
	snprintf(name, 64, "%s", strrchr(real, '/') + 1);
}

struct pmu_origin pmu_origin(const char *pmu)
{
	struct pmu_origin origin;

	resolve_name(origin.device, pmu, "..");
	resolve_name(origin.driver, pmu, "../driver");
	resolve_name(origin.module, pmu, "../driver/module");
	return origin;
}

bool kernel_is_patched(void)
{
	const char *kernel = getenv("KERNEL");

	/* Debian's kernels go by their version. */
	return strcmp(kernel, "stock") && !isdigit(*kernel);
}

bool clock_is_virtual(void)
{
	return !strcmp(getenv("CLOCK"), "virtual");
}

int module_remove(const char *module)
{
	return syscall(SYS_delete_module, module, O_NONBLOCK) ? -errno : 0;
}

static FILE *must_open(const char *path)
{
	FILE *file = fopen(path, "r");

	if (!file)
		err(1, "%s", path);
	return file;
}

uint64_t interrupt_cpus(const char *device)
{
	FILE *file = must_open("/proc/interrupts");
	uint64_t cpus = 0;
	char line[512];

	while (fgets(line, sizeof(line), file))
		if (strstr(line, device))
			cpus |= strtoull(file_text("/proc/irq/%d/effective_affinity", atoi(line)),
					 nullptr, 16);
	fclose(file);
	return cpus;
}

static uint64_t listed_timer_cpus(const char *module)
{
	FILE *file = must_open("/proc/timer_list");
	char line[512], owner[80];
	uint64_t cpus = 0;
	int cpu = 0;

	snprintf(owner, sizeof(owner), "[%s]", module);
	while (fgets(line, sizeof(line), file))
		if (sscanf(line, "cpu: %d", &cpu) != 1 && strstr(line, owner))
			cpus |= 1ULL << cpu;
	fclose(file);
	return cpus;
}

/* One listing can miss a timer, if it or another expires meanwhile. */
uint64_t timer_cpus(const char *module)
{
	uint64_t cpus = 0;

	for (int look = 0; look < 3; look++) {
		usleep(look * 10000);
		cpus |= listed_timer_cpus(module);
	}
	return cpus;
}

bool cpu_can_go_offline(int cpu)
{
	return file_text("/sys/devices/system/cpu/cpu%d/online", cpu);
}
