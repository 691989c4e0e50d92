// SPDX-License-Identifier: GPL-2.0
/* Every driver keeps counting while its owner CPUs go offline and come back. */
#include <math.h>

#include "lib/each_bank.h"
#include "lib/kernel_state.h"

BEFORE_TESTS(need_pmu("any"));

constexpr int RATE = 10000000;
constexpr int BURST = 12345;

struct watch {
	const struct bank *bank;
	struct pmu_origin origin;
	int bursts;
	int stream;
	uint64_t injected;
};

/* One interval, as under perf stat -I */
static void check_interval(struct __test_metadata *_metadata, struct watch *watch)
{
	const struct bank *bank = watch->bank;
	uint64_t owner = 1ULL << pmu_cpu(bank->pmu);
	struct reading reading;

	plain_inject(bank, 0, "count", BURST);
	watch->injected += BURST;
	sleep_ms(2000);
	ASSERT_EQ(watch->injected, event_count(watch->bursts));

	/* The move itself is in neither the count nor the times. */
	reading = event_read(watch->stream);
	ASSERT_GT(0.005, fabs(reading.count * 1e9 / reading.enabled / RATE - 1));

	ASSERT_EQ(0, interrupt_cpus(watch->origin.device) & ~owner);
	ASSERT_EQ(0, timer_cpus(CORE_MODULE) & ~owner);
	if (bank->polled)
		ASSERT_EQ(owner, timer_cpus(CORE_MODULE));
}

BANK_TEST(counts_follow_the_owner)
{
	struct watch watch = { bank, pmu_origin(bank->pmu) };
	int gone[2];

	/* MIPS cannot take its boot CPU down. Another bank of the board is tested instead. */
	if (!cpu_can_go_offline(pmu_cpu(bank->pmu))) {
		ASSERT_TRUE(cpu_can_go_offline(pmu_cpu(banks[nr_banks - 1].pmu)));
		return;
	}

	plain_inject(bank, 1, "rate", RATE);
	watch.bursts = plain_open(bank, 0, NO_LEADER);
	watch.stream = plain_open(bank, 1, NO_LEADER);
	check_interval(_metadata, &watch);

	for (int i = 0; i < 2; i++) {
		gone[i] = pmu_cpu(bank->pmu);
		ASSERT_EQ(0, cpu_set_online(gone[i], false));
		ASSERT_NE(gone[i], pmu_cpu(bank->pmu));
		check_interval(_metadata, &watch);
	}
	for (int i = 0; i < 2; i++) {
		ASSERT_EQ(0, cpu_set_online(gone[i], true));
		check_interval(_metadata, &watch);
	}

	traffic("stop");
	close(watch.bursts);
	close(watch.stream);
}

TEST_HARNESS_MAIN
