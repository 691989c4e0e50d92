/* SPDX-License-Identifier: GPL-2.0 */
/* The rule for directed tests: 100% means exact. Each check prints a reading that fails it. */
#ifndef LIB_RULE_H
#define LIB_RULE_H

#include "reference.h"

/* Give a bank that sleeps the time to follow an open, an enable or a disable. */
void let_bank_follow(const struct bank *bank);
/* Open plain event @n, and wait until it counts. */
int plain_start(const struct bank *bank, int n, int leader);
/* A reading with all the traffic so far, even where perf cannot wait for the bank */
struct reading full_reading(const struct bank *bank, int fd);
/* What perf stat -I shows for the time between two readings */
struct reading interval(struct reading before, struct reading after);

/* Does perf show it with a percentage, or as not counted? */
bool is_marked(struct reading reading);
bool is_exact(struct reading reading, uint64_t truth);
/* The same, but a bank that sleeps may be marked: any busy CPU can make its worker late. */
bool has_all(const struct bank *bank, struct reading reading, uint64_t truth);
bool is_exact_or_marked(struct reading reading, uint64_t truth);
/* Is the count a steady @rate over its time_running, to within 1%? */
bool scales_to(struct reading reading, uint64_t rate);
/* Does plain event @n, open as @fd, have all of a new burst in its next interval? */
bool counts_on(const struct bank *bank, int n, int fd);

#endif
