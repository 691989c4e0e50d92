// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reference.h"

const struct family *family;
struct bank banks[MAX_BANKS];
int nr_banks;

static const struct family *family_of(const char *board)
{
	static const struct family *const families[] = { &rpi_family, &cm3_family, &hisi_family };

	for (int i = 0; i < ARRAY_SIZE(families); i++) {
		for (int j = 0; j < ARRAY_SIZE(families[i]->board_prefixes); j++) {
			const char *prefix = families[i]->board_prefixes[j];

			if (prefix && !strncmp(board, prefix, strlen(prefix)))
				return families[i];
		}
	}
	errx(1, "there is no reference for BOARD=%s", board);
}

static bool is_known(const char *name)
{
	for (int i = 0; family->fields[i]; i++)
		if (!strcmp(family->fields[i], name))
			return true;
	return family->knows_field && family->knows_field(name);
}

static void read_field(struct bank *bank, const char *name)
{
	const char *format = file_text(PMU_DEVICES "/%s/format/%s", bank->pmu, name);
	struct field *field = &bank->fields[bank->nr_fields++];
	char *rest;
	int top;

	field->name = strdup(name);
	if (!is_known(name))
		errx(1, "the reference does not know the field %s of %s", name, bank->pmu);

	field->word = strtol(format + strlen("config"), &rest, 10);
	field->shift = strtol(rest + 1, &rest, 10);
	top = *rest ? atoi(rest + 1) : field->shift;
	field->max = UINT64_MAX >> (63 - top + field->shift);
}

bool bank_refresh(struct bank *bank)
{
	const char *type = file_text(PMU_DEVICES "/%s/type", bank->pmu);
	struct dirent *entry;
	char path[128];
	DIR *formats;

	if (!type)
		return false;
	bank->type = atoi(type);
	if (bank->nr_fields)
		return true;

	bank->rotation_ms = atoi(file_text(PMU_DEVICES "/%s/perf_event_mux_interval_ms",
					   bank->pmu));
	snprintf(path, sizeof(path), PMU_DEVICES "/%s/format", bank->pmu);
	formats = opendir(path);
	if (!formats)
		err(1, "%s", path);
	while ((entry = readdir(formats)))
		if (entry->d_name[0] != '.')
			read_field(bank, entry->d_name);
	closedir(formats);
	return true;
}

static void refresh_banks(void)
{
	for (int i = 0; i < nr_banks; i++)
		if (!bank_refresh(&banks[i]))
			errx(1, "there is no PMU %s", banks[i].pmu);
}

void find_banks(void)
{
	const char *board = getenv("BOARD") ?: "";

	family = family_of(board);
	nr_banks = family->find_banks(board, banks);
	if (!nr_banks)
		errx(1, "BOARD=%s has no counters", board);
	refresh_banks();
}

void load_drivers(const char *set)
{
	if (shell("drivers %s", set))
		errx(1, "drivers %s failed", set);
	if (strcmp(set, "none"))
		refresh_banks();
}

uint64_t turn_ms(const struct bank *bank, int width)
{
	return (1000ULL << width) / bank->top_rate;
}

struct bank *bank_of(const struct bank *near, const struct perf_event_attr *attr)
{
	for (struct bank *bank = banks; bank < banks + nr_banks; bank++)
		if (!strcmp(bank->pmu, near->pmu) &&
		    (!bank->selector || field_get(bank, attr, bank->selector) == bank->index))
			return bank;
	return nullptr;
}

__u64 *config_word(struct perf_event_attr *attr, int word)
{
	__u64 *words[CONFIG_WORDS] = {
		&attr->config, &attr->config1, &attr->config2, &attr->config3, &attr->config4,
	};

	return words[word];
}

uint64_t known_bits(const struct bank *bank, int word)
{
	uint64_t bits = 0;

	for (int i = 0; i < bank->nr_fields; i++)
		if (bank->fields[i].word == word)
			bits |= bank->fields[i].max << bank->fields[i].shift;
	return bits;
}

const struct field *find_field(const struct bank *bank, const char *name)
{
	for (int i = 0; i < bank->nr_fields; i++)
		if (bank->fields[i].name[0] == name[0] && !strcmp(bank->fields[i].name, name))
			return &bank->fields[i];
	return nullptr;
}

uint64_t field_value(const struct field *field, const struct perf_event_attr *attr)
{
	return *config_word((struct perf_event_attr *)attr, field->word) >> field->shift &
	       field->max;
}

uint64_t field_get(const struct bank *bank, const struct perf_event_attr *attr, const char *name)
{
	const struct field *field = find_field(bank, name);

	return field ? field_value(field, attr) : 0;
}

void field_set(const struct bank *bank, struct perf_event_attr *attr, const char *name,
	       uint64_t value)
{
	const struct field *field = find_field(bank, name);
	__u64 *word;

	if (!field)
		return;
	word = config_word(attr, field->word);
	*word = (*word & ~(field->max << field->shift)) | (value & field->max) << field->shift;
}

bool same_config(const struct perf_event_attr *a, const struct perf_event_attr *b)
{
	for (int word = 0; word < CONFIG_WORDS; word++)
		if (*config_word((void *)a, word) != *config_word((void *)b, word))
			return false;
	return true;
}

const char *attr_text(const struct perf_event_attr *attr)
{
	static thread_local char text[128];
	char *end = text + sprintf(text, "type %u, config", attr->type);

	for (int word = 0; word < CONFIG_WORDS; word++)
		end += sprintf(end, " %#llx", (unsigned long long)*config_word((void *)attr, word));
	return text;
}

static struct perf_event_attr blank_attr(const struct bank *bank)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = bank->type,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};

	if (bank->selector)
		field_set(bank, &attr, bank->selector, bank->index);
	return attr;
}

struct perf_event_attr plain_attr(const struct bank *bank, int n)
{
	struct perf_event_attr attr = blank_attr(bank);

	family->plain_event(bank, n, &attr);
	return attr;
}

struct perf_event_attr random_attr(const struct bank *bank)
{
	struct perf_event_attr attr = blank_attr(bank);

	family->random_event(bank, &attr);
	return attr;
}

int plain_open(const struct bank *bank, int n, int leader)
{
	struct perf_event_attr attr = plain_attr(bank, n);

	return attr_open(&attr, -1, pmu_cpu(bank->pmu), leader);
}

void inject(const struct bank *bank, const struct burst *burst, const char *unit, uint64_t amount)
{
	char text[32];

	snprintf(text, sizeof(text), "%s=%llu", unit, (unsigned long long)amount);
	family->inject(bank, burst, text);
}

uint64_t inject_flood(const struct bank *bank, const struct burst *burst, uint64_t amount)
{
	char text[64];

	snprintf(text, sizeof(text), "rate=%llu count=%llu", (unsigned long long)bank->top_rate,
		 (unsigned long long)amount);
	family->inject(bank, burst, text);
	return amount * 1000 / bank->top_rate + 1;
}

struct burst plain_burst(const struct bank *bank, int n)
{
	struct perf_event_attr attr = plain_attr(bank, n);
	struct burst burst;

	family->aim(bank, &attr, false, &burst);
	return burst;
}

void plain_inject(const struct bank *bank, int n, const char *unit, uint64_t amount)
{
	struct burst burst = plain_burst(bank, n);

	inject(bank, &burst, unit, amount);
}
