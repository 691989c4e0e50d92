/* SPDX-License-Identifier: GPL-2.0 */
/* What each Raspberry Pi has, as measured on boards. Nothing here comes from the driver. */
#ifndef LIB_RPI_H
#define LIB_RPI_H

#include "rig.h"

#define RPI_PMU		"rpi_axi_pmu"
#define RPI_EVENTS	PMU_DEVICES "/" RPI_PMU "/events"
constexpr int RPI_WATCHERS = 3;
constexpr int RPI_OWN_IDS = -1;

enum { RPI_SYSTEM, RPI_VPU, RPI_MONITORS };

/* As in counter= */
enum { ATWAIT, ATRANS, AMAX, WWAIT, WTRANS, WMAX, RWAIT, RTRANS, RMAX, RPEND, RATRANS };

struct rpi_device {
	const char *name;
	const char *bus;
	int master;
};

struct rpi_chip {
	const char *identifier;
	const char *const *buses[RPI_MONITORS];
	int nr_buses[RPI_MONITORS];
	int nr_counters;
	int nr_masters;
	int nr_posted_events;
	const struct rpi_device *devices;
};

extern const char *const rpi_suffixes[];

/* The chip of this board */
const struct rpi_chip *rpi_chip(void);
bool rpi_is(const char *identifier_prefix);
/* The number of a System bus, or -1 */
int rpi_bus(const char *name);

void rpi_burst(int monitor, int bus, int master, int counter, unsigned int count);
/* Open what stands between the slashes, enabled and alone. */
[[gnu::format(printf, 1, 2)]]
int rpi_open(const char *fmt, ...);

#endif
