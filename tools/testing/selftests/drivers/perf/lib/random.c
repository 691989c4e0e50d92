// SPDX-License-Identifier: GPL-2.0
#include "random.h"

static thread_local uint64_t state;

void random_seed(uint64_t seed)
{
	state = seed;
}

/* The finaliser of SplitMix64 */
static uint64_t mix(uint64_t value)
{
	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
	value = (value ^ value >> 27) * 0x94d049bb133111eb;
	return value ^ value >> 31;
}

uint64_t random_bits(void)
{
	state += 0x9e3779b97f4a7c15;
	return mix(state);
}

uint64_t random_below(uint64_t limit)
{
	return random_bits() % limit;
}

bool one_in(uint64_t chances)
{
	return !random_below(chances);
}

uint64_t random_favourite(uint64_t limit)
{
	return one_in(3) ? random_below(limit) : mix(random_below(4)) % limit;
}
