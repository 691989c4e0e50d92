// SPDX-License-Identifier: GPL-2.0
/* KUnit tests of the uncore PMU allocator. */

#include <kunit/test.h>
#include <linux/module.h>
#include <linux/prandom.h>

#include "../internal.h"

#define NR_SLOTS	5
#define GENERAL		0x17	/* with a gap, as nothing says that a mask has none */
#define FIXED		0x08
#define CHANNEL		0xf0	/* the part of the shared setting that odd codes ignore */

#define MAX_GROUP	9
#define NR_SEEDS	2000

#define CLAIMS_SIZE	struct_size_t(struct uncore_claims, list, 2 * NR_SLOTS)

/* The allocator's share of a bank, and random numbers that a seed repeats */
struct bank_fixture {
	struct uncore_claims *claims;
	struct uncore_slot slots[NR_SLOTS];
	unsigned long running;
	struct rnd_state random;
};

static u32 random_below(struct bank_fixture *fixture, u32 limit)
{
	return prandom_u32_state(&fixture->random) % limit;
}

static struct uncore_request request_for(u16 slots, u32 code, u64 shared)
{
	return (struct uncore_request) {
		.slots = slots,
		.code = code,
		.shared = shared,
		.shared_ignore = code & 1 ? CHANNEL : 0,
	};
}

static struct uncore_claim *claim(struct kunit *test, u16 slots, u32 code, u64 shared)
{
	struct bank_fixture *fixture = test->priv;
	struct uncore_request request = request_for(slots, code, shared);

	return uncore_claim(fixture->claims, &request);
}

/* Assign slots, as if the batch had then run. */
static struct uncore_batch commit(struct bank_fixture *fixture)
{
	struct uncore_batch batch = { .was_running = fixture->running };

	uncore_place_claims(fixture->claims, fixture->slots, &batch);
	fixture->running = batch.running;
	return batch;
}

static void equal_settings_share_a_slot(struct kunit *test)
{
	struct bank_fixture *fixture = test->priv;
	struct uncore_claim *first = claim(test, FIXED, 2, 0);

	KUNIT_ASSERT_NOT_NULL(test, first);
	KUNIT_EXPECT_PTR_EQ(test, claim(test, FIXED, 2, 0), first);
	KUNIT_EXPECT_EQ(test, first->users, 2);
	KUNIT_EXPECT_EQ(test, commit(fixture).start, FIXED);
}

static void full_slots_leave_other_slots_free(struct kunit *test)
{
	for (int code = 0; code < hweight16(GENERAL); code++)
		KUNIT_EXPECT_NOT_NULL(test, claim(test, GENERAL, code, 0));
	KUNIT_EXPECT_NULL(test, claim(test, GENERAL, 9, 0));
	KUNIT_EXPECT_NOT_NULL(test, claim(test, GENERAL, 0, 0));
	KUNIT_EXPECT_NOT_NULL(test, claim(test, FIXED, 9, 0));
}

static void no_filter_is_a_setting(struct kunit *test)
{
	KUNIT_EXPECT_NOT_NULL(test, claim(test, GENERAL, 2, 0));
	KUNIT_EXPECT_NULL(test, claim(test, GENERAL, 2, 1));
	KUNIT_EXPECT_NULL(test, claim(test, FIXED, 4, BIT_ULL(63)));
}

static void ignored_bits_do_not_conflict(struct kunit *test)
{
	KUNIT_EXPECT_NOT_NULL(test, claim(test, GENERAL, 1, 0x11));
	KUNIT_EXPECT_NOT_NULL(test, claim(test, GENERAL, 2, 0x21));
	KUNIT_EXPECT_NULL(test, claim(test, GENERAL, 4, 0x11));
	KUNIT_EXPECT_EQ(test, commit(test->priv).shared, 0x21);
}

static void a_newcomer_takes_over_a_leavers_slot(struct kunit *test)
{
	struct bank_fixture *fixture = test->priv;
	struct uncore_claim *first = claim(test, GENERAL, 2, 0);
	struct uncore_claim *second = claim(test, GENERAL, 4, 0);
	struct uncore_batch batch;
	unsigned long slot;

	commit(fixture);
	uncore_unclaim(fixture->claims, first);
	commit(fixture);

	slot = BIT(second->slot);
	uncore_unclaim(fixture->claims, second);
	claim(test, GENERAL, 6, 0);
	batch = commit(fixture);
	KUNIT_EXPECT_EQ(test, batch.stop, slot);
	KUNIT_EXPECT_EQ(test, batch.start, slot);
}

/* Few values, so that sharing, conflicts and full banks are all common */
static struct uncore_request random_request(struct bank_fixture *fixture)
{
	static const u64 rare_settings[] = { 0x01, 0x10, 0x20, BIT_ULL(40) };
	u64 shared = random_below(fixture, 8) ? 0 : rare_settings[random_below(fixture, 4)];
	u16 slots = random_below(fixture, 6) ? GENERAL : FIXED;
	struct uncore_request request;

	request = request_for(slots, random_below(fixture, 4), shared);
	request.filter = random_below(fixture, 4) ? 0 : BIT_ULL(50);
	return request;
}

/* The rule itself, pair by pair */
static bool can_run_together(const struct uncore_request *group, int size)
{
	int general = 0, fixed = 0;

	for (const struct uncore_request *one = group; one < group + size; one++) {
		bool is_new = true;

		for (const struct uncore_request *other = group; other < one; other++) {
			u64 matters = ~one->shared_ignore & ~other->shared_ignore;

			if ((one->shared & matters) != (other->shared & matters))
				return false;
			is_new &= one->slots != other->slots || one->code != other->code ||
				  one->filter != other->filter;
		}
		*(one->slots == FIXED ? &fixed : &general) += is_new;
	}
	return general <= hweight16(GENERAL) && fixed <= hweight16(FIXED);
}

static bool claim_all(struct bank_fixture *fixture, const struct uncore_request *group, int size)
{
	memset(fixture->claims, 0, CLAIMS_SIZE);
	for (int i = 0; i < size; i++)
		if (!uncore_claim(fixture->claims, &group[i]))
			return false;
	return true;
}

static void a_group_fits_in_every_order_or_in_none(struct kunit *test)
{
	struct bank_fixture *fixture = test->priv;
	struct uncore_request group[MAX_GROUP];
	int fitted = 0;

	for (int seed = 0; seed < NR_SEEDS; seed++) {
		int size = 1 + seed % MAX_GROUP;
		bool fits;

		prandom_seed_state(&fixture->random, seed);
		for (int i = 0; i < size; i++)
			group[i] = random_request(fixture);
		fits = can_run_together(group, size);
		fitted += fits;

		for (int order = 0; order < 2 * size; order++) {
			int other = random_below(fixture, size);

			swap(group[order % size], group[other]);
			KUNIT_ASSERT_EQ_MSG(test, claim_all(fixture, group, size), fits,
					    "seed %d", seed);
		}
	}
	KUNIT_EXPECT_GT(test, fitted, NR_SEEDS / 4);
	KUNIT_EXPECT_LT(test, fitted, NR_SEEDS * 3 / 4);
}

/* Does @request count what it asked for, on the hardware that @batch leaves? */
static bool is_served(struct bank_fixture *fixture, const struct uncore_batch *batch,
		      const struct uncore_request *request, unsigned int slot)
{
	return (BIT(slot) & request->slots & batch->running) &&
	       fixture->slots[slot].code == request->code &&
	       fixture->slots[slot].filter == request->filter &&
	       !((batch->shared ^ request->shared) & ~request->shared_ignore);
}

static void requests_come_and_go(struct kunit *test)
{
	struct bank_fixture *fixture = test->priv;
	struct uncore_request requests[MAX_GROUP];
	struct uncore_claim *claims[MAX_GROUP];
	int slots[MAX_GROUP];
	int size = 0;

	for (int step = 0; step < 10 * NR_SEEDS; step++) {
		unsigned long before = fixture->running, used = 0;
		struct uncore_batch batch;

		while (size == MAX_GROUP || (size && !random_below(fixture, 3))) {
			int leaver = random_below(fixture, size--);

			uncore_unclaim(fixture->claims, claims[leaver]);
			requests[leaver] = requests[size];
			claims[leaver] = claims[size];
			slots[leaver] = slots[size];
		}

		requests[size] = random_request(fixture);
		claims[size] = uncore_claim(fixture->claims, &requests[size]);
		slots[size] = -1;
		KUNIT_ASSERT_EQ_MSG(test, !!claims[size], can_run_together(requests, size + 1),
				    "step %d", step);
		size += !!claims[size];

		batch = commit(fixture);
		for (int i = 0; i < size; i++) {
			int slot = claims[i]->slot;

			KUNIT_ASSERT_TRUE(test, is_served(fixture, &batch, &requests[i], slot));
			/* Whoever stays is left alone. */
			if (slots[i] >= 0) {
				KUNIT_ASSERT_EQ(test, slot, slots[i]);
				KUNIT_ASSERT_FALSE(test, BIT(slot) & (batch.stop | batch.start));
			}
			slots[i] = slot;
			used |= BIT(slot);
		}
		KUNIT_ASSERT_EQ(test, batch.running, used);
		KUNIT_ASSERT_EQ(test, batch.running, (before & ~batch.stop) | batch.start);
	}
}

static int alloc_test_init(struct kunit *test)
{
	struct bank_fixture *fixture = kunit_kzalloc(test, sizeof(*fixture), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, fixture);
	fixture->claims = kunit_kzalloc(test, CLAIMS_SIZE, GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, fixture->claims);
	prandom_seed_state(&fixture->random, 0);
	test->priv = fixture;
	return 0;
}

static struct kunit_case alloc_cases[] = {
	KUNIT_CASE(equal_settings_share_a_slot),
	KUNIT_CASE(full_slots_leave_other_slots_free),
	KUNIT_CASE(no_filter_is_a_setting),
	KUNIT_CASE(ignored_bits_do_not_conflict),
	KUNIT_CASE(a_newcomer_takes_over_a_leavers_slot),
	KUNIT_CASE(a_group_fits_in_every_order_or_in_none),
	KUNIT_CASE(requests_come_and_go),
	{}
};

static struct kunit_suite alloc_suite = {
	.name = "uncore_pmu_alloc",
	.init = alloc_test_init,
	.test_cases = alloc_cases,
};

kunit_test_suite(alloc_suite);

MODULE_DESCRIPTION("KUnit tests of the uncore PMU core");
MODULE_IMPORT_NS("EXPORTED_FOR_KUNIT_TESTING");
MODULE_LICENSE("GPL");
