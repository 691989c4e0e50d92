// SPDX-License-Identifier: GPL-2.0
/*
 * Buses that take turns must not keep in step with traffic that comes in frames.
 * With FRAME_RATES=all in the environment, this tries every rate from 10 to 60 Hz.
 */

#include "kselftest_harness.h"
#include "lib/vpu.h"

BEFORE_TESTS(need_pmu("rpi"));

constexpr int MAX_BUSES = 12;
constexpr int BURST = 100000;

/* A bus has this many sums, so one run can try as many frame rates. */
static const int sums[] = { ATRANS, WTRANS, RTRANS, ATWAIT, WWAIT, RWAIT };
constexpr int NR_SUMS = ARRAY_SIZE(sums);

/* Returns the worst error in percent. */
static double take_turns(struct __test_metadata *_metadata, int monitor, int buses,
			 const int hz[NR_SUMS])
{
	int fds[MAX_BUSES][NR_SUMS];
	double worst = 0;

	for (int bus = 0; bus < buses; bus++)
		for (int i = 0; i < NR_SUMS; i++)
			fds[bus][i] = event_open(i ? fds[bus][0] : NO_LEADER,
						 i ? 0 : EVENT_DISABLED,
						 RPI_PMU "/monitor=%d,bus=%d,counter=%d/",
						 monitor, bus, sums[i]);
	for (int bus = 0; bus < buses; bus++) {
		for (int i = 0; i < NR_SUMS; i++)
			traffic("axi monitor=%d bus=%d counter=%s count=%d hz=%d", monitor, bus,
				rpi_suffixes[sums[i]], BURST, hz[i]);
		event_enable(fds[bus][0]);
	}
	sleep_ms(10000);
	for (int bus = 0; bus < buses; bus++)
		event_disable(fds[bus][0]);
	traffic("stop");
	sleep_ms(10);

	for (int bus = 0; bus < buses; bus++) {
		for (int i = NR_SUMS - 1; i >= 0; i--) {
			double error = rate_error(event_read(fds[bus][i]), BURST * hz[i]);

			EXPECT_TRUE(error <= 15)
				TH_LOG("%d Hz on bus %d of %d: %.1f%% off", hz[i], bus, buses,
				       error);
			worst = fmax(worst, error);
			close(fds[bus][i]);
		}
	}
	return worst;
}

static void try_rates(struct __test_metadata *_metadata, int monitor, const int hz[NR_SUMS])
{
	double worst = 0;

	for (int buses = 4; buses <= MAX_BUSES && buses <= rpi_chip()->nr_buses[monitor]; buses++)
		worst = fmax(worst, take_turns(_metadata, monitor, buses, hz));
	TH_LOG("%d to %d Hz: at worst %.1f%% off", hz[0], hz[NR_SUMS - 1], worst);
}

static void try_monitor(struct __test_metadata *_metadata, int monitor)
{
	/* Those that are hardest for a period of 20, 23, 29 or 31 ms are among these. */
	static const int sample[NR_SUMS] = { 10, 11, 25, 29, 31, 60 };

	if (strcmp(getenv("FRAME_RATES") ?: "", "all")) {
		try_rates(_metadata, monitor, sample);
		return;
	}
	for (int first = 10; first <= 60; first += NR_SUMS) {
		int hz[NR_SUMS];

		for (int i = 0; i < NR_SUMS; i++)
			hz[i] = first + i < 60 ? first + i : 60;
		try_rates(_metadata, monitor, hz);
	}
}

FIXTURE(frames) {};

FIXTURE_SETUP(frames)
{
	vpu_restore();
}

FIXTURE_TEARDOWN(frames)
{
}

TEST_F_TIMEOUT(frames, system, 1000)
{
	try_monitor(_metadata, RPI_SYSTEM);
}

TEST_F_TIMEOUT(frames, vpu, 1000)
{
	try_monitor(_metadata, RPI_VPU);
}

TEST_HARNESS_MAIN
