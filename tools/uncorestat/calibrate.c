// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <unistd.h>

#include "calibrate.h"
#include "copy.h"
#include "family.h"
#include "util.h"

/* The widest data bus that AXI allows */
constexpr int MAX_BEAT_BYTES = 128;
constexpr double TOLERANCE = 0.1;

enum { READS, WRITES, DIRECTIONS };

/* The bytes of the copy for each beat that it adds. Returns nullptr, or what went wrong. */
static const char *count_copy(struct group *group, double bytes[DIRECTIONS])
{
	struct group_rates busy, idle;
	int64_t duration;

	copy_prepare();
	group_start(group);
	duration = -now_ns();
	warnx("copying %d MiB to measure the size of a beat", COPY_BYTES >> 20);
	copy_memory();
	duration += now_ns();
	busy = group_measure(group);
	usleep(duration / 1000);
	idle = group_measure(group);
	copy_release();

	if (busy.seen < 1 || idle.seen < 1)
		return "the counts were partial; is something else using perf?";
	for (int i = 0; i < DIRECTIONS; i++) {
		double beats = (busy.per_second[i] - idle.per_second[i]) * duration / NS_PER_SECOND;

		if (beats < COPY_BYTES / (2.0 * MAX_BEAT_BYTES))
			return "the copy hardly moved the counters, so no power of two fits";
		bytes[i] = COPY_BYTES / beats;
	}
	return nullptr;
}

/*
 * A copy writes each byte once, so the writes give the size. It reads each byte
 * once or twice, as a cache may fetch a line that is about to be overwritten.
 */
static int power_of_two_near(const double bytes[DIRECTIONS])
{
	for (int size = 1; size <= MAX_BEAT_BYTES; size *= 2) {
		double least = size * (1 - TOLERANCE), most = size * (1 + TOLERANCE);

		if (bytes[WRITES] >= least && bytes[WRITES] <= most &&
		    bytes[READS] >= least / 2 && bytes[READS] <= most)
			return size;
	}
	return 0;
}

void measure_cpu_beat(struct table *table)
{
	struct group group = { .pmu = RPI_PMU, .prefix = "cpu_" };
	struct row *row = table_find_row(table, "cpu");
	double bytes[DIRECTIONS] = { };
	const char *fault;
	int error, size;

	if (!row)
		errx(EXIT_USAGE, "--calibrate is only for a Raspberry Pi");

	group_add(&group, "rtrans");
	group_add(&group, "wtrans");
	error = group_open(&group);
	fault = error ? group_error_text(error) : count_copy(&group, bytes);
	group_close(&group);

	size = fault ? 0 : power_of_two_near(bytes);
	if (size) {
		warnx("a beat of the CPU has %d bytes (measured: %.1f)", size, bytes[WRITES]);
		row->beat_bytes = size;
		return;
	}

	if (fault)
		warnx("cannot calibrate: %s", fault);
	else
		warnx("%.1f bytes a beat written, with %.1f read, is not close to a power of two",
		      bytes[WRITES], bytes[READS]);
	if (isnan(row->beat_bytes))
		warnx("showing the CPU's traffic in beats");
	else
		warnx("keeping the %.0f bytes a beat that the driver knows", row->beat_bytes);
}
