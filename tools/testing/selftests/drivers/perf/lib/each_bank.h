/* SPDX-License-Identifier: GPL-2.0 */
/* Harness tests whose body runs once for each bank of the board. */
#ifndef LIB_EACH_BANK_H
#define LIB_EACH_BANK_H

#include "kselftest_harness.h"
#include "rule.h"

/* Guest time, which sleeping uses up at no cost */
constexpr int BANK_TEST_TIMEOUT = 3600;

#define BANK_TEST(name)									\
	static void name##_on(struct __test_metadata *_metadata, struct bank *bank);	\
	TEST_F_TIMEOUT(each_bank, name, BANK_TEST_TIMEOUT)				\
	{										\
		for (self->bank = banks; self->bank < banks + nr_banks; self->bank++)	\
			name##_on(_metadata, self->bank);				\
	}										\
	static void name##_on(struct __test_metadata *_metadata, struct bank *bank)

FIXTURE(each_bank) {
	struct bank *bank;
};

FIXTURE_SETUP(each_bank)
{
	find_banks();
}

/* Tests use ASSERT, so that they stop at the bank that fails. */
FIXTURE_TEARDOWN(each_bank)
{
	traffic("stop");
	if (self->bank < banks + nr_banks)
		TH_LOG("on %s, bank %d", self->bank->pmu, self->bank->index);
}

/* Does a new event count a burst exactly? */
static inline bool bank_counts(const struct bank *bank)
{
	int fd = plain_open(bank, 0, NO_LEADER);
	struct reading reading;

	if (fd < 0)
		return false;
	let_bank_follow(bank);
	plain_inject(bank, 0, "count", 4321);
	reading = full_reading(bank, fd);
	close(fd);
	return has_all(bank, reading, 4321);
}

#endif
