/* SPDX-License-Identifier: GPL-2.0 */
/* How one kind of HiSilicon unit is described: its registers follow from its fields. */
#ifndef HW_UNCORE_HISI_LAYOUT_H
#define HW_UNCORE_HISI_LAYOUT_H

#define HISI_MAX_COUNTERS	16
#define HISI_MAX_FILTERS	4
#define HISI_MAX_ENABLES	3
#define HISI_NO_CYCLES		(-1)

struct hisi_field {
	uint32_t offset;
	uint32_t mask;		/* 0: the unit has no such field */
	uint32_t step;		/* for a field of each counter: bits from one to the next */
	bool whole;		/* the rest of its register is written as 0, not preserved */
};

/* What is known of a piece of traffic */
enum hisi_attr {
	HISI_EVENT,
	HISI_CORE,
	HISI_REQ,
	HISI_DATASRC,
	HISI_SKT,
	HISI_SRCID,
	HISI_TGTID,
	HISI_CH,
	HISI_URING,
	HISI_INTID,
	HISI_TAG,
	HISI_ATTRS
};

enum hisi_match {
	HISI_NO_FILTER,
	HISI_IS_SET,
	HISI_EQUAL,
	HISI_EQUAL_UNLESS_0,
	HISI_IN_BITMAP,
	HISI_EQUAL_MASKED,	/* ignoring the bits that are 1 in .second */
	HISI_IN_RANGE,		/* up to .second */
	HISI_ON_URING,
};

struct hisi_filter {
	enum hisi_attr attr;
	enum hisi_match match;
	struct hisi_field enables[HISI_MAX_ENABLES];	/* it acts only if all are 1 */
	struct hisi_field value;
	struct hisi_field second;
	bool marks;		/* what matches gets a tracetag */
};

struct hisi_layout {
	const char *name;
	const char *hid;
	uint32_t window;

	uint32_t version_offset;
	uint32_t version;
	bool version_unknown;

	unsigned int counters;
	unsigned int width;
	bool high_bits_unknown;
	uint32_t counter_offset;
	const uint32_t *fixed_offsets;	/* or: counter n counts code n, at these offsets */

	struct hisi_field global_enable;
	bool resets_enabled;
	struct hisi_field counter_enable;
	struct hisi_field code;
	int cycles_code;
	struct hisi_filter filters[HISI_MAX_FILTERS + 1];	/* up to HISI_NO_FILTER */

	/* All 0 without an interrupt */
	uint32_t int_mask;
	uint32_t int_status;
	uint32_t int_clear;

	struct hisi_field no_effect;
	struct hisi_field channel;		/* 0 clears the counter */
	struct hisi_field overflow_flags;	/* cleared by writing 0 */
	struct hisi_field pm_off;
	struct hisi_field flush;
	bool gated_clock;			/* erratum 162700402, at VERSION 0x30 */
};

/* NULL for an unknown name */
const struct hisi_layout *hisi_find_layout(const char *name);

#endif
