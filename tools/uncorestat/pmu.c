// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "format.h"
#include "pmu.h"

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
	close(fd);
	if (length < 0)
		return nullptr;
	text[length - (length && text[length - 1] == '\n')] = '\0';
	return text;
}

bool file_exists(const char *fmt, ...)
{
	char path[PATH_MAX];

	FORMAT_ARGS(path);
	return !access(path, F_OK);
}

static int pmu_number(const char *pmu, const char *file)
{
	return atoi(file_text(PMU_DEVICES "/%s/%s", pmu, file) ?: "-1");
}

int pmu_prepare(struct perf_event_attr *attr, const char *pmu)
{
	int type = pmu_number(pmu, "type"), cpu = pmu_number(pmu, "cpumask");

	*attr = (struct perf_event_attr) {
		.size = sizeof(*attr),
		.type = type,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
	/* Linux's HiSilicon driver shows -1 while a PMU has no CPU. */
	return type < 0 || cpu < 0 ? -ENODEV : cpu;
}

/* @format is like "config1:8-10". As perf does, OR the value in. */
static int set_field(struct perf_event_attr *attr, const char *format, uint64_t value)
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
		return -ERANGE;
	*words[word] |= value << low;
	return 0;
}

static int encode_term(struct perf_event_attr *attr, const char *pmu, char *term)
{
	const char *name = strsep(&term, "=");
	const char *event = term ? nullptr : file_text(PMU_DEVICES "/%s/events/%s", pmu, name);
	const char *format = name;

	if (event)
		return pmu_encode(attr, pmu, event);
	if (strncmp(name, "config", strlen("config")))
		format = file_text(PMU_DEVICES "/%s/format/%s", pmu, name);
	return format ? set_field(attr, format, term ? strtoull(term, nullptr, 0) : 1) : -ENOENT;
}

int pmu_encode(struct perf_event_attr *attr, const char *pmu, const char *terms)
{
	char *rest = strdupa(terms);
	int error = 0;

	while (rest && !error)
		error = encode_term(attr, pmu, strsep(&rest, ","));
	return error;
}

int attr_open(struct perf_event_attr *attr, int pid, int cpu, int leader)
{
	int fd = syscall(SYS_perf_event_open, attr, pid, cpu, leader, PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

int event_try_read(int fd, struct reading *reading)
{
	ssize_t length = read(fd, reading, sizeof(*reading));

	if (length < 0)
		return -errno;
	return length == sizeof(*reading) ? 0 : -ENODATA;
}
