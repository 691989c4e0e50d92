// SPDX-License-Identifier: GPL-2.0
/* JSON and CSV. */

#include <math.h>

#include "output.h"

constexpr int SEEN_STEPS = 1000000;
/* From here on, a fraction adds nothing to a rate. */
constexpr double WHOLE_RATE = 1e6;

void print_value(FILE *file, double value, enum unit unit)
{
	if (isnan(value))
		fputs("null", file);
	else if (!value || (value >= WHOLE_RATE && unit_is_rate(unit)))
		fprintf(file, "%llu", (unsigned long long)(value + 0.5));
	else
		fprintf(file, "%.6g", value);
}

/* It is rounded down, so that only an exact figure has a 1. */
void print_seen(FILE *file, double seen)
{
	int steps = seen * SEEN_STEPS;

	if (!seen || seen == 1)
		fprintf(file, "%d", (int)seen);
	else
		fprintf(file, "0.%06d", steps ?: 1);
}

void print_json(const struct table *table)
{
	printf("{\"time\":%.3f,\"seconds\":%.6f,\"rows\":[", table->unix_time, table->seconds);
	for (int i = 0; i < table->nr_rows; i++) {
		const struct row *row = table->rows[i];

		printf("%s{\"name\":\"%s\"", i ? "," : "", row->name);
		for (int nth = 0; nth < table->nr_columns; nth++) {
			const struct column *column = column_at(table, nth);

			printf(",\"%s\":", column->key);
			print_value(stdout, cell_at(table, row, nth)->value, column->unit);
		}
		fputs(",\"seen\":", stdout);
		print_seen(stdout, row->seen);
		putchar('}');
	}
	puts("]}");
}

static void print_csv_header(const struct table *table)
{
	fputs("time,seconds,name", stdout);
	for (int nth = 0; nth < table->nr_columns; nth++)
		printf(",%s", column_at(table, nth)->key);
	puts(",seen");
}

void print_csv(const struct table *table)
{
	static bool has_header;
	char times[64];

	if (!has_header)
		print_csv_header(table);
	has_header = true;

	snprintf(times, sizeof(times), "%.3f,%.6f", table->unix_time, table->seconds);
	for (int i = 0; i < table->nr_rows; i++) {
		const struct row *row = table->rows[i];

		printf("%s,%s,", times, row->name);
		for (int nth = 0; nth < table->nr_columns; nth++) {
			print_value(stdout, cell_at(table, row, nth)->value,
				    column_at(table, nth)->unit);
			putchar(',');
		}
		print_seen(stdout, row->seen);
		putchar('\n');
	}
}
