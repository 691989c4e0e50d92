/* SPDX-License-Identifier: GPL-2.0 */
/* What a random test does to the machine. Each of these notes the disturbances that it causes. */
#ifndef LIB_RANDOM_MACHINE_H
#define LIB_RANDOM_MACHINE_H

#include <stdatomic.h>

#include "reference.h"

struct machine_tally {
	atomic_long hotplugs;
	long stalls, resets, outages, suspends;
};

extern struct machine_tally machine_tally;

/* The one that may run while other threads use events. Only one thread may call it. */
void machine_set_cpu(int cpu, bool online);

/* Find out which banks have power, which any use of events or CPUs can change. */
void machine_note_power(void);
void machine_stall(uint64_t ms);
void machine_suspend(void);

/* These leave a bank broken, until the next repair. */
void machine_lose_registers(const struct bank *bank);
void machine_begin_outage(const struct bank *bank);
/* A driver notices lost registers only when it next looks, so @read_all has to make it look. */
void machine_repair(void (*read_all)(void));

#endif
