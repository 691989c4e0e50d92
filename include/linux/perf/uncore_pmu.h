/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The shared core of uncore PMU drivers. A driver describes its hardware, turns
 * an event's attributes into a request, and accesses registers when asked. The
 * core does everything that involves perf.
 *
 * A PMU has banks. A bank is a set of slots that share one setting, such as a
 * filter. A slot is one thing to program, such as an event code, and has one or
 * more counters. All events of a PMU run on one CPU, its owner, which the
 * cpumask file shows.
 *
 * See Documentation/driver-api/uncore-pmu.rst.
 */
#ifndef __LINUX_PERF_UNCORE_PMU_H
#define __LINUX_PERF_UNCORE_PMU_H

#include <linux/bitmap.h>
#include <linux/bitops.h>
#include <linux/cpumask.h>
#include <linux/device.h>
#include <linux/perf_event.h>
#include <linux/types.h>

#define UNCORE_MAX_SLOTS	16
#define UNCORE_MAX_COUNTERS	64
#define UNCORE_CONFIG_WORDS	5

struct uncore_pmu_core;
struct uncore_pmu_desc;

/**
 * struct uncore_format - A field that users can set, and its file in format/
 * @name: the field's name; NULL ends a table
 * @word: 0 for config, 1 for config1, and so on
 * @mask: its contiguous bits. The core refuses any bit that no format has.
 * @text: the file's text, only if an existing ABI spells it unusually
 */
struct uncore_format {
	const char *name;
	unsigned int word;
	u64 mask;
	const char *text;
};

/**
 * enum uncore_kind - What a counter's value means
 * @UNCORE_SUM: it goes up with the traffic, and wraps
 * @UNCORE_PEAK: it is the highest value since the counter's slot was started
 * @UNCORE_LEVEL: it is the value at this moment
 */
enum uncore_kind {
	UNCORE_SUM,
	UNCORE_PEAK,
	UNCORE_LEVEL,
};

/**
 * struct uncore_counter_type - One of the counters that each slot of a bank has
 * @width: its number of bits
 * @kind: what its value means
 */
struct uncore_counter_type {
	u8 width;
	enum uncore_kind kind;
};

/**
 * struct uncore_bank_desc - Counters that share one setting and one access path
 * @types: the counters of one slot
 * @nr_types: the length of @types. Counter c of slot s has the number
 *	s * @nr_types + c, which must be below UNCORE_MAX_COUNTERS.
 * @nr_slots: how many things can be programmed, at most UNCORE_MAX_SLOTS
 * @top_rate: a safe upper bound on counts per second. The core reads each
 *	counter before it could wrap at this rate, and distrusts a later reading.
 * @irq: the overflow interrupt, or 0. It only prompts an extra reading.
 * @can_sleep: &uncore_pmu_ops.access sleeps for this bank, which then has no @irq
 */
struct uncore_bank_desc {
	const struct uncore_counter_type *types;
	unsigned int nr_types;
	unsigned int nr_slots;
	u64 top_rate;
	int irq;
	bool can_sleep;
};

/**
 * struct uncore_request - What an event needs from the hardware
 * @bank: the bank that it counts in
 * @shared: the setting that the whole bank must have. "No filter" is a setting too.
 * @shared_ignore: the bits of that setting that do not affect this event.
 *	Requests that can share a slot must have the same @shared_ignore.
 * @code: the setting of its slot. Events with equal settings share a slot.
 * @filter: more of that setting
 * @slots: the slots that can take it. Any two such masks are equal or disjoint.
 * @counter: which of the slot's counters it reads
 */
struct uncore_request {
	struct uncore_bank_desc *bank;
	u64 shared;
	u64 shared_ignore;
	u32 code;
	u64 filter;
	u16 slots;
	u8 counter;
};

/**
 * struct uncore_slot - The setting of one slot
 * @code: from &uncore_request.code
 * @filter: from &uncore_request.filter
 */
struct uncore_slot {
	u32 code;
	u64 filter;
};

/**
 * struct uncore_batch - All that a driver has to do to one bank at one moment
 * @reset: nothing is known about the registers, because this is their first use
 *	or they were lost. Begin by stopping every slot and clearing the shared
 *	setting. @was_running and @was_shared are 0, and nothing is to be read.
 * @reprogram: the batch resets the bank, stops or starts a slot, or changes the
 *	shared setting
 * @interrupt: the bank's interrupt has fired, so clear its overflow flags
 * @was_running: the slots that run before the batch
 * @running: the slots that run after it
 * @stop: the slots whose setting ends
 * @start: the slots to program and start afresh. They may be in @stop as well.
 * @was_shared: the bank's setting before the batch
 * @shared: the bank's setting after it
 * @slots: the setting of each slot in @running, by slot number
 * @read: the counters to read. If the batch stops a counter's slot, read the
 *	counter once it has stopped, or else just before.
 * @readings: result: the value of each counter in @read, by counter number.
 *	Bits above the counter's width are ignored.
 * @doubtful: result: counters that may have miscounted since their last reading
 * @paused: result: the slots that keep running had to stand still during the batch
 * @restarted: both input and result. The core sets the counters of the slots in
 *	@start, and the driver adds any other counter whose value it has overwritten.
 * @initial: result: the value from which each counter in @restarted counts on,
 *	if that is not 0
 */
struct uncore_batch {
	bool reset;
	bool reprogram;
	bool interrupt;
	unsigned long was_running;
	unsigned long running;
	unsigned long stop;
	unsigned long start;
	u64 was_shared;
	u64 shared;
	const struct uncore_slot *slots;
	DECLARE_BITMAP(read, UNCORE_MAX_COUNTERS);
	u64 *readings;
	DECLARE_BITMAP(doubtful, UNCORE_MAX_COUNTERS);
	bool paused;
	DECLARE_BITMAP(restarted, UNCORE_MAX_COUNTERS);
	u64 *initial;
};

/**
 * struct uncore_pmu_ops - What a driver does for the core
 * @decode: Fill in a zeroed request from an event's attributes, or return
 *	uncore_refuse(). It may sleep. perf checks the user's permission only
 *	later, so call perf_allow_cpu() before touching any register.
 * @access: Carry out a batch, on any CPU. Calls for one bank never overlap.
 *	Unless the bank has &uncore_bank_desc.can_sleep, interrupts are off and the
 *	runqueue lock may be held, so it must not log or wake anything. After
 *	taking the readings, ask uncore_readings_need_check() whether to confirm
 *	that the registers still hold their programming. Return 0, or -ESTALE if
 *	they do not, or -ENODEV if the bank has no power and so no traffic, or
 *	another error if the bank could not be reached. A bank that sleeps cannot
 *	be known to be off, so there -ENODEV is an error like any other.
 * @is_near: Optional. Called on each CPU that is or comes online, to ask whether
 *	that CPU is near the hardware, and so should be preferred as the owner.
 */
struct uncore_pmu_ops {
	int (*decode)(struct uncore_pmu_desc *pmu, const struct perf_event_attr *attr,
		      struct uncore_request *request);
	int (*access)(struct uncore_bank_desc *bank, struct uncore_batch *batch);
	bool (*is_near)(struct uncore_pmu_desc *pmu);
};

/**
 * struct uncore_pmu_desc - One PMU, as its driver describes it
 * @name: its name in perf
 * @parent: its device, which owns all that the core allocates for it
 * @module: the driver's module
 * @ops: the driver's operations
 * @formats: the fields of its events
 * @identifier: optional: the text of the file of that name
 * @attrs: optional: further files
 * @rotation_ms: how long events keep their turn when they do not all fit, or 0
 *	for perf's default of one tick
 * @owner_only: refuse an event that is opened on a CPU other than the owner,
 *	instead of moving it there
 * @core: the core's own state, set by devm_uncore_pmu_init()
 */
struct uncore_pmu_desc {
	const char *name;
	struct device *parent;
	struct module *module;
	const struct uncore_pmu_ops *ops;
	const struct uncore_format *formats;
	const char *identifier;
	const struct attribute_group *attrs;
	unsigned int rotation_ms;
	bool owner_only;
	struct uncore_pmu_core *core;
};

/* A driver's probe calls these in this order. There is nothing to undo at removal. */
int devm_uncore_pmu_init(struct uncore_pmu_desc *desc);
int uncore_pmu_add_bank(struct uncore_pmu_desc *desc, struct uncore_bank_desc *bank_desc);
__printf(4, 5)
int uncore_pmu_add_event(struct uncore_pmu_desc *desc, const char *name, const char *suffix,
			 const char *fmt, ...);
int devm_uncore_pmu_register(struct uncore_pmu_desc *desc);

/* For the show() functions of &uncore_pmu_desc.attrs */
struct uncore_pmu_desc *uncore_pmu_from_dev(struct device *dev);
const struct cpumask *uncore_pmu_near_cpus(const struct uncore_pmu_desc *desc);

/* For &uncore_pmu_ops.access */
bool uncore_readings_need_check(const struct uncore_batch *batch);

/* For &uncore_pmu_ops.decode */
__printf(3, 4)
int uncore_refuse(const struct uncore_request *request, int err, const char *fmt, ...);

static inline u64 uncore_config(const struct perf_event_attr *attr, unsigned int word)
{
	const u64 words[UNCORE_CONFIG_WORDS] = {
		attr->config, attr->config1, attr->config2, attr->config3, attr->config4,
	};

	return words[word];
}

static inline u64 uncore_field(const struct perf_event_attr *attr,
			       const struct uncore_format *format)
{
	return (uncore_config(attr, format->word) & format->mask) >> __ffs64(format->mask);
}

#endif
