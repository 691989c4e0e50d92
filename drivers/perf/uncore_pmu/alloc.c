// SPDX-License-Identifier: GPL-2.0
/* The allocator: which requests fit together, and which slots they get. */

#include <kunit/visibility.h>

#include "internal.h"

/* The last setting is kept for users who come straight back, but binds nobody else. */
static u64 wanted_setting(const struct uncore_claims *claims)
{
	return claims->used ? claims->shared : 0;
}

/*
 * Add @request to @claims. Returns its entry, or NULL if it does not fit. Sets of
 * eligible slots never overlap in part, so counting is enough, and order does not matter.
 */
struct uncore_claim *uncore_claim(struct uncore_claims *claims,
				  const struct uncore_request *request)
{
	u64 shared = wanted_setting(claims);
	u64 changes = (request->shared ^ shared) & ~request->shared_ignore;
	struct uncore_claim *claim, *entry = NULL;
	int room = hweight16(request->slots);

	for (unsigned long left = claims->used; changes && left; left &= left - 1)
		if (changes & ~claims->list[__ffs(left)].request.shared_ignore)
			return NULL;

	for (claim = claims->list; claim < claims->list + claims->nr; claim++) {
		const struct uncore_request *other = &claim->request;

		if (other->slots != request->slots)
			continue;
		if (other->code == request->code && other->filter == request->filter)
			entry = claim;
		else if (claim->users)
			room--;
	}
	if (!room)
		return NULL;

	if (!entry) {
		int index = ffz(claims->used | claims->placed);

		entry = &claims->list[index];
		entry->bit = BIT(index);
		claims->nr = max(claims->nr, index + 1);
	}
	entry->request = *request;
	claims->shared = shared ^ changes;
	uncore_hold(claims, entry);
	return entry;
}
EXPORT_SYMBOL_IF_KUNIT(uncore_claim);

/* Give each claim a slot, and put the difference from the hardware's state in @batch. */
void uncore_assign_slots(struct uncore_bank *bank, struct uncore_batch *batch)
{
	struct uncore_claims *claims = bank->claims;

	for (unsigned long gone = claims->placed & ~claims->used; gone; gone &= gone - 1)
		batch->stop |= BIT(claims->list[__ffs(gone)].slot);
	batch->running = bank->running & ~batch->stop;

	for (unsigned long new = claims->used & ~claims->placed; new; new &= new - 1) {
		struct uncore_claim *claim = &claims->list[__ffs(new)];
		unsigned long free = claim->request.slots & ~batch->running;

		/* Taking over a slot saves switching one off and another on. */
		claim->slot = __ffs((free & batch->stop) ?: free);
		bank->slots[claim->slot].code = claim->request.code;
		bank->slots[claim->slot].filter = claim->request.filter;
		batch->start |= BIT(claim->slot);
		batch->running |= BIT(claim->slot);
	}

	claims->placed = claims->used;
	batch->shared = wanted_setting(claims);
}
EXPORT_SYMBOL_IF_KUNIT(uncore_assign_slots);

/* Take @slots to be stopped, so that their claims are placed anew. */
void uncore_forget_slots(struct uncore_bank *bank, unsigned long slots)
{
	struct uncore_claims *claims = bank->claims;

	bank->running &= ~slots;
	for (unsigned long left = claims->placed; left; left &= left - 1)
		if (slots & BIT(claims->list[__ffs(left)].slot))
			claims->placed &= ~BIT(__ffs(left));
}
EXPORT_SYMBOL_IF_KUNIT(uncore_forget_slots);
