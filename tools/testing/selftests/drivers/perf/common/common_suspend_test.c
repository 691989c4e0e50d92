// SPDX-License-Identifier: GPL-2.0
/*
 * Every driver keeps the rule over a suspend, and counts on after it. With
 * STATE=disk it is a hibernation, deep enough to stop the kernel's clock.
 */
#include <sys/param.h>

#include "lib/each_bank.h"
#include "lib/faults.h"

BEFORE_TESTS(need_pmu("any"));

constexpr int BURST = 1000;

static void lose_all_registers([[maybe_unused]] void *data)
{
	for (int i = 0; i < nr_banks; i++)
		family->lose_registers(&banks[i]);
}

static void wrap_all_counters([[maybe_unused]] void *data)
{
	uint64_t ms = 0;

	for (int i = 0; i < nr_banks; i++)
		ms = MAX(ms, turn_ms(&banks[i], banks[i].width));
	stall_ms(ms + ms / 8);
}

/* @bank is left at the one that fails. */
static void count_over_a_suspend(struct __test_metadata *_metadata, struct bank **bank,
				 void (*meanwhile)(void *data))
{
	const char *state = getenv("STATE") ?: "freeze";
	int bursts[MAX_BANKS], steady[MAX_BANKS];

	for (int i = 0; i < nr_banks; i++) {
		plain_inject(&banks[i], 1, "rate", banks[i].top_rate);
		bursts[i] = plain_start(&banks[i], 0, NO_LEADER);
		steady[i] = plain_start(&banks[i], 1, NO_LEADER);
		plain_inject(&banks[i], 0, "count", BURST);
	}

	sleep_ms(500);
	ASSERT_TRUE(suspend_machine(state, strcmp(state, "disk") ? "devices" : "core", meanwhile,
				    nullptr));
	sleep_ms(500);

	for (int i = 0; i < nr_banks; i++) {
		struct reading reading;

		*bank = &banks[i];
		reading = full_reading(*bank, steady[i]);
		ASSERT_TRUE(scales_to(reading, banks[i].top_rate));
		/* The fault costs its own span, and nothing before or after it. */
		ASSERT_GT(reading.running, 990000000);
		ASSERT_EQ(BURST, full_reading(*bank, bursts[i]).count);
		ASSERT_TRUE(counts_on(*bank, 0, bursts[i]));
	}
	*bank = banks + nr_banks;
}

TEST_F_TIMEOUT(each_bank, registers_are_lost, BANK_TEST_TIMEOUT)
{
	count_over_a_suspend(_metadata, &self->bank, lose_all_registers);
}

TEST_F_TIMEOUT(each_bank, counters_wrap, BANK_TEST_TIMEOUT)
{
	count_over_a_suspend(_metadata, &self->bank, wrap_all_counters);
}

TEST_HARNESS_MAIN
