/* SPDX-License-Identifier: GPL-2.0 */
/* HiSilicon uncore PMUs: the tables that describe a unit, and the state of one PMU. */
#ifndef HISI_UNCORE_H
#define HISI_UNCORE_H

#include <linux/bitfield.h>
#include <linux/bits.h>
#include <linux/mod_devicetable.h>
#include <linux/sizes.h>

#include <linux/perf/uncore_pmu.h>

#include "registers.h"

#define HISI_MAX_COUNTERS	16
#define HISI_NAME_SIZE		64

/* The lowest VERSION of the second generation, Hip09 */
#define HISI_VERSION_2		0x30

/* Fields of perf_event_attr.config */
#define HISI_EVENT		GENMASK_ULL(7, 0)
#define HISI_REGION		GENMASK_ULL(17, 16)

/* A cluster's id: its die in [10:5], and its number there in [4:0] */
#define HISI_ID_BITS		11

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
 * @int_clear: offset at which writing 1 clears an overflow flag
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

/* A named event; a NULL name ends a table. If @bytes is set, perf shows each count as that many. */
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
 * @family: optional: another name that covers the unit in the skip parameter
 * @index: the firmware property that numbers it
 * @index_from_uid: _UID stands in for that property
 * @sub_id: when the name has that part
 */
struct hisi_naming {
	const char *die;
	const char *unit;
	const char *family;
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
 * @max_regions: if not 0, the unit has from two to this many copies of its registers
 * @formats: its fields, if not just an 8-bit event code; that code comes first
 * @events: its named events
 * @decode: optional: check and finish a request, whose shared setting is config1 so far.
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

/**
 * struct hisi_counter - What it takes to tell a counter's rise from a reset
 * @last: its last reading
 * @trusted_rise: the largest rise that needs no check of the unit's programming
 */
struct hisi_counter {
	u64 last;
	u64 trusted_rise;
};

/**
 * struct hisi_region - One copy of a unit's registers. The core serialises its accesses.
 * @bank: its description for the core
 * @unit: the kind of unit
 * @regs: its registers
 * @is_used: we have written to them
 * @filtered: the counters whose own filter may be set in the hardware
 * @latencies: the running counters that need a flush at each pause
 * @unflushed: the counters that may read too high because a flush has timed out
 * @counters: the state of each counter
 */
struct hisi_region {
	struct uncore_bank_desc bank;
	const struct hisi_unit *unit;
	struct hisi_registers regs;
	bool is_used;
	unsigned long filtered;
	unsigned long latencies;
	unsigned long unflushed;
	struct hisi_counter counters[HISI_MAX_COUNTERS];
};

/**
 * struct hisi_place - Where firmware says that a unit is. An absent id is negative.
 * @die: the die that it is on
 * @cluster: the cluster that it serves, unless it serves the whole die
 * @index: its number among the die's units of its kind
 * @sub_id: which part it is of a unit that is split
 */
struct hisi_place {
	int die;
	int cluster;
	int index;
	int sub_id;
};

/**
 * struct hisi_pmu - One PMU
 * @desc: its description for the core
 * @unit: the kind of unit
 * @version: its VERSION register
 * @place: where it is
 * @name: its name in perf
 * @name_node: its entry in the table of names
 * @counter_type: the type of all its counters
 * @nr_regions: the length of @regions
 * @regions: its registers
 */
struct hisi_pmu {
	struct uncore_pmu_desc desc;
	const struct hisi_unit *unit;
	u32 version;
	struct hisi_place place;
	char name[HISI_NAME_SIZE];
	struct hlist_node name_node;
	struct uncore_counter_type counter_type;
	unsigned int nr_regions;
	struct hisi_region regions[] __counted_by(nr_regions);
};

static inline struct hisi_pmu *to_hisi_pmu(struct uncore_pmu_desc *desc)
{
	return container_of(desc, struct hisi_pmu, desc);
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

/* access.c */
int hisi_access(struct uncore_bank_desc *bank, struct uncore_batch *batch);
void hisi_release_region(void *data);

/* skip.c */
int hisi_skip_init(const struct acpi_device_id *ids);
bool hisi_is_skipped(struct device *dev, const struct hisi_unit *unit);

/* topology.c */
extern const struct attribute_group hisi_topology_group;
bool hisi_is_near(struct uncore_pmu_desc *desc);
const char *hisi_read_place(struct fwnode_handle *node, const struct hisi_naming *naming,
			    struct hisi_place *place);
const char *hisi_format_name(char name[HISI_NAME_SIZE], const struct hisi_naming *naming,
			     const struct hisi_place *place, bool with_sub_id);
int hisi_locate(struct device *dev, struct hisi_pmu *pmu);
int devm_hisi_claim_name(struct device *dev, struct hisi_pmu *pmu);

extern const struct hisi_unit hisi_cpa, hisi_hha, hisi_its, hisi_noc, hisi_uc;
extern const struct hisi_unit hisi_ddrc_v1, hisi_ddrc_v2, hisi_ddrc_v3;
extern const struct hisi_unit hisi_l3c_v1, hisi_l3c_v2, hisi_l3c_v3;
extern const struct hisi_unit hisi_mn_v1, hisi_mn_v2;
extern const struct hisi_unit hisi_pa_v2, hisi_pa_v3, hisi_h60pa;
extern const struct hisi_unit hisi_sllc_v2, hisi_sllc_v3;

#endif
