/* SPDX-License-Identifier: GPL-2.0 */
/* HiSilicon uncore PMUs: the tables that describe a unit, and the state of one PMU. */
#ifndef HISI_UNCORE_H
#define HISI_UNCORE_H

#include <linux/bitfield.h>
#include <linux/bits.h>
#include <linux/sizes.h>

#include <linux/perf/uncore_pmu.h>

/* The lowest VERSION of the second generation, Hip09 */
#define HISI_VERSION_2		0x30

/* Fields of perf_event_attr.config */
#define HISI_EVENT		GENMASK_ULL(7, 0)
#define HISI_REGION		GENMASK_ULL(17, 16)

/* A cluster's id: its die in [10:5], and its number there in [4:0] */
#define HISI_ID_BITS		11

/* One bit of a register. A unit that lacks it leaves the mask 0. */
struct hisi_bit {
	u32 offset;
	u32 mask;
};

/**
 * struct hisi_array - A field that each counter has, in consecutive registers
 * @offset: the first register
 * @mask: the bits of counter 0, or 0 if the unit has no such field
 * @stride: the distance in bits from one counter's field to the next
 */
struct hisi_array {
	u32 offset;
	u32 mask;
	u32 stride;
};

#define HISI_BIT_EACH(offset)	{ (offset), BIT(0), 1 }
#define HISI_BYTE_EACH(offset)	{ (offset), GENMASK(7, 0), 8 }

/**
 * struct hisi_layout - The registers that a unit counts with
 * @size: the least size of its memory window
 * @version: offset of VERSION
 * @global_enable: no counter counts without it
 * @stay_awake: switches power management off, as it must be during use
 * @flush: waits for requests in flight, and then clears itself
 * @enables: each counter's own enable
 * @codes: each counter's event. Without it, counter n counts event n.
 * @int_mask: offset of the overflow interrupt's mask, or 0 if there is none
 * @int_status: offset of the overflow flags; not needed for 64-bit counters
 * @int_clear: offset at which writing 1 clears a flag
 * @counters: offset of the first of an array of 64-bit registers
 * @counters32: or else the offset of each 32-bit one
 */
struct hisi_layout {
	u32 size;
	u32 version;
	struct hisi_bit global_enable;
	struct hisi_bit stay_awake;
	struct hisi_bit flush;
	struct hisi_array enables;
	struct hisi_array codes;
	u32 int_mask;
	u32 int_status;
	u32 int_clear;
	u32 counters;
	const u32 *counters32;
};

/**
 * struct hisi_filter_field - Part of a register that follows from the shared setting
 * @bits: where it is in the register
 * @from: the bits of the setting that it holds
 * @when: or else it is all ones while any of these is set
 */
struct hisi_filter_field {
	u32 bits;
	u64 from;
	u64 when;
};

/**
 * struct hisi_filter_reg - A register with filters that narrow all of a bank's counters
 * @offset: where it is; 0 ends a table
 * @whole: it holds nothing but @fields, and is written without being read
 * @inverted: bits that are active when 0
 * @fields: its fields, and an empty one
 */
struct hisi_filter_reg {
	u32 offset;
	bool whole;
	u32 inverted;
	struct hisi_filter_field fields[5];
};

/* A named event; a NULL name ends a table. With @bytes, perf shows so many for each count. */
struct hisi_event {
	const char *name;
	u8 code;
	u8 bytes;
};

enum hisi_sub_id {
	HISI_SUB_ID_IGNORED,
	HISI_SUB_ID_OPTIONAL,
	HISI_SUB_ID_REQUIRED,
	HISI_SUB_ID_FROM_V2,	/* required from HISI_VERSION_2 on, and ignored before */
};

/**
 * struct hisi_naming - How to make hisi_<die><scl-id>_<unit><index>[_<sub-id>]
 * @die: the kind of die
 * @unit: the kind of unit
 * @index: the firmware property that numbers it
 * @index_from_uid: _UID stands in for that property
 * @sub_id: when the name has that part
 */
struct hisi_naming {
	const char *die;
	const char *unit;
	const char *index;
	bool index_from_uid;
	enum hisi_sub_id sub_id;
};

/**
 * struct hisi_unit - One version of one kind of unit
 * @naming: its PMUs' names
 * @layout: its registers
 * @nr_counters: in each region
 * @width: of the counters
 * @max_code: the highest event code, if not all that fit are valid
 * @first_latency: events from this code on need &hisi_layout.flush
 * @max_regions: if not 0, it has from two to so many copies of its registers
 * @formats: its fields, if not just an 8-bit event code; that code comes first
 * @events: its named events
 * @decode: optional: check a request, whose shared setting is config1 so far.
 *	Filters that mean the same must end up equal, so that they run together.
 * @filters: optional: the registers that take the shared setting
 * @counter_filter: optional: the field that takes &uncore_request.filter
 * @v2: optional: the unit to use instead, from HISI_VERSION_2 on
 */
struct hisi_unit {
	const struct hisi_naming *naming;
	const struct hisi_layout *layout;
	u8 nr_counters;
	u8 width;
	u8 max_code;
	u8 first_latency;
	u8 max_regions;
	const struct uncore_format *formats;
	const struct hisi_event *events;
	int (*decode)(const struct perf_event_attr *attr, struct uncore_request *request);
	const struct hisi_filter_reg *filters;
	struct hisi_array counter_filter;
	const struct hisi_unit *v2;
};

struct hisi_edit {
	u32 offset;
	u32 mask;
	u32 value;
};

/**
 * struct hisi_region - One copy of a unit's registers. The PMU's lock guards it.
 * @bank: the core's view of it
 * @unit: what it is
 * @base: where it is
 * @filtered: counters whose own filter is set in the hardware
 * @latencies: running counters that need a flush
 * @irq_due: a flag was cleared before its interrupt could be handled
 * @flush_failed: a flush has timed out
 * @nr_edits: see @edits
 * @edits: changes that wait, so that a register is written once for all its fields
 */
struct hisi_region {
	struct uncore_bank bank;
	const struct hisi_unit *unit;
	void __iomem *base;
	unsigned long filtered;
	unsigned long latencies;
	bool irq_due;
	bool flush_failed;
	u8 nr_edits;
	struct hisi_edit edits[8];
};

/**
 * struct hisi_pmu - One PMU
 * @uncore: the core's view of it
 * @unit: what it is
 * @version: its VERSION register
 * @die: the die that it is on
 * @cluster: the cluster that it serves, or negative for the whole die
 * @name_node: its entry in the table of names
 * @counter_type: of all its counters
 * @nr_regions: see @regions
 * @regions: its registers
 */
struct hisi_pmu {
	struct uncore_pmu uncore;
	const struct hisi_unit *unit;
	u32 version;
	int die;
	int cluster;
	struct hlist_node name_node;
	struct uncore_counter_type counter_type;
	unsigned int nr_regions;
	struct hisi_region regions[] __counted_by(nr_regions);
};

static inline struct hisi_pmu *to_hisi_pmu(struct uncore_pmu *uncore)
{
	return container_of(uncore, struct hisi_pmu, uncore);
}

/*
 * Normalise a filter on an @id, whose mask of ignored bits lies just above it.
 * Giving either switches it on, so only an exact match of 0 needs @enable.
 */
static inline u64 hisi_id_filter(u64 setting, u64 id, u64 enable)
{
	u64 ignored = (setting >> HISI_ID_BITS) & id;

	if ((setting & id) || ignored)
		setting |= enable;
	return setting & ~ignored;
}

/* registers.c */
int devm_hisi_region_init(struct uncore_pmu *pmu, struct hisi_region *region);

/* topology.c */
int devm_hisi_locate(struct device *dev, struct hisi_pmu *pmu);

extern const struct hisi_unit hisi_cpa, hisi_hha, hisi_its, hisi_noc, hisi_uc;
extern const struct hisi_unit hisi_ddrc_v1, hisi_ddrc_v2, hisi_ddrc_v3;
extern const struct hisi_unit hisi_l3c_v1, hisi_l3c_v2, hisi_l3c_v3;
extern const struct hisi_unit hisi_mn_v1, hisi_mn_v2;
extern const struct hisi_unit hisi_pa_v2, hisi_pa_v3, hisi_h60pa;
extern const struct hisi_unit hisi_sllc_v2, hisi_sllc_v3;

#endif
