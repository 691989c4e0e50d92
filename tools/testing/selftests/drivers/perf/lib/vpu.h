/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of the Raspberry Pi's VPU monitor share. */
#ifndef LIB_VPU_H
#define LIB_VPU_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel_state.h"
#include "rpi.h"

constexpr int VPU_RATE = 100000000;

/* Without the perf core's sync hook, give the driver the time that its guide asks for. */
static inline void settle(void)
{
	if (!kernel_is_patched())
		sleep_ms(120);
}

/* Disable an event, and read it once its last reading has come on any kernel. */
static inline struct reading final_reading(int fd)
{
	event_disable(fd);
	sleep_ms(10);
	return event_read(fd);
}

/* How far from a steady @rate the count is once perf has scaled it, in percent */
static inline double rate_error(struct reading reading, double rate)
{
	return fabs(share_of_rate(reading, rate) - 1) * 100;
}

#define EXPECT_RATE(reading, rate, percent) do {			\
	double error_ = rate_error(reading, rate);			\
									\
	EXPECT_TRUE(error_ <= (percent))				\
		TH_LOG("%.3f%% off", error_);				\
} while (0)

static inline int missed_ms(struct reading reading)
{
	return (reading.enabled - reading.running + 500000) / 1000000;
}

#define EXPECT_MISSED_MS(reading, least, most) do {			\
	int missed_ = missed_ms(reading);				\
									\
	EXPECT_GE(missed_, least);					\
	EXPECT_LE(missed_, most);					\
} while (0)

static inline int vpu_open(int leader, int flags, int bus)
{
	return event_open(leader, flags, "rpi_axi_pmu/monitor=1,bus=%d,counter=7/", bus);
}

static inline void vpu_burst(int bus, unsigned int count)
{
	traffic("axi monitor=1 bus=%d counter=rtrans count=%u", bus, count);
}

static inline void vpu_stream(int bus, unsigned int rate)
{
	traffic("axi monitor=1 bus=%d counter=rtrans rate=%u", bus, rate);
}

static inline int vpu_watchers_on(void)
{
	return atoi(traffic("watchers monitor=1") + strlen("on="));
}

/*
 * On virtual time the CPUs take turns, so one that spins for a cross call to the
 * owner can hold up the driver's thread for a millisecond.
 */
static inline void stay_on_owner_cpu(void)
{
	pin_to_cpu(pmu_cpu(RPI_PMU));
}

/* Leave the next test quiet buses, good firmware, and a driver that has caught up. */
static inline void vpu_restore(void)
{
	stay_on_owner_cpu();
	traffic("stop");
	traffic("firmware fault=none");
	traffic("firmware latency-us=200 serve-at=50");
	sleep_ms(2000);
}

#endif
