/* SPDX-License-Identifier: GPL-2.0 */
/* The forms in which an interval's figures are given out. */
#ifndef UNCORESTAT_OUTPUT_H
#define UNCORESTAT_OUTPUT_H

#include <stdio.h>

#include "family.h"

/* These print to the standard output, and leave the flush to the caller. */
void print_table(const struct table *table, bool may_redraw);
void print_json(const struct table *table);
void print_csv(const struct table *table);

/* Ends the program if @path cannot be kept up to date. */
void prometheus_check(const char *path);
/* Returns false, after a message, if @path could not be replaced. */
bool prometheus_write(const char *path, const struct table *table);

/* A figure, or a share of time seen, as a number for programs */
void print_value(FILE *file, double value, enum unit unit);
void print_seen(FILE *file, double seen);

/* The @nth column of those that are shown */
static inline const struct column *column_at(const struct table *table, int nth)
{
	return &table->family->columns[table->columns[nth]];
}

static inline const struct cell *cell_at(const struct table *table, const struct row *row, int nth)
{
	return &row->cells[table->columns[nth]];
}

#endif
