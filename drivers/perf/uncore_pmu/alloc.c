// SPDX-License-Identifier: GPL-2.0
/* The allocator: which requests fit together, and which slots they get. */

#include "internal.h"

static bool same_setting(const struct uncore_request *request, u32 code, u64 filter)
{
	return request->code == code && request->filter == filter;
}

/*
 * Add @request to @claims, which has an entry for each slot of its bank. Returns
 * the entry, or -EAGAIN if it does not fit. Sets of eligible slots never overlap
 * in part, so counting is enough, and the order of requests does not matter.
 */
int uncore_claim(struct uncore_claim *claims, const struct uncore_request *request)
{
	int room = hweight16(request->slots);
	int unused = -EAGAIN;

	for (int i = 0; i < request->bank->nr_slots; i++) {
		const struct uncore_request *other = &claims[i].request;

		if (!claims[i].users) {
			if (unused < 0)
				unused = i;
			continue;
		}
		if ((request->shared ^ other->shared) &
		    ~(request->shared_ignore | other->shared_ignore))
			return -EAGAIN;
		if (request->slots != other->slots)
			continue;
		/* It agrees with this one, and so with all that this one agrees with. */
		if (same_setting(request, other->code, other->filter)) {
			claims[i].users++;
			return i;
		}
		room--;
	}
	if (!room || unused < 0)
		return -EAGAIN;

	claims[unused].request = *request;
	claims[unused].users = 1;
	return unused;
}

static int find_running(const struct uncore_bank *bank, const struct uncore_request *request,
			unsigned long candidates)
{
	for (candidates &= request->slots; candidates; candidates &= candidates - 1) {
		int slot = __ffs(candidates);

		if (same_setting(request, bank->slots[slot].code, bank->slots[slot].filter))
			return slot;
	}
	return -ENOENT;
}

/* Give each claim a slot, and put the difference from the hardware's state in @batch. */
void uncore_assign_slots(struct uncore_bank *bank, struct uncore_batch *batch)
{
	unsigned long newcomers = 0;

	batch->stop = bank->running;
	batch->shared = 0;

	/* Those who stay come first, so that nobody takes their slots. */
	for (int i = 0; i < bank->nr_slots; i++) {
		struct uncore_claim *claim = &bank->claims[i];
		int slot;

		if (!claim->users)
			continue;
		batch->shared |= claim->request.shared & ~claim->request.shared_ignore;
		slot = find_running(bank, &claim->request, batch->stop);
		if (slot < 0) {
			newcomers |= BIT(i);
			continue;
		}
		claim->slot = slot;
		batch->stop &= ~BIT(slot);
	}

	batch->running = bank->running & ~batch->stop;
	for (; newcomers; newcomers &= newcomers - 1) {
		struct uncore_claim *claim = &bank->claims[__ffs(newcomers)];
		unsigned long free = claim->request.slots & ~batch->running;

		/* Taking over a slot saves switching one off and another on. */
		claim->slot = __ffs((free & batch->stop) ?: free);
		bank->slots[claim->slot].code = claim->request.code;
		bank->slots[claim->slot].filter = claim->request.filter;
		batch->start |= BIT(claim->slot);
		batch->running |= BIT(claim->slot);
	}
}
