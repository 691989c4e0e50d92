// SPDX-License-Identifier: GPL-2.0
/*
 * uncorestat shows where a machine's memory, cache and bus traffic goes. It uses only
 * perf_event_open() and sysfs. Start with table.h to see how its parts fit together.
 */

#include "calibrate.h"
#include "check.h"
#include "command.h"
#include "monitor.h"
#include "output.h"
#include "util.h"

[[noreturn]]
static void give_up(const char *reason)
{
	warnx("cannot count: %s", reason);
	diagnose(stderr, "");
	exit(EXIT_FAILURE);
}

static bool show_rows(struct table *table, const char *glob, bool with_details)
{
	bool found = false;

	for (int i = 0; i < table->nr_rows; i++) {
		struct row *row = table->rows[i];

		if ((with_details || !row->is_detail) && matches(glob, row->name)) {
			row->is_shown = true;
			found = true;
		}
	}
	return found;
}

[[noreturn]]
static void refuse_glob(const struct table *table, const char *glob)
{
	fprintf(stderr, "uncorestat: --only '%s' matches no row. There are:", glob);
	for (int i = 0; i < table->nr_rows; i++)
		fprintf(stderr, " %s", table->rows[i]->name);
	fputc('\n', stderr);
	exit(EXIT_USAGE);
}

/* A user who names a bus or a channel need not add -v. */
static void pick_rows(struct table *table, const struct options *options)
{
	if (!options->nr_globs)
		show_rows(table, "*", options->verbose);

	for (int i = 0; i < options->nr_globs; i++) {
		const char *glob = options->globs[i];

		if (!show_rows(table, glob, options->verbose) && !show_rows(table, glob, true))
			refuse_glob(table, glob);
	}
}

int main(int argc, char **argv)
{
	struct options options = options_parse(argc, argv);
	struct table table = { };
	struct dirent **pmus;
	int nr_pmus, error;

	raise_file_limit();
	if (options.check)
		return selfcheck(options.long_check, options.command);
	if (options.prometheus_file)
		prometheus_check(options.prometheus_file);

	nr_pmus = family_list_pmus(&pmus);
	if (!nr_pmus)
		give_up("there is no PMU that uncorestat knows");
	table.family = family_of(pmus[0]->d_name);
	table.family->add_rows(&table, pmus, nr_pmus);
	pick_rows(&table, &options);
	if (options.calibrate)
		measure_cpu_beat(&table);

	error = table_start(&table);
	if (error)
		give_up(group_error_text(error));
	return monitor(&table, &options);
}
