/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UNCORESTAT_CALIBRATE_H
#define UNCORESTAT_CALIBRATE_H

#include "table.h"

/* Measure the size of a beat for a Pi's row "cpu", and say how that went. */
void measure_cpu_beat(struct table *table);

#endif
