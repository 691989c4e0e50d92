/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The Raspberry Pi's AXI bus monitors.
 *
 * A chip has two. The CPU reaches the System monitor directly, and the VPU
 * monitor only through the firmware. Each has three watchers, and a watcher runs
 * all of its counters on one bus, or on one master of that bus. To the core, a
 * monitor is a bank, and a watcher is a slot whose code is its control word.
 */
#ifndef RPI_AXI_H
#define RPI_AXI_H

#include <linux/bits.h>
#include <linux/types.h>

#include <linux/perf/uncore_pmu.h>

/* The register that controls a whole monitor */
#define RPI_AXI_GEN_CTRL		0x00
#define RPI_AXI_GEN_ENABLE		BIT(0)
#define RPI_AXI_GEN_RESET		BIT(1)
#define RPI_AXI_GEN_WATCH		BIT(2)

#define RPI_AXI_WATCHERS		3
#define RPI_AXI_ALL_WATCHERS		GENMASK(RPI_AXI_WATCHERS - 1, 0)
#define RPI_AXI_WATCHER(n)		(0x40 + (n) * 0x40)

/* A watcher's first register is its control word. */
#define RPI_AXI_CTRL_BUS		GENMASK(4, 0)
#define RPI_AXI_CTRL_ID_MASK		GENMASK(27, 18)
#define RPI_AXI_CTRL_FILTER		BIT(29)
#define RPI_AXI_CTRL_ENABLE		BIT(30)
#define RPI_AXI_CTRL_RESET		BIT(31)

/* A watcher's last register. One of its bits makes rtrans count bursts instead of beats. */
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
 * @name: how the names of its events begin
 * @beat_bytes: the size of a data beat, or 0 if nobody has measured it
 * @has_own_ids: its master makes up its own AXI IDs, so a filter means nothing
 */
struct rpi_axi_bus {
	const char *name;
	u8 beat_bytes;
	bool has_own_ids;
};

/**
 * struct rpi_axi_layout - One monitor of one chip
 * @buses: its buses, by number
 * @nr_buses: the length of @buses. Higher numbers are not buses, though some count.
 * @master_field: where the control word takes a master's number
 * @match_bits: the other bits of the control word that a filter needs
 */
struct rpi_axi_layout {
	const struct rpi_axi_bus *buses;
	unsigned int nr_buses;
	u32 master_field;
	u32 match_bits;
};

#define RPI_AXI_ANY_MASTER		(-1)

/**
 * struct rpi_axi_device - Where a device's traffic has been seen on the System monitor
 * @name: how the names of its events begin
 * @bus: the number of its bus
 * @master: its number on that bus, or RPI_AXI_ANY_MASTER if it has the bus to itself
 */
struct rpi_axi_device {
	const char *name;
	u8 bus;
	s8 master;
};

/**
 * struct rpi_axi_chip - One chip, or one stepping of it
 * @name: the PMU's identifier
 * @layouts: its monitors
 * @devices: the devices that have events; an empty entry ends them
 * @types: a watcher's counters
 * @nr_types: how many of @types this chip has
 * @has_debug: watchers have the DEBUG register
 * @vpu_address: where the firmware finds the VPU monitor
 * @wrong_vpu_address: what some shipped device trees say instead
 * @with_id_mask: the stepping to use instead if the watchers have an ID mask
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
 * @access: carries out a batch, as &uncore_pmu_ops.access does
 * @write: writes one of its registers, or queues that write
 * @has_debug: its watchers have the DEBUG register, and we are able to write it
 * @is_reachable: it answers, so events may use it
 */
struct rpi_axi_monitor {
	struct uncore_bank_desc bank;
	int (*access)(struct rpi_axi_monitor *monitor, struct uncore_batch *batch);
	void (*write)(struct rpi_axi_monitor *monitor, unsigned int offset, u32 value);
	bool has_debug;
	bool is_reachable;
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
void rpi_axi_program(struct rpi_axi_monitor *monitor, const struct uncore_batch *batch);

/* system.c */
int rpi_axi_system_init(struct rpi_axi *axi, void __iomem *base);

/* vpu_probe.c: call the first before the PMU is registered, and the second afterwards. */
int rpi_axi_vpu_init(struct rpi_axi *axi);
int rpi_axi_vpu_find_firmware(struct rpi_axi *axi);

#endif
