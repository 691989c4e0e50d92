// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbit.h>
#include <string.h>

#include "disturbances.h"

constexpr int NR_DISTURBANCES = 5;
constexpr int MAX_CROWD = 512;
constexpr uint64_t ONGOING = UINT64_MAX;

static struct record {
	atomic_ullong until[NR_DISTURBANCES];
	atomic_ullong allowance;
} records[MAX_BANKS];

static pthread_mutex_t crowd_lock = PTHREAD_MUTEX_INITIALIZER;
static struct entrant {
	const struct bank *bank;
	const struct perf_event_attr *attr;
} crowd[MAX_CROWD];
static int crowd_size;

static bool have_same_pmu(const struct bank *a, const struct bank *b)
{
	return !strcmp(a->pmu, b->pmu);
}

/* Banks that can be in one group share a record. A PMU's banks are next to each other. */
static struct record *record_of(const struct bank *bank)
{
	while (bank > banks && have_same_pmu(bank, bank - 1) && bank->sleeps == bank[-1].sleeps)
		bank--;
	return &records[bank - banks];
}

void disturbance_begin(const struct bank *bank, enum disturbance what)
{
	record_of(bank)->until[stdc_trailing_zeros_ui(what)] = ONGOING;
}

void disturbance_end(const struct bank *bank, enum disturbance what, int grace_ms)
{
	atomic_ullong *until = &record_of(bank)->until[stdc_trailing_zeros_ui(what)];

	if (*until == ONGOING)
		*until = now_ns() + grace_ms * 1000000ULL;
}

void disturbance_prolong(const struct bank *bank, enum disturbance what, uint64_t ms)
{
	atomic_ullong *until = &record_of(bank)->until[stdc_trailing_zeros_ui(what)];
	uint64_t least = now_ns() + ms * 1000000;

	if (*until >= now_ns() && *until < least)
		*until = least;
}

unsigned int disturbances_since(const struct bank *bank, uint64_t time)
{
	const struct record *record = record_of(bank);
	unsigned int found = 0;

	for (int i = 0; i < NR_DISTURBANCES; i++)
		if (record->until[i] >= time)
			found |= 1 << i;
	return found;
}

uint64_t allowance(const struct bank *bank)
{
	return record_of(bank)->allowance;
}

void allowance_add(const struct bank *bank, uint64_t ns)
{
	record_of(bank)->allowance += ns;
}

/* This errs towards no: events that differ at all are taken to need a slot each. */
static bool surely_fit(const struct bank *bank)
{
	const struct perf_event_attr *first = nullptr;
	int nr_slots = 0;

	for (struct entrant *entrant = crowd; entrant < crowd + crowd_size; entrant++) {
		bool is_new = true;

		if (entrant->bank != bank)
			continue;
		first = first ?: entrant->attr;
		if (family->can_coexist && !family->can_coexist(bank, first, entrant->attr))
			return false;
		for (struct entrant *earlier = crowd; earlier < entrant; earlier++)
			if (earlier->bank == bank && same_config(earlier->attr, entrant->attr))
				is_new = false;
		nr_slots += is_new;
		if (nr_slots > bank->slots)
			return false;
	}
	return true;
}

/* A group that does not fit keeps perf from trying the others of its PMU, in any bank. */
static void note_crowding(const struct bank *changed)
{
	bool all_fit = true;

	for (const struct bank *bank = banks; bank < banks + nr_banks; bank++)
		if (have_same_pmu(bank, changed))
			all_fit &= surely_fit(bank);

	/* An event that was waiting gets its place only at the next rotation. */
	for (const struct bank *bank = banks; bank < banks + nr_banks; bank++) {
		if (have_same_pmu(bank, changed) && all_fit)
			disturbance_end(bank, CROWDED, bank->rotation_ms + 10);
		else if (have_same_pmu(bank, changed))
			disturbance_begin(bank, CROWDED);
	}
}

void crowd_add(const struct bank *bank, const struct perf_event_attr *attr)
{
	pthread_mutex_lock(&crowd_lock);
	if (crowd_size == MAX_CROWD)
		errx(1, "too many events");
	crowd[crowd_size++] = (struct entrant) { bank, attr };
	note_crowding(bank);
	pthread_mutex_unlock(&crowd_lock);
}

void crowd_remove(const struct perf_event_attr *attr)
{
	pthread_mutex_lock(&crowd_lock);
	for (struct entrant *entrant = crowd; entrant < crowd + crowd_size; entrant++) {
		const struct bank *bank = entrant->bank;

		if (entrant->attr != attr)
			continue;
		*entrant = crowd[--crowd_size];
		note_crowding(bank);
		break;
	}
	pthread_mutex_unlock(&crowd_lock);
}
