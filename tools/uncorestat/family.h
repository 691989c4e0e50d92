/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between the kinds of machine. */
#ifndef UNCORESTAT_FAMILY_H
#define UNCORESTAT_FAMILY_H

#include <dirent.h>

#include "table.h"

#define RPI_PMU	"rpi_axi_pmu"

/**
 * struct family - Machines whose PMUs one driver serves
 * @pmus: a glob for the names of the PMUs
 * @columns: the figures that they give
 * @nr_columns: how many there are
 * @add_rows: add the rows and sources for these PMUs, which are sorted by name
 * @compare_rows: if set, qsort() orders the pointers to the rows with it after each interval
 */
struct family {
	const char *pmus;
	const struct column *columns;
	int nr_columns;
	void (*add_rows)(struct table *table, struct dirent **pmus, int nr_pmus);
	int (*compare_rows)(const void *a, const void *b);
};

extern const struct family cm3_family, hisi_family, rpi_family;

/* The family of a PMU, or nullptr */
const struct family *family_of(const char *pmu);
/* List the PMUs that have a family, sorted by name. Returns their number. */
int family_list_pmus(struct dirent ***pmus);

/* The names that hisi_uncore was told to skip, or nullptr if that driver is not there */
const char *hisi_skip_list(void);

#endif
