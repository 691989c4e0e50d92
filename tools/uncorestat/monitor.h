/* SPDX-License-Identifier: GPL-2.0 */
/* Taking the intervals, and giving out their figures. */
#ifndef UNCORESTAT_MONITOR_H
#define UNCORESTAT_MONITOR_H

#include "options.h"
#include "table.h"

/* Measure what the options ask for on a table that has been started. Returns the exit status. */
int monitor(struct table *table, const struct options *options);

#endif
