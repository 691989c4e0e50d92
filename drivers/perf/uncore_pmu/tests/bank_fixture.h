/* SPDX-License-Identifier: GPL-2.0 */
/* A bank with no PMU around it, and random numbers that a seed repeats. */
#ifndef BANK_FIXTURE_H
#define BANK_FIXTURE_H

#include <kunit/test.h>
#include <linux/prandom.h>

#include "../internal.h"

struct bank_fixture {
	struct uncore_pmu pmu;
	struct uncore_bank bank;
	struct uncore_slot slots[UNCORE_MAX_SLOTS];
	u8 claims[struct_size_t(struct uncore_claims, list, 2 * UNCORE_MAX_SLOTS)] __aligned(8);
	struct uncore_counter counters[64];
	struct rnd_state random;
};

static inline void bank_fixture_init(struct bank_fixture *fixture, unsigned int nr_slots, u64 seed)
{
	memset(fixture, 0, sizeof(*fixture));
	fixture->bank.nr_slots = nr_slots;
	fixture->bank.slots = fixture->slots;
	fixture->bank.claims = (void *)fixture->claims;
	fixture->bank.pmu = &fixture->pmu;
	fixture->bank.counters = fixture->counters;
	fixture->bank.period = KTIME_MAX;
	INIT_LIST_HEAD(&fixture->bank.events);
	prandom_seed_state(&fixture->random, seed);
}

static inline u32 random_below(struct bank_fixture *fixture, u32 limit)
{
	return prandom_u32_state(&fixture->random) % limit;
}

#endif
