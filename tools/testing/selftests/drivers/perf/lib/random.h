/* SPDX-License-Identifier: GPL-2.0 */
/* Random numbers that a seed repeats on every architecture. Each thread has its own. */
#ifndef LIB_RANDOM_H
#define LIB_RANDOM_H

#include <stdint.h>

void random_seed(uint64_t seed);
uint64_t random_bits(void);
uint64_t random_below(uint64_t limit);
bool one_in(uint64_t chances);

/* Mostly a value from a small set, so that equal values are common */
uint64_t random_favourite(uint64_t limit);

#endif
