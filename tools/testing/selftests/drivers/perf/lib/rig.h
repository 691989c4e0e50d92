/* SPDX-License-Identifier: GPL-2.0 */
/* The emulated machine around a test: traffic, time, CPUs and the kernel log. */
#ifndef LIB_RIG_H
#define LIB_RIG_H

#include "events.h"

struct accesses {
	uint64_t reads;
	uint64_t writes;
	uint64_t mailbox;
};

/*
 * Skip the whole program, unless it runs on an emulated board of this family:
 * "rpi", "cm3", "hisi" or "any". For need_pmu(), the board's PMU must be there too.
 */
void need_model(const char *family);
void need_pmu(const char *family);

/* The harness owns main(), and has no hook that runs before every test. */
#define BEFORE_TESTS(call) static void __attribute__((constructor)) before_tests(void) { call; }

/* Like the traffic command. Returns its reply, which is good until the next call. */
[[gnu::format(printf, 1, 2)]]
const char *traffic(const char *fmt, ...);
struct accesses traffic_accesses(void);
struct accesses accesses_since(struct accesses start);

uint64_t now_ns(void);
void sleep_us(uint64_t us);
void sleep_ms(uint64_t ms);

void pin_to_cpu(int cpu);
/* Returns 0 or -errno. */
int cpu_set_online(int cpu, bool online);

/* Run a shell command, and return its exit status. */
[[gnu::format(printf, 1, 2)]]
int shell(const char *fmt, ...);

/* Let warnings that match this extended regex pass. */
void expect_in_log(const char *regex);

#endif
