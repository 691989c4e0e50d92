// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "events.h"
#include "format.h"

/* The tests read sysfs and open events with uncorestat's code. */
#include "../../../../../uncorestat/pmu.c"

int file_write(const char *text, const char *fmt, ...)
{
	char path[PATH_MAX];
	int fd, result;

	FORMAT_ARGS(path);
	fd = open(path, O_WRONLY);
	if (fd < 0)
		return -errno;
	result = write(fd, text, strlen(text)) < 0 ? -errno : 0;
	close(fd);
	return result;
}

int pmu_cpu(const char *pmu)
{
	const char *text = file_text(PMU_DEVICES "/%s/cpumask", pmu);

	if (!text)
		errx(1, "there is no PMU %s", pmu);
	return atoi(text);
}

int event_parse(struct perf_event_attr *attr, const char *fmt, ...)
{
	char spec[512], *rest = spec;
	const char *pmu, *terms;
	int cpu;

	FORMAT_ARGS(spec);
	pmu = strsep(&rest, "/");
	terms = strsep(&rest, "/");
	if (!rest)
		errx(1, "%s: an event is written pmu/terms/", pmu);

	cpu = pmu_prepare(attr, pmu);
	if (cpu < 0)
		errx(1, "there is no PMU %s", pmu);
	if (pmu_encode(attr, pmu, terms))
		errx(1, "%s lacks a term or event in %s, or a value does not fit", pmu, terms);
	return cpu;
}

static int open_with_flags(struct perf_event_attr *attr, int cpu, int leader, int flags)
{
	attr->disabled = !!(flags & EVENT_DISABLED);
	attr->pinned = !!(flags & EVENT_PINNED);
	if (flags & EVENT_GROUP_READ)
		attr->read_format = PERF_FORMAT_GROUP;
	return attr_open(attr, -1, cpu, leader);
}

int event_try_open(int leader, int flags, const char *fmt, ...)
{
	struct perf_event_attr attr;
	char spec[512];

	FORMAT_ARGS(spec);
	return open_with_flags(&attr, event_parse(&attr, "%s", spec), leader, flags);
}

static int must(int result, const char *what)
{
	if (result < 0)
		errx(1, "%s: %s", what, strerror(-result));
	return result;
}

int event_open(int leader, int flags, const char *fmt, ...)
{
	char spec[512];

	FORMAT_ARGS(spec);
	return must(event_try_open(leader, flags, "%s", spec), spec);
}

int software_leader_open(int cpu, int flags)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
	};

	return must(open_with_flags(&attr, cpu, NO_LEADER, flags), "cpu-clock");
}

void event_enable(int fd)
{
	must(ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) ? -errno : 0, "enable");
}

void event_disable(int fd)
{
	must(ioctl(fd, PERF_EVENT_IOC_DISABLE, 0) ? -errno : 0, "disable");
}

void event_reset(int fd)
{
	must(ioctl(fd, PERF_EVENT_IOC_RESET, 0) ? -errno : 0, "reset");
}

struct reading event_read(int fd)
{
	struct reading reading;

	must(event_try_read(fd, &reading), "read");
	return reading;
}

uint64_t event_count(int fd)
{
	return event_read(fd).count;
}

int group_read(int leader, uint64_t *counts, int max)
{
	uint64_t values[1 + max];
	ssize_t length = read(leader, values, sizeof(values));

	if (length <= 0)
		return length ? -errno : -ENODATA;
	memcpy(counts, values + 1, values[0] * sizeof(*counts));
	return values[0];
}

double share_of_rate(struct reading reading, double rate)
{
	return reading.running ? reading.count * 1e9 / reading.running / rate : 0;
}
