/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The reference: what each family's events must count, stated from the hardware's
 * side and apart from the drivers. With it, one test serves every board.
 */
#ifndef LIB_REFERENCE_H
#define LIB_REFERENCE_H

#include "rig.h"

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#endif

constexpr int CONFIG_WORDS = 5;
constexpr int MAX_BANKS = 32;
constexpr int MAX_FIELDS = 128;

enum count_kind {
	COUNT_SUM,
	COUNT_PEAK,
	COUNT_LEVEL,
	COUNT_CLOCK,	/* runs by itself */
};

enum outage {
	OUTAGE_NONE,
	OUTAGE_FIRMWARE,	/* counting goes on, but the driver cannot get at it */
	OUTAGE_POWER,		/* there is no traffic, and what was not read is lost */
};

/* One of a PMU's format files */
struct field {
	const char *name;
	int word;
	int shift;
	uint64_t max;
};

/* A set of counters that events compete for */
struct bank {
	char pmu[32];
	const char *selector;	/* the field that tells a PMU's banks apart, or nullptr */
	int index;		/* that field's value, or the cluster */
	int slots;		/* how many different events it counts at once */
	const void *model;	/* the family's own */
	bool polled;		/* a timer of the core catches its wraps */
	bool sleeps;		/* its counters are reached by a worker */
	bool owner_only;	/* its events open only on the CPU in cpumask */
	bool coarse_times;	/* perf's clock moves only with the tick */
	enum outage outage;
	uint64_t top_rate;	/* the most that a test may send to one counter in a second */
	int width;		/* of the counters of plain events; 48 if they have more bits */
	int least_width;	/* of any counter that holds a sum */
	uint64_t clock_hz;

	/* From sysfs */
	uint32_t type;
	int rotation_ms;
	struct field fields[MAX_FIELDS];
	int nr_fields;
};

/* Traffic of one kind. The family gives @traits their meaning. */
struct burst {
	uint64_t traits[12];
};

struct family {
	const char *board_prefixes[2];
	/* Every field that the functions below take into account: those listed, or else known */
	const char *fields[32];
	bool (*knows_field)(const char *name);
	/* Describe one bank of each kind on the board, and return how many there are. */
	int (*find_banks)(const char *board, struct bank *banks);

	/* These fill in an attr that has the bank's type and selector. */
	void (*plain_event)(const struct bank *bank, int n, struct perf_event_attr *attr);
	void (*random_event)(const struct bank *bank, struct perf_event_attr *attr);

	enum count_kind (*kind)(const struct bank *bank, const struct perf_event_attr *attr);
	/* Traffic that the event counts; with @stray, perhaps only nearly so */
	void (*aim)(const struct bank *bank, const struct perf_event_attr *attr, bool stray,
		    struct burst *burst);
	bool (*selects)(const struct bank *bank, const struct perf_event_attr *attr,
			const struct burst *burst);
	/* @amount is "count=N", "rate=N" or both. */
	void (*inject)(const struct bank *bank, const struct burst *burst, const char *amount);

	/* Are two events sure not to need different filters of the whole bank? Optional. */
	bool (*can_coexist)(const struct bank *bank, const struct perf_event_attr *a,
			    const struct perf_event_attr *b);
	/* Make a plain event use a counter of the least width. Only if that is not the usual. */
	void (*narrow)(const struct bank *bank, struct perf_event_attr *attr);
	/* Make a plain event a peak. Only if the hardware has them. */
	void (*make_peak)(const struct bank *bank, struct perf_event_attr *attr);

	/* Put the registers back to their state at power-on. */
	void (*lose_registers)(const struct bank *bank);
	/* Leave the hardware as earlier software might. */
	void (*make_dirty)(const struct bank *bank);
	/* Only for banks that have an outage */
	void (*set_outage)(const struct bank *bank, bool out);
	bool (*is_powered)(const struct bank *bank);
	/* A regex for the warnings that an outage may cause, or nullptr */
	const char *outage_log;
};

extern const struct family rpi_family, cm3_family, hisi_family;

/* Those of this board, after find_banks() */
extern const struct family *family;
extern struct bank banks[];
extern int nr_banks;

void find_banks(void);
/* Load the drivers, or with "none" unload them, and look at sysfs again. */
void load_drivers(const char *set);
/* Returns false if the bank's PMU is absent. */
bool bank_refresh(struct bank *bank);
/* How long a counter of @width bits takes to go right round, at the bank's top rate */
uint64_t turn_ms(const struct bank *bank, int width);
/* The bank of @near's PMU that @attr selects, or nullptr if it is none of banks[] */
struct bank *bank_of(const struct bank *near, const struct perf_event_attr *attr);

__u64 *config_word(struct perf_event_attr *attr, int word);
uint64_t known_bits(const struct bank *bank, int word);
const struct field *find_field(const struct bank *bank, const char *name);
uint64_t field_value(const struct field *field, const struct perf_event_attr *attr);
/* A field that the bank lacks reads as 0, and ignores writes. Values are cut to fit. */
uint64_t field_get(const struct bank *bank, const struct perf_event_attr *attr, const char *name);
void field_set(const struct bank *bank, struct perf_event_attr *attr, const char *name,
	       uint64_t value);

bool same_config(const struct perf_event_attr *a, const struct perf_event_attr *b);
/* The config words, for a message; good until the next call */
const char *attr_text(const struct perf_event_attr *attr);

/* Event @n of the bank: a sum, unfiltered, that needs a slot of its own */
struct perf_event_attr plain_attr(const struct bank *bank, int n);
/* An event with random filters, which the driver may refuse */
struct perf_event_attr random_attr(const struct bank *bank);

/* Open event @n, and return a descriptor or -errno. */
int plain_open(const struct bank *bank, int n, int leader);
/* @unit is "count" or "rate". */
void inject(const struct bank *bank, const struct burst *burst, const char *unit, uint64_t amount);
/* Start @amount of traffic at the bank's top rate. Returns how many ms that will take. */
uint64_t inject_flood(const struct bank *bank, const struct burst *burst, uint64_t amount);
struct burst plain_burst(const struct bank *bank, int n);
void plain_inject(const struct bank *bank, int n, const char *unit, uint64_t amount);

#endif
