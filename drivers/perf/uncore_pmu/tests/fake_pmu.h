/* SPDX-License-Identifier: GPL-2.0 */
/* A PMU whose registers are memory, for tests that go through perf and the whole core. */
#ifndef UNCORE_FAKE_PMU_H
#define UNCORE_FAKE_PMU_H

#include <kunit/test.h>
#include <linux/perf/uncore_pmu.h>
#include <linux/spinlock.h>

#define FAKE_SLOTS	3

/* The counters of each slot */
enum fake_type { FAKE_SUM, FAKE_PEAK, FAKE_LEVEL, FAKE_TYPES };

struct fake_pmu {
	struct uncore_pmu_desc desc;
	struct uncore_bank_desc bank;
	struct uncore_counter_type types[FAKE_TYPES];
	struct kunit *test;

	/* Guards the hardware and the faults, as the core may visit from any context. */
	raw_spinlock_t lock;
	unsigned long running;
	u32 codes[FAKE_SLOTS];
	u64 values[FAKE_SLOTS][FAKE_TYPES];

	int error;			/* what each access returns, if not 0 */
	bool doubts;			/* the next access reports its readings as doubtful */
	unsigned int call_ms;		/* how long an access sleeps before it acts */

	unsigned int nr_batches;
	unsigned int nr_reads;
	unsigned int nr_checks;
};

struct fake_reading {
	u64 count;
	u64 enabled;
	u64 running;
};

/* All of these are released when the test ends. */
struct fake_pmu *fake_pmu_create(struct kunit *test, u8 width, u64 top_rate, bool can_sleep);
struct perf_event *fake_open(struct fake_pmu *fake, u32 code, enum fake_type type);

void fake_traffic(struct fake_pmu *fake, u32 code, enum fake_type type, u64 amount);
void fake_lose_registers(struct fake_pmu *fake);
void fake_set_error(struct fake_pmu *fake, int error);
struct fake_reading fake_read(struct perf_event *event);

#endif
