// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "kernel_state.h"
#include "rule.h"

void let_bank_follow(const struct bank *bank)
{
	if (bank->sleeps)
		sleep_ms(10);
}

int plain_start(const struct bank *bank, int n, int leader)
{
	int fd = plain_open(bank, n, leader);

	if (fd < 0)
		errx(1, "%s, event %d: %s", bank->pmu, n, strerror(-fd));
	let_bank_follow(bank);
	return fd;
}

struct reading full_reading(const struct bank *bank, int fd)
{
	struct reading reading;

	if (!bank->sleeps || kernel_is_patched())
		return event_read(fd);

	/* A poll then has the traffic, even if the worker is late for the disable. */
	sleep_ms(120);
	event_disable(fd);
	let_bank_follow(bank);
	reading = event_read(fd);
	event_enable(fd);
	let_bank_follow(bank);
	return reading;
}

struct reading interval(struct reading before, struct reading after)
{
	return (struct reading) {
		after.count - before.count,
		after.enabled - before.enabled,
		after.running - before.running,
	};
}

static bool explain(bool is_right, struct reading reading, const char *wanted, uint64_t amount)
{
	if (!is_right)
		printf("# got %llu in %llu of %llu ns; wanted %s %llu\n",
		       (unsigned long long)reading.count, (unsigned long long)reading.running,
		       (unsigned long long)reading.enabled, wanted, (unsigned long long)amount);
	return is_right;
}

bool is_marked(struct reading reading)
{
	return reading.running < reading.enabled || !reading.running;
}

bool is_exact(struct reading reading, uint64_t truth)
{
	return explain(reading.count == truth && reading.running == reading.enabled, reading,
		       "100% and", truth);
}

bool has_all(const struct bank *bank, struct reading reading, uint64_t truth)
{
	if (bank->sleeps)
		return explain(reading.count == truth, reading, "all of", truth);
	return is_exact(reading, truth);
}

bool is_exact_or_marked(struct reading reading, uint64_t truth)
{
	if (!is_marked(reading))
		return is_exact(reading, truth);
	return explain(reading.count <= truth, reading, "at most", truth);
}

bool scales_to(struct reading reading, uint64_t rate)
{
	return explain(fabs(share_of_rate(reading, rate) - 1) <= 0.01, reading, "a rate of", rate);
}

bool counts_on(const struct bank *bank, int n, int fd)
{
	struct reading before = full_reading(bank, fd);

	plain_inject(bank, n, "count", 4321);
	sleep_ms(10);
	return has_all(bank, interval(before, full_reading(bank, fd)), 4321);
}
