/* SPDX-License-Identifier: GPL-2.0 */
/* The state of a HiSilicon unit, and what the parts of its model ask of each other. */
#ifndef HW_UNCORE_HISI_UNIT_H
#define HW_UNCORE_HISI_UNIT_H

#include "hw/core/irq.h"
#include "hw/core/qdev.h"
#include "qapi/qapi-types-common.h"
#include "qemu/timer.h"
#include "system/memory.h"
#include "hw/uncore/traffic.h"
#include "layout.h"

#define HISI_MAX_REGISTERS	16
#define HISI_IDS		5

enum hisi_trigger { HISI_EDGE, HISI_FIRST_EDGE, HISI_LEVEL };

enum hisi_irq_fault {
	HISI_IRQ_NORMAL,
	HISI_IRQ_LOST,
	HISI_IRQ_SPURIOUS,
	HISI_IRQ_STUCK,
	HISI_IRQ_STUCK_STATUS,
};

/* A control register */
struct hisi_register {
	uint32_t offset;
	uint32_t value;
	uint32_t listed;
	uint32_t selecting;	/* the bits of event codes and filters */
	bool whole;
};

/* One window of registers. Only an L3C v3 has several. */
struct hisi_region {
	struct hisi_unit *unit;
	MemoryRegion window;
	struct traffic_sink sink;
	GSList *downstream;	/* regions with traffic that this one may mark */

	struct hisi_register registers[HISI_MAX_REGISTERS];
	unsigned int nr_registers;
	bool was_disabled;
	bool lost_pm_off;	/* a reset has turned power management on, unknown to the guest */
	uint64_t counters[HISI_MAX_COUNTERS];
	uint32_t overflowed;
	QEMUTimer *overflow_timer;

	qemu_irq irq;
	enum hisi_irq_fault irq_fault;
	uint32_t signalled;
	unsigned int irqs_raised;
	unsigned int storm_left;
	QEMUTimer *storm_timer;

	/* Latency counters with requests in flight; and what those add until a flush */
	uint32_t in_flight;
	uint64_t excess[HISI_MAX_COUNTERS];
	int64_t flush_end_ns;
	bool flush_hangs;
	unsigned int flushes;
};

struct hisi_unit {
	DeviceState parent;
	const struct hisi_layout *layout;
	struct hisi_region *regions;
	unsigned int nr_regions;

	/* What the board says, and firmware passes on */
	char *model;
	char *hid;
	uint32_t uid;
	int32_t node;
	char *ids[HISI_IDS];
	uint64_t address;
	uint32_t size;
	uint32_t windows;
	uint32_t spi;
	uint32_t irqs;
	int64_t version;
	bool dead;

	/* The choices that hisi-model.rst lists */
	uint32_t filler;
	OnOffAuto enabled;
	bool masked;
	bool dirty;
	uint8_t noc_channel;
	bool masked_status;
	char *trigger_name;
	enum hisi_trigger trigger;
	bool high_bits;
	bool filter_cycles;
	bool saturate;
	uint32_t flush_ns;
	bool first_use;
	int64_t unknown_version;
	uint32_t access_ns;
};

struct hisi_traffic {
	uint32_t attrs[HISI_ATTRS];
	struct hisi_region *from;
};

/* device.c */
extern GList *hisi_units;
extern const char *const hisi_id_names[HISI_IDS];

/* registers.c; @n is a counter's number, and 0 for a field that all share */
extern const MemoryRegionOps hisi_register_ops;
void hisi_list_registers(struct hisi_region *region);
uint32_t hisi_get(struct hisi_region *region, struct hisi_field field, unsigned int n);
void hisi_set(struct hisi_region *region, struct hisi_field field, unsigned int n, uint32_t value);
bool hisi_is_enabled(struct hisi_region *region);
bool hisi_is_power_managed(struct hisi_region *region);
/* These are false if there is nothing at @offset. */
bool hisi_peek(struct hisi_region *region, uint32_t offset, uint64_t *value);
bool hisi_poke(struct hisi_region *region, uint32_t offset, uint64_t value);

/* counting.c; a change of any register goes between the first two */
void hisi_before_change(struct hisi_region *region);
void hisi_after_change(struct hisi_region *region);
void hisi_init_counting(struct hisi_region *region);
unsigned int hisi_shared_filters_on(struct hisi_region *region);

/* interrupt.c */
void hisi_init_interrupt(struct hisi_region *region);
uint32_t hisi_unmasked(struct hisi_region *region);
uint32_t hisi_status(struct hisi_region *region);
void hisi_update_irq(struct hisi_region *region);
void hisi_set_irq_fault(struct hisi_region *region, enum hisi_irq_fault fault);

/* reset.c */
void hisi_reset(struct hisi_region *region, bool dirty);
void hisi_scramble(struct hisi_region *region);

/* commands.c */
void hisi_register_commands(void);

static inline uint32_t hisi_all_counters(const struct hisi_layout *layout)
{
	return MAKE_64BIT_MASK(0, layout->counters);
}

static inline struct hisi_field hisi_mask_field(const struct hisi_layout *layout)
{
	return (struct hisi_field) {
		layout->int_mask, layout->int_mask ? hisi_all_counters(layout) : 0,
	};
}

static inline uint64_t hisi_counter_max(const struct hisi_layout *layout)
{
	return MAKE_64BIT_MASK(0, layout->width);
}

/* DDRC v1 has a counter beyond those that can be controlled. */
static inline unsigned int hisi_counter_registers(const struct hisi_layout *layout)
{
	return layout->counters + !!layout->fixed_offsets;
}

static inline int64_t hisi_now(void)
{
	return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

#endif
