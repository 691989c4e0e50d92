/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Raspberry Pi AXI bus monitors. A chip has two, each a bank of three watchers,
 * and a watcher runs all its counters on one bus, or on one master of it.
 */
#ifndef RPI_AXI_H
#define RPI_AXI_H

#include <linux/bits.h>
#include <linux/types.h>

#include <linux/perf/uncore_pmu.h>

#define RPI_AXI_GEN_CTRL		0x00
#define RPI_AXI_GEN_ENABLE		BIT(0)
#define RPI_AXI_GEN_RESET		BIT(1)
#define RPI_AXI_GEN_WATCH		BIT(2)

#define RPI_AXI_WATCHERS		3
#define RPI_AXI_WATCHER(n)		(0x40 + (n) * 0x40)

/* The first register of a watcher */
#define RPI_AXI_CTRL_BUS		GENMASK(4, 0)
#define RPI_AXI_CTRL_ID_MASK		GENMASK(27, 18)
#define RPI_AXI_CTRL_FILTER		BIT(29)
#define RPI_AXI_CTRL_ENABLE		BIT(30)
#define RPI_AXI_CTRL_RESET		BIT(31)

#define RPI_AXI_DEBUG			0x3c

/* The values of counter=, which do not follow the order of the registers */
enum rpi_axi_counter {
	RPI_AXI_ATWAIT, RPI_AXI_ATRANS, RPI_AXI_AMAX,
	RPI_AXI_WWAIT, RPI_AXI_WTRANS, RPI_AXI_WMAX,
	RPI_AXI_RWAIT, RPI_AXI_RTRANS, RPI_AXI_RMAX,
	RPI_AXI_RPEND, RPI_AXI_RATRANS,
	RPI_AXI_COUNTERS
};

/* The values of monitor= */
enum { RPI_AXI_SYSTEM, RPI_AXI_VPU, RPI_AXI_MONITORS };

/**
 * struct rpi_axi_bus - What a watcher can observe
 * @name: the stem of its events
 * @beat_bytes: the size of a data beat, where it has been measured
 * @own_ids: its master makes up its own AXI IDs, so a filter means nothing
 */
struct rpi_axi_bus {
	const char *name;
	u8 beat_bytes;
	bool own_ids;
};

/**
 * struct rpi_axi_layout - One monitor of one chip
 * @buses: by number. Higher numbers are not buses, though some of them count.
 * @nr_buses: see @buses
 * @master_field: where the control word takes a master's number
 * @match_bits: what else it needs to filter
 */
struct rpi_axi_layout {
	const struct rpi_axi_bus *buses;
	unsigned int nr_buses;
	u32 master_field;
	u32 match_bits;
};

#define RPI_AXI_ANY_MASTER		(-1)

/* Where a device's traffic has been seen on the System monitor */
struct rpi_axi_device {
	const char *name;
	u8 bus;
	s8 master;
};

/**
 * struct rpi_axi_chip - One chip, or one stepping of it
 * @name: the PMU's identifier
 * @layouts: its monitors
 * @devices: ends with an empty entry
 * @types: a watcher's counters
 * @nr_types: see @types
 * @has_debug: watchers have the DEBUG register
 * @vpu_address: where the firmware finds the VPU monitor
 * @wrong_vpu_address: what some shipped device trees say instead
 * @with_id_mask: the chip that this one is if its watchers have an ID mask
 */
struct rpi_axi_chip {
	const char *name;
	struct rpi_axi_layout layouts[RPI_AXI_MONITORS];
	const struct rpi_axi_device *devices;
	const struct uncore_counter_type *types;
	unsigned int nr_types;
	bool has_debug;
	u32 vpu_address;
	u32 wrong_vpu_address;
	const struct rpi_axi_chip *with_id_mask;
};

/**
 * struct rpi_axi_monitor - What the two monitors have in common
 * @bank: the core's view of it
 * @chip: the chip that it is part of
 * @write: writes one of its registers, or queues that write
 * @control: the control words that its running watchers were given
 * @works: it can be reached, so events may use it
 */
struct rpi_axi_monitor {
	struct uncore_bank_desc bank;
	const struct rpi_axi_chip *chip;
	void (*write)(struct rpi_axi_monitor *monitor, unsigned int offset, u32 value);
	u32 control[RPI_AXI_WATCHERS];
	bool works;
};

struct rpi_axi {
	struct uncore_pmu_desc pmu;
	const struct rpi_axi_chip *chip;
	struct rpi_axi_monitor *monitors[RPI_AXI_MONITORS];
};

static inline struct rpi_axi *to_rpi_axi(struct uncore_pmu_desc *pmu)
{
	return container_of(pmu, struct rpi_axi, pmu);
}

/* chips.c */
extern const struct rpi_axi_chip rpi_axi_bcm2835, rpi_axi_bcm2836, rpi_axi_bcm2837;
extern const struct rpi_axi_chip rpi_axi_bcm2711, rpi_axi_bcm2712_c0;

/* events.c */
extern const struct uncore_format rpi_axi_formats[];
int rpi_axi_decode(struct uncore_pmu_desc *pmu, const struct perf_event_attr *attr,
		   struct uncore_request *request);
int rpi_axi_publish(struct rpi_axi *axi, unsigned int monitor);

/* monitor.c */
int rpi_axi_add_monitor(struct rpi_axi *axi, unsigned int index, struct rpi_axi_monitor *monitor);
unsigned int rpi_axi_counter_offset(const struct rpi_axi_monitor *monitor, unsigned int counter);
void rpi_axi_reset(struct rpi_axi_monitor *monitor);
void rpi_axi_program(struct rpi_axi_monitor *monitor, const struct uncore_batch *batch);
void rpi_axi_note_programmed(struct rpi_axi_monitor *monitor, const struct uncore_batch *batch);

/* vpu_access.c */
int rpi_axi_vpu_access(struct rpi_axi_monitor *monitor, struct uncore_batch *batch);

/* vpu_probe.c: the first before the PMU is registered, and the second after that */
int rpi_axi_vpu_init(struct rpi_axi *axi);
int rpi_axi_vpu_find_firmware(struct rpi_axi *axi);

#endif
