// SPDX-License-Identifier: GPL-2.0
/* A file for node_exporter's textfile collector. */

#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output.h"
#include "util.h"

/* The collector reads only *.prom, and so never sees a file that is half written. */
static FILE *open_draft(const char *path, char **draft)
{
	int fd;

	if (asprintf(draft, "%s.XXXXXX", path) < 0)
		must_have(nullptr);
	fd = mkostemp(*draft, O_CLOEXEC);
	if (fd < 0)
		return nullptr;

	/* node_exporter runs as a user of its own. */
	fchmod(fd, 0644);
	return must_have(fdopen(fd, "w"));
}

void prometheus_check(const char *path)
{
	struct stat status;
	char *draft;
	FILE *file;

	/* The rename would replace a link or a device, such as /dev/stdout. */
	if (!*path || (!lstat(path, &status) && !S_ISREG(status.st_mode)))
		errx(EXIT_USAGE, "--prometheus needs a regular file, and '%s' is not one", path);

	file = open_draft(path, &draft);
	if (!file)
		err(EXIT_USAGE, "--prometheus cannot write '%s'", path);
	fclose(file);
	unlink(draft);
	free(draft);
}

static void print_heading(FILE *file, const char *key, const char *help, enum unit unit)
{
	fprintf(file, "# HELP uncorestat_%s %s%s.\n# TYPE uncorestat_%s gauge\n", key, help,
		unit_is_rate(unit) ? ", each second" : "", key);
}

static void print_name(FILE *file, const char *key, const struct row *row)
{
	fprintf(file, "uncorestat_%s{name=\"%s\"} ", key, row->name);
}

/* An unknown has no sample, which leaves a gap in a graph. */
static void print_column(FILE *file, const struct table *table, int nth)
{
	const struct column *column = column_at(table, nth);

	print_heading(file, column->key, column->help, column->unit);
	for (int i = 0; i < table->nr_rows; i++) {
		double value = cell_at(table, table->rows[i], nth)->value;

		if (isnan(value))
			continue;
		print_name(file, column->key, table->rows[i]);
		print_value(file, value, column->unit);
		fputc('\n', file);
	}
}

static void print_metrics(FILE *file, const struct table *table)
{
	for (int nth = 0; nth < table->nr_columns; nth++)
		print_column(file, table, nth);

	print_heading(file, "seen", "Share of the interval that was counted; 1 is exact", SHARE);
	for (int i = 0; i < table->nr_rows; i++) {
		print_name(file, "seen", table->rows[i]);
		print_seen(file, table->rows[i]->seen);
		fputc('\n', file);
	}
}

bool prometheus_write(const char *path, const struct table *table)
{
	bool is_written = false;
	char *draft;
	FILE *file = open_draft(path, &draft);

	if (file) {
		print_metrics(file, table);
		is_written = !ferror(file);
		is_written = !fclose(file) && is_written && !rename(draft, path);
	}
	if (!is_written)
		warn("cannot write '%s'", path);
	if (!is_written && file)
		unlink(draft);
	free(draft);
	return is_written;
}
