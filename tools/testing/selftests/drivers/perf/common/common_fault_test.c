// SPDX-License-Identifier: GPL-2.0
/* Every driver keeps the rule over wraps, stalls and resets, for single events and for groups. */
#include "lib/each_bank.h"
#include "lib/faults.h"
#include "lib/kernel_state.h"

BEFORE_TESTS(need_pmu("any"));

constexpr int BURST = 1000;
constexpr int RATE = 1000000;

/* A little more than one turn, which a counter alone cannot tell from a little */
static uint64_t over_a_turn(int width)
{
	return (1ULL << width) + 777;
}

/* Send plain event 0 more than a turn. Returns how many ms that will take. */
static uint64_t start_flood(const struct bank *bank)
{
	struct burst burst = plain_burst(bank, 0);

	return inject_flood(bank, &burst, over_a_turn(bank->width));
}

BANK_TEST(a_wrap_is_caught_while_nobody_reads)
{
	int fd = plain_start(bank, 0, NO_LEADER);

	sleep_ms(start_flood(bank));
	ASSERT_TRUE(is_exact(full_reading(bank, fd), over_a_turn(bank->width)));
	close(fd);
}

BANK_TEST(a_stall_that_hides_a_wrap_costs_its_own_span)
{
	int fd = plain_start(bank, 0, NO_LEADER);
	struct reading before, after;

	plain_inject(bank, 0, "count", BURST);
	before = full_reading(bank, fd);
	stall_ms(start_flood(bank));
	sleep_ms(20);

	after = full_reading(bank, fd);
	ASSERT_GE(after.count, BURST);
	ASSERT_TRUE(is_exact_or_marked(interval(before, after), over_a_turn(bank->width)));
	ASSERT_TRUE(counts_on(bank, 0, fd));
	close(fd);
}

BANK_TEST(a_read_before_the_late_timer_notices_the_stall)
{
	struct accesses start, made;
	struct reading reading;
	int fd;

	pin_to_cpu(pmu_cpu(bank->pmu));
	fd = plain_start(bank, 0, NO_LEADER);
	sleep_ms(10);
	start = traffic_accesses();
	stall_with_lead(start_flood(bank), 200);
	made = accesses_since(start);
	reading = event_read(fd);

	ASSERT_EQ(0, made.reads + made.mailbox);
	ASSERT_TRUE(is_exact_or_marked(reading, over_a_turn(bank->width)));
	sleep_ms(20);
	ASSERT_TRUE(is_exact_or_marked(full_reading(bank, fd), over_a_turn(bank->width)));
	close(fd);
}

BANK_TEST(old_and_new_users_count_on_after_a_reset)
{
	int old = plain_start(bank, 0, NO_LEADER), new;
	struct reading before;

	plain_inject(bank, 0, "count", BURST);
	before = full_reading(bank, old);
	plain_inject(bank, 0, "count", BURST);
	family->lose_registers(bank);
	plain_inject(bank, 0, "count", BURST);
	sleep_ms(10);

	new = plain_start(bank, 0, NO_LEADER);
	sleep_ms(bank->sleeps ? 100 : 0);
	ASSERT_TRUE(is_exact_or_marked(interval(before, full_reading(bank, old)), 2 * BURST));
	ASSERT_TRUE(counts_on(bank, 0, old));
	ASSERT_TRUE(counts_on(bank, 0, new));
	close(new);
	close(old);
}

/* A leader, a sum under a light steady load, and a sum that is to wrap */
struct trio {
	const struct bank *bank;
	int leader, steady, wrapping;
	struct burst flood;
};

struct trio_values {
	uint64_t nr, enabled, running;
	uint64_t leader, steady, wrapping;
};

static struct trio open_trio(const struct bank *bank, struct perf_event_attr head)
{
	struct perf_event_attr narrow = plain_attr(bank, 1);
	struct trio trio = { bank };
	int cpu = pmu_cpu(bank->pmu);

	if (family->narrow)
		family->narrow(bank, &narrow);
	family->aim(bank, &narrow, false, &trio.flood);
	plain_inject(bank, 0, "rate", RATE);

	head.disabled = 1;
	head.read_format |= PERF_FORMAT_GROUP;
	trio.leader = attr_open(&head, -1, cpu, NO_LEADER);
	trio.steady = plain_open(bank, 0, trio.leader);
	trio.wrapping = attr_open(&narrow, -1, cpu, trio.leader);

	/* Emulated CPUs take turns, so work left by the opens could make the worker late. */
	let_bank_follow(bank);
	event_enable(trio.leader);
	sleep_ms(500);
	return trio;
}

static void hide_a_wrap(const struct trio *trio)
{
	stall_ms(inject_flood(trio->bank, &trio->flood, over_a_turn(trio->bank->least_width)));
	sleep_ms(500);
}

/* Returns 0 or -errno. */
static int read_trio(const struct trio *trio, struct trio_values *values)
{
	return read(trio->leader, values, sizeof(*values)) < 0 ? -errno : 0;
}

static void close_trio(const struct trio *trio)
{
	traffic("stop");
	close(trio->wrapping);
	close(trio->steady);
	close(trio->leader);
}

static struct reading member_of(const struct trio_values *values, uint64_t count)
{
	return (struct reading) { count, values->enabled, values->running };
}

BANK_TEST(a_group_of_sums_loses_the_span_that_one_member_loses)
{
	struct trio trio = open_trio(bank, plain_attr(bank, 0));
	struct trio_values values;

	hide_a_wrap(&trio);
	ASSERT_EQ(0, read_trio(&trio, &values));
	ASSERT_EQ(3, values.nr);
	ASSERT_TRUE(is_exact_or_marked(member_of(&values, values.wrapping),
				       over_a_turn(bank->least_width)));
	ASSERT_TRUE(scales_to(member_of(&values, values.leader), RATE));
	ASSERT_TRUE(scales_to(member_of(&values, values.steady), RATE));
	close_trio(&trio);
}

/* Only for a group whose times cannot say that a sum is partial */
static void fails_to_read(struct __test_metadata *_metadata, const struct bank *bank,
			  struct perf_event_attr head)
{
	struct trio trio = open_trio(bank, head);
	struct trio_values good, values;
	int err;

	event_disable(trio.leader);
	let_bank_follow(bank);
	ASSERT_EQ(0, read_trio(&trio, &good));
	ASSERT_TRUE(is_exact(member_of(&good, good.wrapping), 0));
	event_enable(trio.leader);
	let_bank_follow(bank);

	hide_a_wrap(&trio);
	err = read_trio(&trio, &values);
	if (!err) {
		/* Its counters are wider than the test can wrap. */
		ASSERT_TRUE(is_exact(member_of(&values, values.wrapping),
				     over_a_turn(bank->least_width)));
		return close_trio(&trio);
	}
	ASSERT_EQ(-EIO, err);
	ASSERT_TRUE(scales_to(event_read(trio.steady), RATE));

	/* An unpatched perf reads a disabled group without asking the driver. */
	event_disable(trio.leader);
	let_bank_follow(bank);
	ASSERT_EQ(kernel_is_patched() ? -EIO : 0, read_trio(&trio, &values));
	if (!kernel_is_patched())
		ASSERT_EQ(good.running, values.running);

	/* Nor does it tell the driver of a reset. */
	event_enable(trio.leader);
	event_reset(trio.steady);
	event_reset(trio.wrapping);
	inject(bank, &trio.flood, "count", BURST);
	ASSERT_EQ(kernel_is_patched() ? 0 : -EIO, read_trio(&trio, &values));
	if (kernel_is_patched())
		ASSERT_EQ(BURST, values.wrapping);
	close_trio(&trio);
}

BANK_TEST(a_group_with_a_software_leader_fails_to_read_while_a_sum_is_partial)
{
	struct perf_event_attr head = plain_attr(bank, 0);

	head.type = PERF_TYPE_SOFTWARE;
	head.config = PERF_COUNT_SW_CPU_CLOCK;
	fails_to_read(_metadata, bank, head);
}

BANK_TEST(a_group_led_by_a_peak_fails_to_read_while_a_sum_is_partial)
{
	struct perf_event_attr head = plain_attr(bank, 2);

	if (!family->make_peak)
		return;

	family->make_peak(bank, &head);
	head.pinned = 1;
	fails_to_read(_metadata, bank, head);
}

TEST_HARNESS_MAIN
