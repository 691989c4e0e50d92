// SPDX-License-Identifier: GPL-2.0
/*
 * The Raspberry Pi's AXI monitors: a row for each device, and one for each bus.
 * There is no total, as one transfer can cross several buses.
 */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "family.h"
#include "pmu.h"
#include "util.h"

#define EVENTS	PMU_DEVICES "/" RPI_PMU "/events"

enum { READ_BEATS, WRITE_BEATS, READ_BYTES, WRITE_BYTES, ADDRESS_WAIT, READ_WAIT, WRITE_WAIT };

static const struct column columns[] = {
	[READ_BEATS] = { "read_beats_per_second", "rd beats/s", "Data beats read",
			 "axi_read_beats", EVENTS_PER_SECOND },
	[WRITE_BEATS] = { "write_beats_per_second", "wr beats/s", "Data beats written",
			  "axi_write_beats", EVENTS_PER_SECOND },
	[READ_BYTES] = { "read_bytes_per_second", "rd MB/s", "Bytes read, if each beat is full",
			 "axi_read_beats", BYTES_PER_SECOND, .from_beats = true },
	[WRITE_BYTES] = { "write_bytes_per_second", "wr MB/s",
			  "Bytes written, if each beat is full",
			  "axi_write_beats", BYTES_PER_SECOND, .from_beats = true },
	[ADDRESS_WAIT] = { "address_stall_cycles", "a-wait", "Cycles stalled for each transaction",
			   "axi_address_wait", CYCLES, .is_detail = true },
	[READ_WAIT] = { "read_stall_cycles", "r-wait", "Cycles stalled for each beat read",
			"axi_read_wait", CYCLES, .is_detail = true },
	[WRITE_WAIT] = { "write_stall_cycles", "w-wait", "Cycles stalled for each beat written",
			 "axi_write_wait", CYCLES, .is_detail = true },
};

/* A master filter is not known to apply to the stall counters, so a device has none. */
constexpr unsigned int DEVICE_COLUMNS = BIT(ADDRESS_WAIT) - 1;
constexpr unsigned int BUS_COLUMNS = BIT(ARRAY_SIZE(columns)) - 1;

/* Each bus and device has one event whose name ends so. */
static const char common_suffix[] = "_rtrans";

static int has_common_suffix(const struct dirent *event)
{
	const char *suffix = strrchr(event->d_name, '_');

	return suffix && !strcmp(suffix, common_suffix);
}

static void add_row(struct table *table, char *event)
{
	int length = strlen(event) - strlen(common_suffix);
	bool is_bus = file_exists(EVENTS "/%.*s_rwait", length, event);
	struct row *row = table_add_row(table, is_bus, "%.*s", length, event);
	struct source *source = table_add_source(table, RPI_PMU,
						 is_bus ? BUS_COLUMNS : DEVICE_COLUMNS);
	const char *scale = file_text(EVENTS "/%s_rbytes.scale", row->name);

	if (scale)
		row->beat_bytes = atoi(scale);
	source->rows[0] = row;
	source->group.prefix = event;
	event[length + 1] = '\0';
}

/* vpu_uc, for all its name, is a bus of the System monitor. */
static bool is_on_vpu_monitor(const struct dirent *event)
{
	return matches("vpu_*", event->d_name) && !matches("vpu_uc_*", event->d_name);
}

/*
 * In each turn, perf starts groups in the order of opening until one does not fit.
 * With the two monitors' groups in alternation, both monitors are kept full.
 */
static void add_rows(struct table *table, struct dirent **, int)
{
	struct dirent **events;
	int nr = scandir(EVENTS, &events, has_common_suffix, alphasort);

	for (int system = 0, vpu = 0; system < nr || vpu < nr;) {
		while (system < nr && is_on_vpu_monitor(events[system]))
			system++;
		if (system < nr)
			add_row(table, events[system++]->d_name);
		while (vpu < nr && !is_on_vpu_monitor(events[vpu]))
			vpu++;
		if (vpu < nr)
			add_row(table, events[vpu++]->d_name);
	}
}

static double beats_of(const struct row *row)
{
	double beats = row->cells[READ_BEATS].value + row->cells[WRITE_BEATS].value;

	return isnan(beats) ? -1 : beats;
}

/* Devices come before buses, and the busiest of each first. */
static int compare_rows(const void *left, const void *right)
{
	const struct row *a = *(struct row *const *)left, *b = *(struct row *const *)right;

	return a->is_detail - b->is_detail ?:
	       (beats_of(a) < beats_of(b)) - (beats_of(a) > beats_of(b)) ?:
	       strcmp(a->name, b->name);
}

const struct family rpi_family = {
	.pmus = RPI_PMU,
	.columns = columns,
	.nr_columns = ARRAY_SIZE(columns),
	.add_rows = add_rows,
	.compare_rows = compare_rows,
};
