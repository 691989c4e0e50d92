/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UNCORESTAT_UTIL_H
#define UNCORESTAT_UTIL_H

#include <err.h>
#include <fnmatch.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define BIT(n)			(1U << (n))

constexpr int EXIT_USAGE = 2;
constexpr int64_t NS_PER_SECOND = 1000000000;

/* Takes the result of an allocation. */
static inline void *must_have(void *memory)
{
	if (!memory)
		err(EXIT_FAILURE, "out of memory");
	return memory;
}

static inline bool matches(const char *glob, const char *text)
{
	return !fnmatch(glob, text, FNM_EXTMATCH);
}

static inline int64_t to_ns(struct timespec time)
{
	return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

/* NTP steers neither this clock nor perf's, so the two can be compared. */
static inline int64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return to_ns(now);
}

#endif
