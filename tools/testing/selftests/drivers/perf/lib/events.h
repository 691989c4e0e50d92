/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf events as users name them. Whatever returns no error ends the program
 * with a message if it fails, and with it the test that called it.
 */
#ifndef LIB_EVENTS_H
#define LIB_EVENTS_H

#include <linux/perf_event.h>
#include <stdint.h>

#include "../../../../../uncorestat/pmu.h"

/* Flags for opening. An event starts enabled without EVENT_DISABLED. */
#define EVENT_DISABLED		0x1
#define EVENT_PINNED		0x2
#define EVENT_GROUP_READ	0x4	/* read it with group_read() */

/* Returns 0 or -errno. */
[[gnu::format(printf, 2, 3)]]
int file_write(const char *text, const char *fmt, ...);

int pmu_cpu(const char *pmu);

/* Parse "pmu/name,term=value/" by the PMU's sysfs files. Returns the CPU to open it on. */
[[gnu::format(printf, 2, 3)]]
int event_parse(struct perf_event_attr *attr, const char *fmt, ...);

/* Returns a descriptor or -errno. */
[[nodiscard, gnu::format(printf, 3, 4)]]
int event_try_open(int leader, int flags, const char *fmt, ...);

[[gnu::format(printf, 3, 4)]]
int event_open(int leader, int flags, const char *fmt, ...);
/* A cpu-clock event that leads a group */
int software_leader_open(int cpu, int flags);

void event_enable(int fd);
void event_disable(int fd);
void event_reset(int fd);

struct reading event_read(int fd);
uint64_t event_count(int fd);
/* Returns the number of members, or -errno. */
[[nodiscard]] int group_read(int leader, uint64_t *counts, int max);

/* The count that perf stat would show, over @rate for all the time enabled: 1 is right */
double share_of_rate(struct reading reading, double rate);

#endif
