/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The figures that are shown. A family of machines makes rows, and sources that
 * feed them. Each source is one group of events, and each cell is a sum over the
 * sources of its row. An unknown is a NAN, so it spreads to each sum that it is in.
 */
#ifndef UNCORESTAT_TABLE_H
#define UNCORESTAT_TABLE_H

#include "formula.h"

constexpr int MAX_COLUMNS = 7;
/* A unit feeds its own row, that of its die, and the total. */
constexpr int MAX_ROWS_FED = 3;
constexpr int ROW_NAME_SIZE = 32;

enum unit { BYTES_PER_SECOND, EVENTS_PER_SECOND, SHARE, CYCLES, NR_UNITS };

static inline bool unit_is_rate(enum unit unit)
{
	return unit == BYTES_PER_SECOND || unit == EVENTS_PER_SECOND;
}

/**
 * struct column - One kind of figure
 * @key: its name in JSON, CSV and Prometheus
 * @heading: its name in the table
 * @help: what it is, for Prometheus
 * @formula: a name in uncore_formulas.def
 * @unit: what it is measured in
 * @from_beats: the formula gives beats, and this column shows their bytes
 * @is_detail: it is left out unless a row that is shown has it
 */
struct column {
	const char *key;
	const char *heading;
	const char *help;
	const char *formula;
	enum unit unit;
	bool from_beats;
	bool is_detail;
};

/* @seen is the least share of the interval that any part of @value was counted for. */
struct cell {
	double value;
	double seen;
	double dividend;
	double divisor;
	int nr_parts;
};

/**
 * struct row - A machine, a die, a device or the like
 * @name: lower-case letters, digits and underscores, so that no format needs to quote it
 * @is_detail: it is shown only with -v
 * @is_shown: the user's options pick it
 * @beat_bytes: the size of a beat, or NAN
 * @cells: one for each of the family's columns
 * @seen: the least of the cells that are known, or 0 if none is
 */
struct row {
	char name[ROW_NAME_SIZE];
	bool is_detail;
	bool is_shown;
	double beat_bytes;
	struct cell cells[MAX_COLUMNS];
	double seen;
};

/**
 * struct source - What one group of events adds to the table
 * @group: the events. It has no PMU for hardware that no driver counts.
 * @columns: a bit for each column that it feeds
 * @rows: the rows that it feeds
 * @terms: the formula of each column
 * @rates: those of the last interval
 * @idle: the rates to subtract
 * @next: in the order in which they are opened
 */
struct source {
	struct group group;
	unsigned int columns;
	struct row *rows[MAX_ROWS_FED];
	struct term terms[MAX_COLUMNS];
	struct group_rates rates;
	struct group_rates idle;
	struct source *next;
};

/**
 * struct table - All figures of the last interval
 * @family: that of this machine
 * @rows: after table_start(), only those that are shown
 * @nr_rows: how many there are
 * @columns: the indices of the family's columns that are shown
 * @nr_columns: how many there are
 * @sources: after table_start(), only those that feed a row that is shown
 * @last_source: the one that was added last
 * @ended_at: when the interval ended, by now_ns()
 * @seconds: its length
 * @unix_time: when it ended, by the calendar
 */
struct table {
	const struct family *family;
	struct row **rows;
	int nr_rows;
	int columns[MAX_COLUMNS];
	int nr_columns;
	struct source *sources;
	struct source *last_source;
	int64_t ended_at;
	double seconds;
	double unix_time;
};

/* For families */
[[gnu::format(printf, 3, 4)]]
struct row *table_add_row(struct table *table, bool is_detail, const char *fmt, ...);
struct row *table_find_row(const struct table *table, const char *name);
struct source *table_add_source(struct table *table, const char *pmu, unsigned int columns);

/* Open what the rows that are shown need. Returns 0, or -errno if none of that can be opened. */
[[nodiscard]] int table_start(struct table *table);
/* End one interval and begin the next. */
void table_update(struct table *table);
/* From now on, subtract the rates of the last interval. */
void table_take_as_idle(struct table *table);

#endif
