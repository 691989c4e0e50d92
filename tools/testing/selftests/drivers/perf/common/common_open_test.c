// SPDX-License-Identifier: GPL-2.0
/* What every driver accepts and refuses at open. */
#include <sys/sysinfo.h>
#include <sys/wait.h>

#include "lib/each_bank.h"
#include "lib/kernel_state.h"
#include "lib/random.h"

BEFORE_TESTS(need_pmu("any"));

constexpr int MAX_SLOTS = 16;
constexpr int NR_ORDERS = 24;
constexpr int NOBODY = 65534;

static int open_on_owner(const struct bank *bank, struct perf_event_attr attr)
{
	return attr_open(&attr, -1, pmu_cpu(bank->pmu), NO_LEADER);
}

static bool no_access_since(struct accesses start)
{
	struct accesses made = accesses_since(start);

	return !made.reads && !made.writes && !made.mailbox;
}

BANK_TEST(one_event_counts)
{
	ASSERT_TRUE(bank_counts(bank));
}

BANK_TEST(a_software_event_can_lead)
{
	int leader = software_leader_open(pmu_cpu(bank->pmu), EVENT_DISABLED | EVENT_GROUP_READ);
	int first = plain_open(bank, 0, leader), second = plain_open(bank, 1, leader);
	uint64_t counts[3];

	ASSERT_GE(first, 0);
	ASSERT_GE(second, 0);
	plain_inject(bank, 0, "count", 7);
	event_enable(leader);
	let_bank_follow(bank);
	plain_inject(bank, 0, "count", 100);
	plain_inject(bank, 1, "count", 200);
	sleep_ms(10);
	/* Where perf cannot wait for the bank, its sums are partial until they have stopped. */
	if (bank->sleeps && !kernel_is_patched()) {
		ASSERT_EQ(-EIO, group_read(leader, counts, 3));
		event_disable(leader);
		let_bank_follow(bank);
	}

	ASSERT_EQ(3, group_read(leader, counts, 3));
	ASSERT_LT(0, counts[0]);
	ASSERT_EQ(100, counts[1]);
	ASSERT_EQ(200, counts[2]);
	close(second);
	close(first);
	close(leader);
}

/* Up to four members, the first NR_ORDERS numbers give every order. */
static void permute(int *members, int size, uint64_t number)
{
	for (int i = 0; i < size; i++) {
		int other = number % (i + 1);

		number /= i + 1;
		members[i] = i;
		members[i] = members[other];
		members[other] = i;
	}
}

BANK_TEST(a_full_group_runs_in_any_order_and_takes_no_more)
{
	int members[MAX_SLOTS], fds[MAX_SLOTS], orders = 1;

	for (int i = 2; i <= bank->slots && orders < NR_ORDERS; i++)
		orders *= i;

	for (int order = 0; order < orders; order++) {
		permute(members, bank->slots, bank->slots > 4 ? random_bits() : order);
		for (int i = 0; i < bank->slots; i++) {
			fds[i] = plain_open(bank, members[i], i ? fds[0] : NO_LEADER);
			ASSERT_GE(fds[i], 0);
		}
		ASSERT_EQ(-EINVAL, plain_open(bank, bank->slots, fds[0]));

		/* Long enough for perf to rotate, if it had to */
		sleep_ms(order ? 0 : 50);
		let_bank_follow(bank);
		for (int n = 0; n < bank->slots; n++)
			plain_inject(bank, n, "count", 1000 + n);
		for (int i = bank->slots - 1; i >= 0; i--) {
			ASSERT_TRUE(has_all(bank, full_reading(bank, fds[i]), 1000 + members[i]));
			close(fds[i]);
		}
	}
}

BANK_TEST(a_disabled_member_needs_a_slot_too)
{
	int fds[MAX_SLOTS];

	for (int n = 0; n < bank->slots; n++) {
		fds[n] = plain_open(bank, n, n ? fds[0] : NO_LEADER);
		ASSERT_GE(fds[n], 0);
		event_disable(fds[n]);
	}
	ASSERT_EQ(-EINVAL, plain_open(bank, bank->slots, fds[0]));
	for (int n = 0; n < bank->slots; n++)
		close(fds[n]);
}

BANK_TEST(a_group_cannot_span_pmus_or_mix_the_vpu_with_the_system_monitor)
{
	int leader = plain_open(bank, 0, NO_LEADER);

	ASSERT_GE(leader, 0);
	for (struct bank *other = banks; other < banks + nr_banks; other++) {
		int fd = plain_open(other, 0, leader);
		bool can_mix = !strcmp(other->pmu, bank->pmu) && other->sleeps == bank->sleeps;

		ASSERT_EQ(can_mix ? 0 : -EINVAL, fd < 0 ? fd : close(fd));
	}
	close(leader);
}

static int open_on(const struct bank *bank, int n, int cpu)
{
	struct perf_event_attr attr = plain_attr(bank, n);

	return attr_open(&attr, -1, cpu, NO_LEADER);
}

BANK_TEST(a_single_open_counts_on_any_cpu_that_the_driver_takes)
{
	for (int cpu = 0; cpu < get_nprocs(); cpu++) {
		int fd = open_on(bank, 0, cpu);

		if (bank->owner_only && cpu != pmu_cpu(bank->pmu)) {
			ASSERT_EQ(-EINVAL, fd);
			continue;
		}
		ASSERT_GE(fd, 0);
		ASSERT_TRUE(counts_on(bank, 0, fd));
		close(fd);
	}
}

static bool opens_in_another_process(const struct bank *bank, int cpu)
{
	pid_t child = fork();
	int status;

	if (!child)
		_exit(open_on(bank, 0, cpu) < 0);
	return waitpid(child, &status, 0) == child && !status;
}

/* As perf stat -C does, which would then add up copies of one count */
BANK_TEST(one_process_cannot_open_an_event_through_two_cpus)
{
	for (int first = 0; first < get_nprocs(); first++) {
		int second = (first + 1) % get_nprocs(), fd = open_on(bank, 0, first);

		if (bank->owner_only && first != pmu_cpu(bank->pmu))
			continue;
		ASSERT_GE(fd, 0);
		if (second != first)
			ASSERT_EQ(-EINVAL, open_on(bank, 0, second));

		/* None of these multiplies a count. */
		ASSERT_EQ(0, close(open_on(bank, 0, first)));
		if (!bank->owner_only) {
			ASSERT_EQ(0, close(open_on(bank, 1, second)));
			ASSERT_TRUE(opens_in_another_process(bank, second));
		}
		close(fd);
	}
}

BANK_TEST(sampling_is_refused)
{
	struct perf_event_attr attr = plain_attr(bank, 0);

	attr.sample_period = 1000;
	ASSERT_EQ(-EOPNOTSUPP, open_on_owner(bank, attr));
	attr.freq = 1;
	ASSERT_EQ(-EOPNOTSUPP, open_on_owner(bank, attr));
}

BANK_TEST(a_task_cannot_be_followed)
{
	struct perf_event_attr attr = plain_attr(bank, 0);

	ASSERT_EQ(-EOPNOTSUPP, attr_open(&attr, 0, -1, NO_LEADER));
	ASSERT_EQ(-EOPNOTSUPP, attr_open(&attr, 0, pmu_cpu(bank->pmu), NO_LEADER));
}

BANK_TEST(nothing_can_be_excluded)
{
	for (int flag = 0; flag < 6; flag++) {
		struct perf_event_attr attr = plain_attr(bank, 0);

		attr.exclude_user = flag == 0;
		attr.exclude_kernel = flag == 1;
		attr.exclude_hv = flag == 2;
		attr.exclude_idle = flag == 3;
		attr.exclude_host = flag == 4;
		attr.exclude_guest = flag == 5;
		ASSERT_EQ(-EINVAL, open_on_owner(bank, attr));
	}
}

BANK_TEST(each_bit_outside_the_formats_is_refused)
{
	int cpu = pmu_cpu(bank->pmu);

	for (int word = 0; word < CONFIG_WORDS; word++) {
		for (uint64_t bits = ~known_bits(bank, word); bits; bits &= bits - 1) {
			struct perf_event_attr attr = plain_attr(bank, 0);
			int result;

			*config_word(&attr, word) |= bits & -bits;
			result = attr_open(&attr, -1, cpu, NO_LEADER);
			/* An older kernel has no config4, and refuses it by itself. */
			if (result != -E2BIG || word < CONFIG_WORDS - 1)
				ASSERT_EQ(-EINVAL, result);
		}
	}
}

BANK_TEST(an_unprivileged_user_is_refused_and_causes_no_access)
{
	struct accesses start;
	int result;

	/* The last test's final close may have left a worker something to do. */
	sleep_ms(100);
	start = traffic_accesses();
	ASSERT_EQ(0, seteuid(NOBODY));
	result = plain_open(bank, 0, NO_LEADER);
	ASSERT_EQ(0, seteuid(0));
	sleep_ms(100);

	ASSERT_EQ(-EACCES, result);
	ASSERT_TRUE(no_access_since(start));
}

BANK_TEST(closing_the_last_event_ends_all_activity)
{
	struct pmu_origin origin = pmu_origin(bank->pmu);
	int fds[MAX_SLOTS + 1], nr = 0;
	struct accesses start;

	/* One more than fits, if the bank has that many, so that they rotate */
	for (int n = 0; n <= bank->slots; n++) {
		fds[nr] = plain_open(bank, n, NO_LEADER);
		nr += fds[nr] >= 0;
	}
	ASSERT_GE(nr, bank->slots);
	plain_inject(bank, 0, "rate", 1000000);
	sleep_ms(50);
	if (bank->polled)
		ASSERT_NE(0, timer_cpus(CORE_MODULE));
	while (nr--)
		close(fds[nr]);

	sleep_ms(bank->sleeps ? 5 : 0);
	start = traffic_accesses();
	ASSERT_EQ(0, timer_cpus(CORE_MODULE) | timer_cpus(origin.module));
	plain_inject(bank, 0, "count", 3ULL << (bank->least_width - 2));
	sleep_ms(10000);
	traffic("stop");
	ASSERT_TRUE(no_access_since(start));
}

TEST_HARNESS_MAIN
