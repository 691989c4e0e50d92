/* SPDX-License-Identifier: GPL-2.0 */
/* For tests that run once for each kind of HiSilicon unit on the board. */
#ifndef LIB_HISI_KIND_TEST_H
#define LIB_HISI_KIND_TEST_H

#include "kselftest_harness.h"
#include "hisi_kinds.h"

/* A test whose body runs for each kind of unit that meets a condition */
#define KIND_TEST(name, condition)							\
	static void name##_on(struct __test_metadata *_metadata,			\
			      const struct hisi_kind *kind);				\
	TEST_F_TIMEOUT(kinds, name, 100000)						\
	{										\
		const struct hisi_kind *kind = nullptr;					\
											\
		while ((kind = hisi_next_kind(kind))) {					\
			self->pmu = kind->pmu;						\
			if (condition)							\
				name##_on(_metadata, kind);				\
			traffic("stop");						\
		}									\
		ASSERT_NE(NULL, self->pmu);						\
	}										\
	static void name##_on(struct __test_metadata *_metadata, const struct hisi_kind *kind)

FIXTURE(kinds) {
	const char *pmu;
};

FIXTURE_SETUP(kinds)
{
}

/* Tests use ASSERT, so that they stop at the unit that fails. */
FIXTURE_TEARDOWN(kinds)
{
	if (!__test_passed(_metadata))
		TH_LOG("on %s", self->pmu);
	traffic("stop");
}

static inline int open_code(const struct hisi_kind *kind, int code)
{
	return event_open(NO_LEADER, 0, "%s/event=%d/", kind->pmu, code);
}

static inline void burst(const struct hisi_kind *kind, int code, unsigned long long count)
{
	traffic("hisi unit=%s event=%d count=%llu", kind->pmu, code, count);
}

/* The ITS has no interrupt, and that of a 64-bit unit stays masked. */
static inline bool interrupts(const struct hisi_kind *kind)
{
	return kind->width < 64 && !strstr(kind->pmu, "_its");
}

static inline uint64_t turn(const struct hisi_kind *kind)
{
	return 1ULL << kind->width;
}

/* A rate that wraps a counter soon, and is within what the guide says that the driver allows for */
static inline unsigned long long fast_rate(const struct hisi_kind *kind)
{
	return kind->width == 32 ? 3000000000 : 800000000000;
}

/* Start a stream of @count at that rate. Returns the milliseconds by which it will have ended. */
static inline uint64_t fast_stream(const struct hisi_kind *kind, int code, unsigned long long count)
{
	traffic("hisi unit=%s event=%d rate=%llu count=%llu", kind->pmu, code, fast_rate(kind),
		count);
	return count / (fast_rate(kind) / 1000) + 10;
}

#endif
