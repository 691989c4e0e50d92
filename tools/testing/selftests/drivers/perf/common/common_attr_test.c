// SPDX-License-Identifier: GPL-2.0
/*
 * common_attr_test SEED ATTRS [THREADS]
 *
 * Open ATTRS random values of perf_event_attr on each kind of PMU. Each must be
 * refused, or count right. Further threads open and close such values meanwhile;
 * they disturb the first thread's counts, which may then be short but never long.
 */
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>
#include <unistd.h>

#include "kselftest.h"
#include "lib/random.h"
#include "lib/reference.h"

BEFORE_TESTS(need_pmu("any"));

static unsigned long seed;
static int nr_threads;
static atomic_int current;	/* the bank under test, or nr_banks at the end */

static void flip_bit(void *start, size_t size)
{
	((uint8_t *)start)[random_below(size)] ^= 1 << random_below(8);
}

static void mutate(const struct bank *bank, struct perf_event_attr *attr)
{
	const struct field *field = &bank->fields[random_below(bank->nr_fields)];
	int word = random_below(CONFIG_WORDS);

	switch (random_below(8)) {
	case 0:
	case 1:
		field_set(bank, attr, field->name, random_bits());
		break;
	case 2:
		field_set(bank, attr, field->name, one_in(2) ? field->max : random_below(3));
		break;
	case 3:
		*config_word(attr, word) = random_bits();
		if (!one_in(4))
			*config_word(attr, word) &= known_bits(bank, word);
		break;
	case 4:
		flip_bit(config_word(attr, word), sizeof(attr->config));
		break;
	case 5:
		/* The flags, which are bit fields */
		flip_bit(&attr->read_format + 1, 5);
		break;
	default:
		flip_bit(&attr->config, sizeof(*attr) - offsetof(struct perf_event_attr, config));
	}
}

static struct perf_event_attr mutant(const struct bank *bank)
{
	struct perf_event_attr attr = random_attr(bank);

	do
		mutate(bank, &attr);
	while (one_in(2));
	return attr;
}

static bool must_be_refused(const struct bank *bank, struct perf_event_attr *attr)
{
	for (int word = 0; word < CONFIG_WORDS; word++)
		if (*config_word(attr, word) & ~known_bits(bank, word))
			return true;
	return attr->sample_period || (attr->sample_type & PERF_SAMPLE_BRANCH_STACK) ||
	       attr->exclude_user || attr->exclude_kernel || attr->exclude_hv ||
	       attr->exclude_idle || attr->exclude_host || attr->exclude_guest;
}

/* Under any read_format. With other threads about, a pinned event may have found no room. */
static uint64_t count_of(int fd, const struct perf_event_attr *attr)
{
	uint64_t format = attr->read_format, values[8] = {};
	ssize_t length = read(fd, values, sizeof(values));

	if (length < 0 || (!length && nr_threads == 1))
		err(1, "read");
	if (!(format & PERF_FORMAT_GROUP))
		return values[0];
	return values[1 + !!(format & PERF_FORMAT_TOTAL_TIME_ENABLED) +
		      !!(format & PERF_FORMAT_TOTAL_TIME_RUNNING)];
}

static bool agrees(uint64_t count, uint64_t truth)
{
	if (count == truth || (nr_threads > 1 && count < truth))
		return true;
	ksft_print_msg("counted %llu, not %llu\n", (unsigned long long)count,
		       (unsigned long long)truth);
	return false;
}

static bool clock_is_right(const struct bank *bank, int fd, const struct perf_event_attr *attr)
{
	uint64_t start = now_ns(), first = count_of(fd, attr);
	double share;

	sleep_ms(2);
	share = (count_of(fd, attr) - first) * 1e9 / (now_ns() - start) / bank->clock_hz;
	return share <= 1.001 && (share > 0.95 || nr_threads > 1);
}

/* One burst that the event asks for, and one that may miss it */
static bool counts_right(const struct bank *bank, int fd, const struct perf_event_attr *attr)
{
	enum count_kind kind = family->kind(bank, attr);
	uint64_t truth = 0;

	if (kind == COUNT_CLOCK)
		return clock_is_right(bank, fd, attr);

	for (int stray = 0; stray < 2; stray++) {
		uint64_t amount = 1 + random_below(100) + 100 * stray;
		struct burst burst;
		bool selected;

		family->aim(bank, attr, stray, &burst);
		selected = family->selects(bank, attr, &burst);
		if (!selected && !stray) {
			ksft_print_msg("no traffic can match it\n");
			return false;
		}
		inject(bank, &burst, "count", amount);
		if (selected)
			truth = kind == COUNT_SUM ? truth + amount : amount;

		if (kind == COUNT_LEVEL) {
			bool right = agrees(count_of(fd, attr), selected ? amount : 0);

			inject(bank, &burst, "count", 0);
			if (!right || stray)
				return right;
		}
	}
	return agrees(count_of(fd, attr), truth);
}

static bool is_right(const struct bank *near, int fd, struct perf_event_attr *attr)
{
	const struct bank *bank = bank_of(near, attr);

	if (!bank || must_be_refused(bank, attr)) {
		ksft_print_msg("it should have been refused\n");
		return false;
	}
	if (attr->disabled)
		event_enable(fd);
	return counts_right(bank, fd, attr);
}

static void test_pmu(struct bank *bank, long nr_attrs)
{
	int cpu = pmu_cpu(bank->pmu), nr_here = 1;
	long accepted = 0;

	while (bank + nr_here < banks + nr_banks && !strcmp(bank[nr_here].pmu, bank->pmu))
		nr_here++;
	current = bank - banks;
	pin_to_cpu(cpu);
	random_seed(seed * MAX_BANKS + (bank - banks));

	for (long i = 0; i < nr_attrs; i++) {
		struct perf_event_attr attr = mutant(bank + random_below(nr_here));
		int fd = attr_open(&attr, -1, cpu, NO_LEADER);
		bool right;

		if (fd < 0)
			continue;
		accepted++;
		right = is_right(bank, fd, &attr);
		close(fd);
		if (right)
			continue;

		ksft_test_result_fail("%s, seed %lu, attr %ld: %s\n", bank->pmu, seed, i,
				      attr_text(&attr));
		return;
	}
	ksft_test_result(accepted > nr_attrs / 20, "%s: %ld right, %ld refused\n", bank->pmu,
			 accepted, nr_attrs - accepted);
}

static void *disturb(void *number)
{
	random_seed(~seed - (uintptr_t)number);
	for (struct bank *bank = banks; bank < banks + nr_banks; bank = banks + current) {
		struct perf_event_attr attr = mutant(bank);
		int fd = attr_open(&attr, -1, pmu_cpu(bank->pmu), NO_LEADER);

		if (fd >= 0) {
			count_of(fd, &attr);
			close(fd);
		}
	}
	return nullptr;
}

static bool starts_pmu(int bank)
{
	return !bank || strcmp(banks[bank].pmu, banks[bank - 1].pmu);
}

int main(int argc, char **argv)
{
	pthread_t threads[8];
	int nr_pmus = 0;

	if (argc < 3 || argc > 4)
		errx(2, "usage: %s SEED ATTRS [THREADS]", argv[0]);
	seed = strtoul(argv[1], nullptr, 0);
	nr_threads = argc == 4 ? atoi(argv[3]) : 1;
	if (nr_threads < 1 || nr_threads > ARRAY_SIZE(threads))
		errx(2, "THREADS is from 1 to %zu", ARRAY_SIZE(threads));

	find_banks();
	for (int i = 0; i < nr_banks; i++)
		nr_pmus += starts_pmu(i);
	ksft_print_header();
	ksft_set_plan(nr_pmus + 1);
	if (shell("dmesg >/tmp/log.before"))
		errx(1, "cannot read the kernel log");

	for (uintptr_t i = 1; i < nr_threads; i++)
		if (pthread_create(&threads[i], nullptr, disturb, (void *)i))
			errx(1, "cannot start a thread");
	for (int i = 0; i < nr_banks; i++)
		if (starts_pmu(i))
			test_pmu(&banks[i], atol(argv[2]));
	current = nr_banks;
	for (int i = 1; i < nr_threads; i++)
		pthread_join(threads[i], nullptr);

	/* Timers remark on a slow emulator, and the other two come late in the boot. */
	ksft_test_result(shell("dmesg | grep -v -x -F -f /tmp/log.before | grep -v -E '%s'",
			       "hrtimer:|random:|-wdt"),
			 "the kernel log is silent\n");
	ksft_finished();
}
