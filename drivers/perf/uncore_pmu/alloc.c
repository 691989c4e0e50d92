// SPDX-License-Identifier: GPL-2.0
/*
 * The allocator: which requests fit into a bank together, and which slots they
 * get. Group validation runs it on a scratch set of claims, so a group that
 * opens can also run.
 */

#include <kunit/visibility.h>
#include <linux/export.h>

#include "internal.h"

static bool suits_all_users(const struct uncore_claims *claims, u64 changed_bits)
{
	unsigned int i;

	for_each_set_bit(i, &claims->used, BITS_PER_LONG)
		if (changed_bits & ~claims->list[i].request.shared_ignore)
			return false;
	return true;
}

static bool can_share_slot(const struct uncore_request *a, const struct uncore_request *b)
{
	return a->slots == b->slots && a->code == b->code && a->filter == b->filter;
}

/*
 * Add @request to @claims. Returns its claim, or NULL if it does not fit.
 *
 * The sets of slots that requests can use never overlap in part. So it is enough
 * to count the claims on a set, and the order of the requests does not matter.
 */
struct uncore_claim *uncore_claim(struct uncore_claims *claims,
				  const struct uncore_request *request)
{
	u64 changed_bits = (request->shared ^ claims->shared) & ~request->shared_ignore;
	unsigned long taken = claims->used | claims->placed;
	unsigned int free_slots = hweight16(request->slots);
	unsigned int i, index = ffz(taken);

	if (changed_bits && !suits_all_users(claims, changed_bits))
		return NULL;

	/* A claim that has lost its users but not yet its slot can be taken up again. */
	for_each_set_bit(i, &taken, BITS_PER_LONG) {
		const struct uncore_claim *other = &claims->list[i];

		if (can_share_slot(&other->request, request))
			index = i;
		else if (other->users && other->request.slots == request->slots)
			free_slots--;
	}
	if (!free_slots)
		return NULL;

	claims->list[index].request = *request;
	claims->list[index].users++;
	claims->used |= BIT(index);
	claims->shared ^= changed_bits;
	return &claims->list[index];
}
EXPORT_SYMBOL_IF_KUNIT(uncore_claim);

void uncore_unclaim(struct uncore_claims *claims, struct uncore_claim *claim)
{
	if (!--claim->users)
		claims->used &= ~BIT(claim - claims->list);
	if (!claims->used)
		claims->shared = 0;
}
EXPORT_SYMBOL_IF_KUNIT(uncore_unclaim);

bool uncore_is_placed(const struct uncore_claims *claims, const struct uncore_claim *claim)
{
	return claims->placed & BIT(claim - claims->list);
}

/*
 * Give each claim that has users a slot, and note the setting in @slots. Put the
 * difference from batch->was_running into @batch.
 */
void uncore_place_claims(struct uncore_claims *claims, struct uncore_slot *slots,
			 struct uncore_batch *batch)
{
	unsigned long unused = claims->placed & ~claims->used;
	unsigned long unplaced = claims->used & ~claims->placed;
	unsigned int i;

	for_each_set_bit(i, &unused, BITS_PER_LONG)
		batch->stop |= BIT(claims->list[i].slot);
	batch->running = batch->was_running & ~batch->stop;

	for_each_set_bit(i, &unplaced, BITS_PER_LONG) {
		struct uncore_claim *claim = &claims->list[i];
		unsigned long free = claim->request.slots & ~batch->running;

		/* Taking over a slot saves switching one off and another on. */
		claim->slot = __ffs((free & batch->stop) ?: free);
		slots[claim->slot].code = claim->request.code;
		slots[claim->slot].filter = claim->request.filter;
		batch->start |= BIT(claim->slot);
		batch->running |= BIT(claim->slot);
	}

	claims->placed = claims->used;
	batch->shared = claims->shared;
}
EXPORT_SYMBOL_IF_KUNIT(uncore_place_claims);
