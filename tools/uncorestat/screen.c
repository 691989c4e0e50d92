// SPDX-License-Identifier: GPL-2.0
/* The table for people. On a terminal it has bars, and each interval overwrites the last. */

#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "output.h"
#include "util.h"

#define CURSOR_UP	"\033[%dA"
#define CLEAR_LINE_END	"\033[K"
#define CLEAR_BELOW	"\033[J"
/* A line that wrapped would make the table taller than we know. */
#define WRAP_OFF	"\033[?7l"
#define WRAP_ON		"\033[?7h"

static const char full_bar[] = "####################";
constexpr int MAX_BAR = sizeof(full_bar) - 1;
constexpr int MIN_BAR = 3;
constexpr int CELL_SIZE = 32;
constexpr int SEEN_WIDTH = sizeof(" 100%") - 1;

/* A figure is shown in steps of @step, with so many @decimals. The widths have room for a ~. */
static const struct style {
	double step;
	int decimals;
	int width;
	char suffix;
} styles[NR_UNITS] = {
	[BYTES_PER_SECOND] = { 100000, 1, 8 },
	[EVENTS_PER_SECOND] = { 1, 0, 10 },
	[SHARE] = { 0.001, 1, 7, '%' },
	[CYCLES] = { 0.01, 2, 6 },
};

struct layout {
	int name_width;
	int widths[MAX_COLUMNS];
	int bar_width;
	int nr_rows;
	const char *line_end;
};

/* A full bar is the highest rate so far, so that bars compare over rows and over time. */
static double peaks[NR_UNITS];

static struct layout plan_layout(const struct table *table)
{
	struct layout layout = { .nr_rows = table->nr_rows, .line_end = "\n" };

	layout.name_width = strlen("name");
	for (int i = 0; i < table->nr_rows; i++)
		layout.name_width = MAX(layout.name_width, (int)strlen(table->rows[i]->name));
	for (int nth = 0; nth < table->nr_columns; nth++) {
		const struct column *column = column_at(table, nth);

		layout.widths[nth] = MAX(styles[column->unit].width, (int)strlen(column->heading));
	}
	return layout;
}

static void plan_bars(const struct table *table, struct layout *layout, int screen_width)
{
	int spare = screen_width - 1 - layout->name_width - SEEN_WIDTH, nr_bars = 0;

	for (int nth = 0; nth < table->nr_columns; nth++) {
		enum unit unit = column_at(table, nth)->unit;

		spare -= 1 + layout->widths[nth];
		nr_bars += unit_is_rate(unit);
		for (int i = 0; i < table->nr_rows; i++)
			if (cell_at(table, table->rows[i], nth)->value > peaks[unit])
				peaks[unit] = cell_at(table, table->rows[i], nth)->value;
	}
	if (spare / nr_bars > MIN_BAR)
		layout->bar_width = MIN(spare / nr_bars - 1, MAX_BAR);
}

static void print_cell(const struct layout *layout, int nth, enum unit unit, const char *text,
		       double value)
{
	int gap = MAX(layout->widths[nth] - (int)strlen(text), 0);

	while (gap-- >= 0)
		putchar_unlocked(' ');
	fputs_unlocked(text, stdout);
	if (layout->bar_width && unit_is_rate(unit)) {
		int length = value > 0 ? value / peaks[unit] * layout->bar_width + 0.5 : 0;

		printf(" %-*.*s", layout->bar_width, length, full_bar);
	}
}

/*
 * Returns the text, which is at the end of @buffer. With printf(), formatting the
 * cells would take most of the time that this program runs in an interval.
 */
static const char *format_cell(char buffer[CELL_SIZE], const struct cell *cell,
			       const struct style *style)
{
	char *text = buffer + CELL_SIZE;
	unsigned long long steps;

	if (isnan(cell->value))
		return "-";

	*--text = '\0';
	if (style->suffix)
		*--text = style->suffix;
	steps = cell->value / style->step + 0.5;
	for (int digits = 0; steps || digits <= style->decimals; digits++, steps /= 10) {
		if (digits && digits == style->decimals)
			*--text = '.';
		*--text = '0' + steps % 10;
	}
	if (cell->seen < 1)
		*--text = '~';
	return text;
}

static void print_row(const struct table *table, const struct layout *layout, const struct row *row)
{
	printf("%-*s", layout->name_width, row->name);
	for (int nth = 0; nth < table->nr_columns; nth++) {
		const struct cell *cell = cell_at(table, row, nth);
		enum unit unit = column_at(table, nth)->unit;
		char buffer[CELL_SIZE];

		print_cell(layout, nth, unit, format_cell(buffer, cell, &styles[unit]),
			   cell->value);
	}

	/* It is rounded down, so that only exact figures have 100%. */
	if (row->seen && row->seen < 0.01)
		printf("  <1%%%s", layout->line_end);
	else
		printf(" %3d%%%s", (int)(row->seen * 100), layout->line_end);
}

static void print_rows(const struct table *table, const struct layout *layout)
{
	printf("%-*s", layout->name_width, "name");
	for (int nth = 0; nth < table->nr_columns; nth++) {
		const struct column *column = column_at(table, nth);

		print_cell(layout, nth, column->unit, column->heading, NAN);
	}
	printf(" seen%s", layout->line_end);

	for (int i = 0; i < layout->nr_rows; i++)
		print_row(table, layout, table->rows[i]);
}

static void redraw(const struct table *table, struct layout *layout, int screen_height)
{
	static int lines_drawn;
	/* The heading and the cursor take a line each. */
	int room = MAX(screen_height - 2, 2);
	bool is_cut = table->nr_rows > room;

	if (lines_drawn)
		printf("\r" CURSOR_UP, lines_drawn);
	if (is_cut)
		layout->nr_rows = room - 1;
	layout->line_end = CLEAR_LINE_END "\n";
	lines_drawn = 1 + layout->nr_rows + is_cut;

	fputs(WRAP_OFF, stdout);
	print_rows(table, layout);
	if (is_cut)
		printf("%d more rows: pick some with --only, or send the output to a pager%s",
		       table->nr_rows - layout->nr_rows, layout->line_end);
	fputs(CLEAR_BELOW WRAP_ON, stdout);
}

void print_table(const struct table *table, bool may_redraw)
{
	static bool is_first = true;
	struct layout layout = plan_layout(table);
	struct winsize screen = { };
	bool is_terminal = !ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen);

	/* A serial console does not know its size. */
	if (is_terminal)
		plan_bars(table, &layout, screen.ws_col ?: 80);
	if (is_terminal && may_redraw && strcmp(getenv("TERM") ?: "", "dumb")) {
		redraw(table, &layout, screen.ws_row ?: 24);
		return;
	}

	if (!is_first)
		putchar('\n');
	is_first = false;
	print_rows(table, &layout);
}
