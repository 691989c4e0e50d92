// SPDX-License-Identifier: GPL-2.0
/*
 * HiSilicon Kunpeng: the total, a row for each die, and one for each memory channel
 * and L3 cache. The PMUs may be those of hisi_uncore, or of Linux's own driver.
 */

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "family.h"
#include "pmu.h"
#include "util.h"

enum { READ_BYTES, WRITE_BYTES, HIT_RATE, CROSS_DIE, CROSS_SOCKET };

static const struct column columns[] = {
	[READ_BYTES] = { "read_bytes_per_second", "read MB/s", "Bytes read from memory",
			 "hisi_ddr_read_bandwidth", BYTES_PER_SECOND },
	[WRITE_BYTES] = { "write_bytes_per_second", "write MB/s", "Bytes written to memory",
			  "hisi_ddr_write_bandwidth", BYTES_PER_SECOND },
	[HIT_RATE] = { "hit_rate", "L3 hits", "Share of the L3 cache's accesses that hit",
		       "hisi_l3_hit_rate", SHARE },
	[CROSS_DIE] = { "cross_die_share", "cross-die",
			"Share of the home agents' operations from another die of the socket",
			"hisi_cross_die_share", SHARE },
	[CROSS_SOCKET] = { "cross_socket_share", "cross-socket",
			   "Share of the home agents' operations from another socket",
			   "hisi_cross_socket_share", SHARE },
};

/**
 * struct kind - A kind of unit
 * @name: as in the names of its PMUs
 * @devices: a glob for its ACPI devices
 * @columns: a bit for each column that it feeds
 * @has_row: each unit has a row of its own under -v
 * @shared_filter: a format field of the versions whose filters narrow every counter
 */
static const struct kind {
	const char *name;
	const char *devices;
	unsigned int columns;
	bool has_row;
	const char *shared_filter;
} kinds[] = {
	{ "ddrc", "HISI023[345]:*", BIT(READ_BYTES) | BIT(WRITE_BYTES), true },
	{ "l3c", "HISI021[345]:*", BIT(HIT_RATE), true, "tt_req" },
	{ "hha", "HISI024[34]:*", BIT(CROSS_DIE) | BIT(CROSS_SOCKET), false, "srcid_cmd" },
};

/* Of each unit that has shared filters */
constexpr int NR_COUNTERS = 8;

/* What a PMU's name says: hisi_sccl3_ddrc0 is the unit ddrc0 of die 3. */
struct place {
	const struct kind *kind;
	unsigned int die;
	const char *unit;
};

static bool parse_name(const char *name, struct place *place)
{
	static const char prefix[] = "hisi_sccl";
	char *rest;

	if (strncmp(name, prefix, strlen(prefix)))
		return false;
	place->die = strtoul(name + strlen(prefix), &rest, 10);
	if (*rest != '_')
		return false;

	place->unit = rest + 1;
	for (place->kind = kinds; place->kind < kinds + ARRAY_SIZE(kinds); place->kind++)
		if (!strncmp(place->unit, place->kind->name, strlen(place->kind->name)))
			return true;
	return false;
}

const char *hisi_skip_list(void)
{
	return file_text("/sys/module/hisi_uncore/parameters/skip");
}

static struct row *die_row(struct table *table, unsigned int die)
{
	char name[ROW_NAME_SIZE];

	snprintf(name, sizeof(name), "die%u", die);
	return table_find_row(table, name) ?: table_add_row(table, false, "%s", name);
}

/* @pmu is nullptr for a unit that no driver counts. */
static struct source *add_unit(struct table *table, const char *pmu, const struct kind *kind,
			       struct row *die)
{
	struct source *source = table_add_source(table, pmu, kind->columns);

	source->rows[0] = table->rows[0];
	source->rows[1] = die;
	return source;
}

static void add_pmu(struct table *table, const char *pmu, const struct place *place, bool is_ours)
{
	const struct kind *kind = place->kind;
	struct source *source = add_unit(table, pmu, kind, die_row(table, place->die));

	if (kind->has_row)
		source->rows[2] = table_add_row(table, true, "die%u_%s", place->die, place->unit);

	/*
	 * Linux's driver lets another user's filter narrow our counts, and shows them at
	 * 100%. A group that takes every counter never runs beside another event.
	 */
	if (!is_ours && kind->shared_filter &&
	    file_exists(PMU_DEVICES "/%s/format/%s", pmu, kind->shared_filter))
		source->group.min_counters = NR_COUNTERS;
}

/* Add the units of @kind that skip= names one by one, and return their number. */
static int add_skipped(struct table *table, const struct kind *kind)
{
	char *list = strdupa(hisi_skip_list() ?: ""), *name;
	struct place place;
	int nr = 0;

	for (char *letter = list; *letter; letter++)
		*letter = tolower(*letter);
	while ((name = strsep(&list, ", \t\n"))) {
		if (parse_name(name, &place) && place.kind == kind) {
			add_unit(table, nullptr, kind, die_row(table, place.die));
			nr++;
		}
	}
	return nr;
}

/* A sum that silently lacked a unit without a driver would look exact. */
static void add_missing(struct table *table, const struct kind *kind, int nr_missing)
{
	warnx("%d %s unit%s no PMU, so some sums are unknown; 'uncorestat --check' says why",
	      nr_missing, kind->name, nr_missing == 1 ? " has" : "s have");
	if (add_skipped(table, kind) >= nr_missing)
		return;

	/* sysfs does not say which die a device is on. */
	for (int i = 1; i < table->nr_rows; i++)
		if (!table->rows[i]->is_detail)
			add_unit(table, nullptr, kind, table->rows[i]);
}

static void count_devices(int nr_devices[])
{
	DIR *folder = opendir(PLATFORM_DEVICES);

	if (!folder)
		return;
	for (struct dirent *device; (device = readdir(folder));)
		for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
			nr_devices[i] += matches(kinds[i].devices, device->d_name);
	closedir(folder);
}

static void add_rows(struct table *table, struct dirent **pmus, int nr_pmus)
{
	int nr_missing[ARRAY_SIZE(kinds)] = { };
	bool is_ours = hisi_skip_list();
	struct place place;

	table_add_row(table, false, "total");
	count_devices(nr_missing);
	for (int i = 0; i < nr_pmus; i++) {
		if (parse_name(pmus[i]->d_name, &place)) {
			add_pmu(table, pmus[i]->d_name, &place, is_ours);
			nr_missing[place.kind - kinds]--;
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (nr_missing[i] > 0)
			add_missing(table, &kinds[i], nr_missing[i]);
}

const struct family hisi_family = {
	.pmus = "hisi_s*l[0-9]*_*",
	.columns = columns,
	.nr_columns = ARRAY_SIZE(columns),
	.add_rows = add_rows,
};
