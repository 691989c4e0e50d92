/* SPDX-License-Identifier: GPL-2.0 */
/* The command line. */
#ifndef UNCORESTAT_OPTIONS_H
#define UNCORESTAT_OPTIONS_H

#include <stdint.h>

enum format { FORMAT_TABLE, FORMAT_JSON, FORMAT_CSV, FORMAT_NONE };

/**
 * struct options - What the user asked for
 * @interval: in nanoseconds
 * @count: how many intervals, or 0 for no end
 * @command: the words after "--", or nullptr
 * @globs: those of --only
 * @nr_globs: how many there are
 * @format: of the standard output
 * @prometheus_file: or nullptr
 * @verbose: -v
 * @minus_idle: --minus-idle
 * @calibrate: --calibrate
 * @check: --check
 * @long_check: --long
 */
struct options {
	int64_t interval;
	long long count;
	char **command;
	const char **globs;
	int nr_globs;
	enum format format;
	const char *prometheus_file;
	bool verbose;
	bool minus_idle;
	bool calibrate;
	bool check;
	bool long_check;
};

/* Ends the program for --help, or with EXIT_USAGE for a mistake. */
struct options options_parse(int argc, char **argv);

#endif
