/* SPDX-License-Identifier: GPL-2.0 */
/* The two parts of --check. */
#ifndef UNCORESTAT_CHECK_H
#define UNCORESTAT_CHECK_H

#include <stdio.h>

/*
 * Print all that stands between this machine and a count, with the cures. Each line
 * starts with @prefix. Returns nullptr if something can be counted, or else why not.
 */
const char *diagnose(FILE *file, const char *prefix);

/*
 * Diagnose the machine and test its PMUs, print a report in TAP, and return the exit status.
 * @is_long goes on until counters have wrapped. @stand_in, if any, runs in place of the copy.
 */
int selfcheck(bool is_long, char **stand_in);

#endif
