// SPDX-License-Identifier: GPL-2.0
/* A software event can sample a group of ours, as in perf record -e '{cpu-clock,EVENT}:S'. */
#include <sys/mman.h>

#include "lib/each_bank.h"
#include "lib/random.h"

BEFORE_TESTS(need_pmu("any"));

#define MAX_SAMPLE_RATE	"/proc/sys/kernel/perf_event_max_sample_rate"

constexpr int RATE = 1000000;
constexpr int RING_PAGES = 16;
constexpr int RUN_MS = 24;

struct sample {
	struct perf_event_header header;
	uint64_t nr, clock, count;
};

/*
 * perf lifts a throttle at the next tick, and an idle CPU has none. Arithmetic is
 * quicker to emulate than reading the clock.
 */
static void keep_busy(uint64_t ms)
{
	for (uint64_t end = now_ns() + ms * 1000000; now_ns() < end;)
		for (int i = 0; i < 100; i++)
			random_bits();
}

BANK_TEST(samples_resume_after_a_throttle)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = 100000,
		.sample_type = PERF_SAMPLE_READ,
		.read_format = PERF_FORMAT_GROUP,
		.disabled = 1,
	};
	size_t size = (1 + RING_PAGES) * getpagesize();
	int leader, member, throttles = 0, resumed = 0;
	char *usual_rate = strdupa(file_text(MAX_SAMPLE_RATE));
	struct perf_event_mmap_page *ring;
	uint64_t count = 0;

	/* Spinning is slow to emulate, and the units of a Kunpeng do not differ in this. */
	if (bank > banks + 1)
		return;

	pin_to_cpu(pmu_cpu(bank->pmu));
	leader = attr_open(&attr, -1, pmu_cpu(bank->pmu), NO_LEADER);
	member = plain_start(bank, 0, leader);
	ring = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, leader, 0);
	ASSERT_NE(MAP_FAILED, ring);

	ASSERT_EQ(0, file_write("1000", MAX_SAMPLE_RATE));
	plain_inject(bank, 0, "rate", RATE);
	event_enable(leader);
	keep_busy(RUN_MS);
	event_disable(leader);
	ASSERT_EQ(0, file_write(usual_rate, MAX_SAMPLE_RATE));

	for (uint64_t at = 0; at < ring->data_head;) {
		struct sample *sample = (void *)ring + ring->data_offset + at;

		at += sample->header.size;
		throttles += sample->header.type == PERF_RECORD_THROTTLE;
		if (sample->header.type != PERF_RECORD_SAMPLE)
			continue;
		ASSERT_GE(sample->count, count);
		count = sample->count;
		/* The sample that causes a throttle comes just after its record. */
		resumed += throttles > 1;
	}
	ASSERT_GT(throttles, 0);
	ASSERT_GT(resumed, 0);

	/* The member goes on counting while its leader is throttled. */
	ASSERT_GT(count, RUN_MS / 2 * RATE / 1000);
	ASSERT_LE(count, (RUN_MS + 1) * RATE / 1000);
	traffic("stop");
	munmap(ring, size);
	close(member);
	close(leader);
}

TEST_HARNESS_MAIN
