// SPDX-License-Identifier: GPL-2.0
/* Every driver keeps the rule while its owner CPUs go offline and come back. */
#include <sched.h>
#include <sys/sysinfo.h>

#include "lib/each_bank.h"
#include "lib/kernel_state.h"
#include "lib/skip.h"

constexpr int RATE = 1000000;

/* MIPS cannot take its boot CPU down, so only some banks of a board may be tested. */
static bool owner_can_leave(const struct bank *bank)
{
	return cpu_can_go_offline(pmu_cpu(bank->pmu));
}

static void need_hotplug(void)
{
	need_pmu("any");
	find_banks();
	if (!owner_can_leave(&banks[nr_banks - 1]))
		skip_all("no owner CPU of this board can go offline");
	expect_in_log("no longer affine to cpu|select_fallback_rq");
}

BEFORE_TESTS(need_hotplug());

/* Returns the CPU. */
static int remove_owner(struct __test_metadata *_metadata, const struct bank *bank)
{
	int cpu = pmu_cpu(bank->pmu);

	ASSERT_EQ(0, cpu_set_online(cpu, false));
	ASSERT_NE(cpu, pmu_cpu(bank->pmu));
	let_bank_follow(bank);
	return cpu;
}

static void bounce_owner(struct __test_metadata *_metadata, const struct bank *bank)
{
	int cpu = remove_owner(_metadata, bank);

	ASSERT_EQ(0, cpu_set_online(cpu, true));
}

BANK_TEST(the_count_the_timer_and_the_interrupt_follow_the_owner)
{
	struct pmu_origin origin = pmu_origin(bank->pmu);
	int fd, gone[2];

	if (!owner_can_leave(bank))
		return;

	fd = plain_start(bank, 0, NO_LEADER);
	for (int i = 0; i < 2; i++) {
		uint64_t owner;

		gone[i] = remove_owner(_metadata, bank);
		owner = 1ULL << pmu_cpu(bank->pmu);
		ASSERT_TRUE(counts_on(bank, 0, fd));
		ASSERT_EQ(0, interrupt_cpus(origin.device) & ~owner);
		if (bank->polled)
			ASSERT_EQ(owner, timer_cpus(CORE_MODULE));
	}
	close(fd);
	for (int i = 0; i < 2; i++)
		ASSERT_EQ(0, cpu_set_online(gone[i], true));
}

BANK_TEST(a_stream_over_three_moves_is_exact_or_marked)
{
	struct reading reading;
	uint64_t began_at, elapsed;
	int fd;

	if (!owner_can_leave(bank))
		return;

	plain_inject(bank, 0, "rate", RATE);
	began_at = now_ns();
	fd = plain_open(bank, 0, NO_LEADER);
	for (int i = 0; i < 3; i++) {
		sleep_ms(250);
		bounce_owner(_metadata, bank);
	}
	sleep_ms(250);
	reading = event_read(fd);
	elapsed = now_ns() - began_at;

	/* Together these say that what perf shows, scaled or not, is the truth. */
	ASSERT_TRUE(scales_to(reading, RATE));
	ASSERT_LT(llabs((int64_t)(reading.enabled - elapsed)),
		  elapsed / (bank->coarse_times ? 50 : 200));
	ASSERT_GT(reading.running, 850000000);
	traffic("stop");
	close(fd);
}

/* As under perf stat -D, and as a disabled member of a group that runs */
BANK_TEST(disabled_events_stay_disabled)
{
	struct perf_event_attr attr = plain_attr(bank, 0);
	int cpu = pmu_cpu(bank->pmu), delayed, follower, running, left_out;

	if (!owner_can_leave(bank))
		return;

	attr.disabled = 1;
	delayed = attr_open(&attr, -1, cpu, NO_LEADER);
	follower = plain_open(bank, 0, delayed);
	running = plain_open(bank, 0, NO_LEADER);
	left_out = attr_open(&attr, -1, cpu, running);

	/* Traffic flows throughout, so that even a moment of counting shows. */
	plain_inject(bank, 0, "rate", 100 * RATE);
	bounce_owner(_metadata, bank);
	sleep_ms(100);
	traffic("stop");
	ASSERT_EQ(0, event_read(delayed).enabled);
	ASSERT_TRUE(is_exact(event_read(delayed), 0));
	ASSERT_TRUE(is_exact(event_read(follower), 0));
	ASSERT_TRUE(is_exact(event_read(left_out), 0));

	event_enable(delayed);
	let_bank_follow(bank);
	plain_inject(bank, 0, "count", 7);
	sleep_ms(10);
	event_disable(delayed);
	let_bank_follow(bank);
	ASSERT_TRUE(is_exact(event_read(delayed), 7));
	ASSERT_TRUE(is_exact(event_read(follower), 7));

	close(left_out);
	close(running);
	close(follower);
	close(delayed);
}

BANK_TEST(a_group_that_has_moved_stays_disabled_when_it_grows)
{
	int leader, first, second;

	if (!owner_can_leave(bank))
		return;

	leader = software_leader_open(pmu_cpu(bank->pmu), 0);
	first = plain_open(bank, 0, leader);
	event_disable(first);
	let_bank_follow(bank);
	bounce_owner(_metadata, bank);
	second = plain_open(bank, 0, leader);
	let_bank_follow(bank);

	plain_inject(bank, 0, "count", 7);
	sleep_ms(10);
	event_disable(second);
	let_bank_follow(bank);
	ASSERT_EQ(7, event_count(second));
	ASSERT_EQ(0, event_count(first));
	close(second);
	close(first);
	close(leader);
}

BANK_TEST(two_groups_are_exact_or_marked_when_the_owner_leaves)
{
	struct reading before[4];
	int fds[4], gone;

	if (!owner_can_leave(bank))
		return;

	for (int i = 0; i < 4; i++)
		fds[i] = plain_start(bank, i % 2, i % 2 ? fds[i - 1] : NO_LEADER);
	for (int n = 0; n < 2; n++)
		plain_inject(bank, n, "count", 100);
	sleep_ms(10);
	for (int i = 0; i < 4; i++)
		before[i] = event_read(fds[i]);

	gone = remove_owner(_metadata, bank);
	for (int n = 0; n < 2; n++)
		plain_inject(bank, n, "count", 20);
	sleep_ms(200);

	for (int i = 0; i < 4; i++) {
		struct reading reading = event_read(fds[i]);

		ASSERT_GE(reading.count, before[i].count);
		ASSERT_TRUE(is_exact_or_marked(reading, 120));
		ASSERT_EQ(120, reading.count);
	}
	for (int i = 4; i--;)
		close(fds[i]);
	ASSERT_EQ(0, cpu_set_online(gone, true));
	ASSERT_TRUE(bank_counts(bank));
}

BANK_TEST(nothing_moves_because_a_cpu_comes_online)
{
	int fd = plain_start(bank, 0, NO_LEADER), gone[CPU_SETSIZE], nr_gone = 0, owner;
	struct reading before;

	/* Drive the event as far from its hardware as the machine allows. */
	while (get_nprocs() > 1 && owner_can_leave(bank))
		gone[nr_gone++] = remove_owner(_metadata, bank);
	owner = pmu_cpu(bank->pmu);
	before = full_reading(bank, fd);

	for (int i = 0; i < nr_gone; i++) {
		ASSERT_EQ(0, cpu_set_online(gone[i], true));
		ASSERT_EQ(owner, pmu_cpu(bank->pmu));
	}
	/* A cluster that has regained its power has lost its registers. */
	if (bank->outage != OUTAGE_POWER)
		ASSERT_TRUE(is_exact(interval(before, full_reading(bank, fd)), 0));
	ASSERT_TRUE(counts_on(bank, 0, fd));
	close(fd);
}

TEST_HARNESS_MAIN
