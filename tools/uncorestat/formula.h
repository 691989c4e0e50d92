/* SPDX-License-Identifier: GPL-2.0 */
/* The formulas, which perf's metrics use too. */
#ifndef UNCORESTAT_FORMULA_H
#define UNCORESTAT_FORMULA_H

#include "group.h"

/* A formula whose events are in a group. The masks have a bit for each event of that group. */
struct term {
	double factor;
	unsigned int dividend;
	unsigned int divisor;
};

/* Add the events of the formula called @name to @group. */
struct term formula_bind(const char *name, struct group *group);

#endif
