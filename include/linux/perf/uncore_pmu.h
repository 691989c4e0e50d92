/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The shared core of uncore PMU drivers: it knows perf, and no hardware.
 * See Documentation/driver-api/uncore-pmu.rst.
 */
#ifndef _LINUX_PERF_UNCORE_PMU_H
#define _LINUX_PERF_UNCORE_PMU_H

#include <linux/bitops.h>
#include <linux/cpumask.h>
#include <linux/device.h>
#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/list.h>
#include <linux/perf_event.h>
#include <linux/spinlock.h>

#define UNCORE_MAX_SLOTS	16
#define UNCORE_CONFIG_WORDS	5

/* Whether the perf core has pmu::sync(), without which a lone event's read cannot fail or wait */
#ifdef PERF_SYNC_READ
#define UNCORE_PERF_WAITS	1
#else
#define UNCORE_PERF_WAITS	0
#endif

/**
 * struct uncore_format - A field that users can set, and its file in format/
 * @name: the term; NULL ends a table
 * @word: 0 for config, 1 for config1, and so on
 * @mask: its contiguous bits. A bit that no format has is refused.
 * @text: the file's text, only if an existing ABI spells it unusually
 */
struct uncore_format {
	const char *name;
	unsigned int word;
	u64 mask;
	const char *text;
};

/**
 * struct uncore_request - What an event needs from the hardware
 * @bank: where it counts
 * @shared: the setting that the whole bank must have. "No filter" is one too.
 * @shared_ignore: bits of that setting that do not affect this event. Requests
 *	that can share a slot must agree on this.
 * @filter: the slot's setting, along with @code
 * @code: see @filter. Events with equal settings share a slot.
 * @slots: the slots that can take it. Two such masks are equal or disjoint.
 * @counter: which of the slot's counters it reads
 */
struct uncore_request {
	struct uncore_bank *bank;
	u64 shared;
	u64 shared_ignore;
	u64 filter;
	u32 code;
	u16 slots;
	u8 counter;
};

enum uncore_kind {
	UNCORE_SUM,	/* goes up, and wraps */
	UNCORE_PEAK,	/* the highest value since the slot was started */
	UNCORE_LEVEL,	/* the value at this moment */
};

struct uncore_counter_type {
	u8 width;
	enum uncore_kind kind;
};

/* The setting that a slot has, or gets if the batch starts it */
struct uncore_slot {
	u64 filter;
	u32 code;
};

/**
 * struct uncore_counter - One register that counts
 * @reading: set by the driver if the batch reads it; excess bits are ignored
 * @initial: set by the driver if the batch starts its slot, and not from 0
 * @wrap_time: how long it takes to go round at the bank's top rate, or KTIME_MAX
 */
struct uncore_counter {
	u64 reading;
	u64 initial;
	ktime_t wrap_time;
/* private: */
	u64 mask;
	u64 last;			/* the value that total accounts for */
	u64 total;			/* its 64-bit extension */
};

/**
 * struct uncore_batch - One visit to a bank's hardware
 * @read: counters to read. A reading ends the old programming's count, so take
 *	it after the slot stops or the bank pauses, or else just before.
 * @shared: the bank's setting afterwards
 * @stop: slots whose programming ends
 * @start: slots to program and start afresh; they may be in @stop as well
 * @running: slots that run afterwards
 * @reprogram: the batch stops or starts a slot, or changes the shared setting
 * @interrupt: the bank's interrupt caused this batch
 * @flagged: result: an overflow flag was up, so that interrupt was real
 * @wrapped: result: counters known to have passed through 0 since their last
 *	reading, which comparing the two cannot show after a whole turn
 * @unsure: result: counters whose events can no longer be right
 */
struct uncore_batch {
	u64 read;
	u64 shared;
	u16 stop;
	u16 start;
	u16 running;
	bool reprogram;
	bool interrupt;
	bool flagged;
	u64 wrapped;
	u64 unsure;
};

/**
 * struct uncore_bank - Counters that share one setting and one access path
 * @access: carry out a batch, on any CPU. Runs under the PMU's lock with
 *	interrupts off, unless the bank has @defer. Returns 0; or -ENODEV if the
 *	bank is off, or -ESTALE if it has been reset, and the core programs it
 *	anew; or another error, which spoils the events that the batch changed.
 * @defer: only if @access sleeps: arrange a call of uncore_bank_update().
 *	May run under the runqueue lock.
 * @catch_up: with @defer: make that call now, for a user who waits. Returns an
 *	error if the count of @request is still not up to date.
 * @types: a slot's counters. Counter c of slot s is number s * @nr_types + c.
 * @nr_types: see @types
 * @nr_slots: at most UNCORE_MAX_SLOTS, and at most 64 counters in all
 * @top_rate: a safe bound on counts per second, which sets the polling period
 * @irq: the overflow interrupt, or 0 to poll
 * @must_poll: @access may set this while the interrupt cannot be relied on
 * @pmu: the bank's PMU
 * @slots: their settings
 * @counters: the counters
 * @running: slots that ran before the batch
 * @shared: the bank's setting before the batch
 * @in_use: counters that events read
 * @period: how often they must be read to see every wrap, or KTIME_MAX
 * @pending: events added or removed since the last batch was planned
 * @youngest: with @defer, the latest time at which an event's time_enabled was 0
 * @hasty_reads: with @defer, events are being read without a wait for @catch_up
 */
struct uncore_bank {
	int (*access)(struct uncore_bank *bank, struct uncore_batch *batch);
	void (*defer)(struct uncore_bank *bank);
	int (*catch_up)(struct uncore_bank *bank, const struct uncore_request *request, bool read);
	const struct uncore_counter_type *types;
	unsigned int nr_types;
	unsigned int nr_slots;
	u64 top_rate;
	int irq;
	bool must_poll;

	/* Set by the core */
	struct uncore_pmu *pmu;
	struct uncore_slot *slots;
	struct uncore_counter *counters;
	unsigned long running;
	u64 shared;
	u64 in_use;
	ktime_t period;
	unsigned int pending;
	ktime_t youngest;
	bool hasty_reads;
/* private: */
	struct list_head node;
	struct list_head events;
	struct uncore_claims *claims;
	u64 arrivals;			/* how often the allocator has let an event in */
	bool editing;			/* with defer(), between an add or del and pmu_enable */
	unsigned int false_irqs;
	const char *fault;
	struct irq_work report;
};

/**
 * struct uncore_pmu - One PMU
 * @decode: fill in a zeroed request, or refuse the event. May sleep. It runs
 *	before the permission check, so call perf_allow_cpu() before any access.
 * @is_near: optional: is the calling CPU one that should own the PMU?
 * @formats: its fields
 * @identifier: optional: the text of that file
 * @attrs: optional: further files
 * @owner_only: refuse an event on another CPU, instead of moving it
 * @pmu: perf's own. The driver sets name and module.
 * @near: the CPUs that @is_near has accepted, online or not
 */
struct uncore_pmu {
	int (*decode)(struct uncore_pmu *pmu, const struct perf_event_attr *attr,
		      struct uncore_request *request);
	bool (*is_near)(struct uncore_pmu *pmu);
	const struct uncore_format *formats;
	const char *identifier;
	const struct attribute_group *attrs;
	bool owner_only;

	struct pmu pmu;
	struct cpumask near;
/* private: */
	int cpu;
	bool registered;		/* under the CPU hotplug lock, like cpu */
	struct hlist_node hotplug;
	u64 known_bits[UNCORE_CONFIG_WORDS];
	struct list_head banks;
	struct list_head files;
	struct attribute_group groups[3];
	const struct attribute_group *group_list[5];

	/* Guards the rest, and all banks and their events */
	raw_spinlock_t lock;
	bool may_refuse;		/* a bank sleeps, or has spoiled a count */
	struct hrtimer timer;
	ktime_t timer_period;
};

/* In this order: init, then banks and events, then register. */
int devm_uncore_pmu_init(struct device *dev, struct uncore_pmu *pmu);
int uncore_pmu_add_bank(struct uncore_pmu *pmu, struct uncore_bank *bank);
__printf(4, 5)
int uncore_pmu_add_event(struct uncore_pmu *pmu, const char *name, const char *suffix,
			 const char *fmt, ...);
int devm_uncore_pmu_register(struct uncore_pmu *pmu);

void uncore_bank_report(struct uncore_bank *bank, const char *fault);

/* For a bank with defer() */
void uncore_bank_update(struct uncore_bank *bank, bool read);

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

static inline struct uncore_pmu *to_uncore_pmu(struct pmu *pmu)
{
	return container_of(pmu, struct uncore_pmu, pmu);
}

/* The counters in use that can go right round in @time */
static inline u64 uncore_could_wrap(const struct uncore_bank *bank, ktime_t time)
{
	u64 counters = 0;

	for (u64 left = bank->in_use; left; left &= left - 1)
		if (time >= bank->counters[__ffs64(left)].wrap_time)
			counters |= BIT_ULL(__ffs64(left));
	return counters;
}

#endif
