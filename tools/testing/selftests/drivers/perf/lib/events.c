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
#include <sys/syscall.h>
#include <unistd.h>

#include "events.h"
#include "format.h"

const char *file_text(const char *fmt, ...)
{
	static thread_local char text[4096];
	char path[PATH_MAX];
	ssize_t length;
	int fd;

	FORMAT_ARGS(path);
	fd = open(path, O_RDONLY);
	if (fd < 0)
		return nullptr;
	length = read(fd, text, sizeof(text) - 1);
	if (length < 0)
		err(1, "%s", path);
	close(fd);
	text[length - (length && text[length - 1] == '\n')] = '\0';
	return text;
}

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

static int pmu_number(const char *pmu, const char *file)
{
	const char *text = file_text(PMU_DEVICES "/%s/%s", pmu, file);

	if (!text)
		errx(1, "there is no PMU %s", pmu);
	return atoi(text);
}

int pmu_cpu(const char *pmu)
{
	return pmu_number(pmu, "cpumask");
}

/* Like perf, OR the value in. */
static void set_field(struct perf_event_attr *attr, const char *format, uint64_t value)
{
	__u64 *words[] = {
		&attr->config, &attr->config1, &attr->config2,
#ifdef PERF_ATTR_SIZE_VER9	/* A board's own headers may be older. */
		&attr->config3, &attr->config4,
#endif
	};
	char *rest;
	unsigned int word = strtoul(format + strlen("config"), &rest, 10);
	unsigned int low = *rest ? strtoul(rest + 1, &rest, 10) : 0;
	unsigned int high = *rest ? strtoul(rest + 1, nullptr, 10) : strchr(format, ':') ? low : 63;

	if (word >= sizeof(words) / sizeof(__u64 *) || value >> (high - low) > 1)
		errx(1, "%#llx does not fit %s", (unsigned long long)value, format);
	*words[word] |= value << low;
}

static void parse_terms(struct perf_event_attr *attr, const char *pmu, const char *text)
{
	char *terms = strdupa(text), *term;

	while ((term = strsep(&terms, ","))) {
		const char *name = strsep(&term, "=");
		uint64_t value = term ? strtoull(term, nullptr, 0) : 1;
		const char *format = name;

		if (strncmp(name, "config", strlen("config")))
			format = file_text(PMU_DEVICES "/%s/format/%s", pmu, name);
		if (format) {
			set_field(attr, format, value);
			continue;
		}
		text = file_text(PMU_DEVICES "/%s/events/%s", pmu, name);
		if (!text)
			errx(1, "%s has no term or event %s", pmu, name);
		parse_terms(attr, pmu, text);
	}
}

int event_parse(struct perf_event_attr *attr, const char *fmt, ...)
{
	char spec[512], *rest = spec;
	const char *pmu, *terms;

	FORMAT_ARGS(spec);
	pmu = strsep(&rest, "/");
	terms = strsep(&rest, "/");
	if (!rest)
		errx(1, "%s: an event is written pmu/terms/", pmu);

	*attr = (struct perf_event_attr) {
		.size = sizeof(*attr),
		.type = pmu_number(pmu, "type"),
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
	parse_terms(attr, pmu, terms);
	return pmu_cpu(pmu);
}

int attr_open(struct perf_event_attr *attr, int pid, int cpu, int leader)
{
	int fd = syscall(SYS_perf_event_open, attr, pid, cpu, leader, PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : fd;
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

int event_try_read(int fd, struct reading *reading)
{
	ssize_t length = read(fd, reading, sizeof(*reading));

	if (length < 0)
		return -errno;
	return length == sizeof(*reading) ? 0 : -ENODATA;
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
