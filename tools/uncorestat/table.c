// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <sched.h>
#include <string.h>
#include <sys/param.h>

#include "family.h"
#include "format.h"
#include "table.h"
#include "util.h"

/* The counters of a group are read one after another, so a part can gain a little on its whole. */
constexpr double MAX_SHARE = 1.01;
constexpr int ROWS_AT_A_TIME = 64;

struct row *table_add_row(struct table *table, bool is_detail, const char *fmt, ...)
{
	struct row *row = must_have(calloc(1, sizeof(*row)));

	FORMAT_ARGS(row->name);
	row->is_detail = is_detail;
	row->beat_bytes = NAN;
	if (table->nr_rows % ROWS_AT_A_TIME == 0)
		table->rows = must_have(reallocarray(table->rows, table->nr_rows + ROWS_AT_A_TIME,
						     sizeof(*table->rows)));
	table->rows[table->nr_rows++] = row;
	return row;
}

/* Families mostly look for a row that they have just added. */
struct row *table_find_row(const struct table *table, const char *name)
{
	for (int i = table->nr_rows; i--;)
		if (!strcmp(table->rows[i]->name, name))
			return table->rows[i];
	return nullptr;
}

struct source *table_add_source(struct table *table, const char *pmu, unsigned int columns)
{
	struct source *source = must_have(calloc(1, sizeof(*source)));

	source->group.pmu = pmu;
	source->columns = columns;
	source->idle.seen = 1;
	if (table->last_source)
		table->last_source->next = source;
	else
		table->sources = source;
	table->last_source = source;
	return source;
}

static bool is_needed(const struct source *source)
{
	for (int i = 0; i < MAX_ROWS_FED; i++)
		if (source->rows[i] && source->rows[i]->is_shown)
			return true;
	return false;
}

/* Keep only the rows that are shown, and the sources and columns that go with them. */
static void prune(struct table *table)
{
	unsigned int columns_fed = 0;
	int nr_shown = 0;

	for (struct source **link = &table->sources; *link;) {
		if (is_needed(*link)) {
			columns_fed |= (*link)->columns;
			link = &(*link)->next;
		} else {
			*link = (*link)->next;
		}
	}

	for (int i = 0; i < table->nr_rows; i++)
		if (table->rows[i]->is_shown)
			table->rows[nr_shown++] = table->rows[i];
	table->nr_rows = nr_shown;

	for (int i = 0; i < table->family->nr_columns; i++)
		if (!table->family->columns[i].is_detail || columns_fed & BIT(i))
			table->columns[table->nr_columns++] = i;
}

static int open_source(const struct family *family, struct source *source)
{
	for (int i = 0; i < family->nr_columns; i++)
		if (source->columns & BIT(i))
			source->terms[i] = formula_bind(family->columns[i].formula, &source->group);
	return group_open(&source->group);
}

/*
 * Reading a group of another CPU interrupts that CPU, and waits for it. So move to
 * the CPU with the most groups. The scheduler leaves us there unless it gets busy.
 */
static void move_near_groups(const struct table *table)
{
	int nr_groups[CPU_SETSIZE] = { }, best = 0;
	cpu_set_t allowed, target;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return;
	for (const struct source *source = table->sources; source; source = source->next) {
		int cpu = source->group.cpu;

		if (source->group.nr_fds && CPU_ISSET(cpu, &allowed) &&
		    ++nr_groups[cpu] > nr_groups[best])
			best = cpu;
	}
	if (!nr_groups[best])
		return;

	CPU_ZERO(&target);
	CPU_SET(best, &target);
	sched_setaffinity(0, sizeof(target), &target);
	sched_setaffinity(0, sizeof(allowed), &allowed);
}

int table_start(struct table *table)
{
	const char *failed_pmu = nullptr;
	int error = -ENODEV, nr_open = 0;

	prune(table);
	for (struct source *source = table->sources; source; source = source->next) {
		int result = source->group.pmu ? open_source(table->family, source) : -ENODEV;

		nr_open += !result;
		if (result && source->group.pmu) {
			failed_pmu = source->group.pmu;
			error = result;
		}
	}
	if (!nr_open)
		return error;
	if (failed_pmu)
		warnx("cannot count %s for now (%s), so its figures and their sums are unknown",
		      failed_pmu, group_error_text(error));

	move_near_groups(table);
	for (struct source *source = table->sources; source; source = source->next)
		if (source->group.nr_fds)
			group_start(&source->group);

	/* Starting takes a while, so let all groups begin the first interval together. */
	table_update(table);
	return 0;
}

/* The sum of some of the source's rates. Traffic below that of the idle machine is none. */
static double sum_of(const struct source *source, unsigned int events)
{
	double sum = 0;

	for (int i = 0; events >> i; i++)
		if (events & BIT(i))
			sum += source->rates.per_second[i] - source->idle.per_second[i];
	return sum < 0 ? 0 : sum;
}

static void feed_column(const struct source *source, int index)
{
	const struct term *term = &source->terms[index];
	double dividend = source->group.pmu ? term->factor * sum_of(source, term->dividend) : NAN;
	double divisor = sum_of(source, term->divisor);
	double seen = MIN(source->rates.seen, source->idle.seen);

	for (int i = 0; i < MAX_ROWS_FED; i++) {
		struct cell *cell;

		if (!source->rows[i] || !source->rows[i]->is_shown)
			continue;
		cell = &source->rows[i]->cells[index];
		cell->dividend += dividend;
		cell->divisor += divisor;
		cell->seen = cell->nr_parts++ ? MIN(cell->seen, seen) : seen;
	}
}

static double value_of(const struct cell *cell, enum unit unit)
{
	double ratio;

	if (!cell->nr_parts)
		return NAN;
	if (unit_is_rate(unit))
		return cell->dividend;

	ratio = cell->divisor ? cell->dividend / cell->divisor : NAN;
	if (unit == SHARE && ratio > 1)
		return ratio > MAX_SHARE ? NAN : 1;
	return ratio;
}

static void finish_row(const struct family *family, struct row *row)
{
	row->seen = 0;
	for (int i = 0; i < family->nr_columns; i++) {
		struct cell *cell = &row->cells[i];

		cell->value = value_of(cell, family->columns[i].unit);
		if (family->columns[i].from_beats)
			cell->value *= row->beat_bytes;
		if (!isnan(cell->value) && (!row->seen || cell->seen < row->seen))
			row->seen = cell->seen;
	}
}

static void end_interval(struct table *table)
{
	int64_t began_at = table->ended_at;
	struct timespec calendar;

	table->ended_at = now_ns();
	table->seconds = (double)(table->ended_at - began_at) / NS_PER_SECOND;
	clock_gettime(CLOCK_REALTIME, &calendar);
	table->unix_time = (double)to_ns(calendar) / NS_PER_SECOND;
}

void table_update(struct table *table)
{
	const struct family *family = table->family;

	end_interval(table);
	for (int i = 0; i < table->nr_rows; i++)
		memset(table->rows[i]->cells, 0, sizeof(table->rows[i]->cells));

	for (struct source *source = table->sources; source; source = source->next) {
		if (source->group.pmu)
			source->rates = group_measure(&source->group);
		for (int i = 0; i < family->nr_columns; i++)
			if (source->columns & BIT(i))
				feed_column(source, i);
	}

	for (int i = 0; i < table->nr_rows; i++)
		finish_row(family, table->rows[i]);
	if (family->compare_rows)
		qsort(table->rows, table->nr_rows, sizeof(*table->rows), family->compare_rows);
}

void table_take_as_idle(struct table *table)
{
	for (struct source *source = table->sources; source; source = source->next)
		source->idle = source->rates;
}
