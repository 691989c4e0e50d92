/* SPDX-License-Identifier: GPL-2.0 */
/* PMUs as sysfs describes them, and single events on them. */
#ifndef UNCORESTAT_PMU_H
#define UNCORESTAT_PMU_H

#include <linux/perf_event.h>
#include <stdint.h>

#define PMU_DEVICES		"/sys/bus/event_source/devices"
#define PLATFORM_DEVICES	"/sys/bus/platform/devices"

constexpr int NO_LEADER = -1;

struct reading {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
};

/* A file's text without its newline, or nullptr if there is none; good until the next call */
[[gnu::format(printf, 1, 2)]]
const char *file_text(const char *fmt, ...);
[[gnu::format(printf, 1, 2)]]
bool file_exists(const char *fmt, ...);

/* Set up @attr for @pmu, without an event yet. Returns the CPU to open it on, or -ENODEV. */
[[nodiscard]] int pmu_prepare(struct perf_event_attr *attr, const char *pmu);
/* Add "name,term=value" to the configuration in @attr. Returns 0 or -errno. */
[[nodiscard]] int pmu_encode(struct perf_event_attr *attr, const char *pmu, const char *terms);

/* Returns a descriptor or -errno. */
[[nodiscard]] int attr_open(struct perf_event_attr *attr, int pid, int cpu, int leader);
/* Returns 0, -errno, or -ENODATA for a pinned event that did not fit. */
[[nodiscard]] int event_try_read(int fd, struct reading *reading);

#endif
