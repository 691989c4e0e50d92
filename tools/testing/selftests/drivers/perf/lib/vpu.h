/* SPDX-License-Identifier: GPL-2.0 */
/* What the tests of the Raspberry Pi's VPU monitor share. */
#ifndef LIB_VPU_H
#define LIB_VPU_H

#include <stdlib.h>
#include <string.h>

#include "kernel_state.h"
#include "rig.h"

constexpr int VPU_RATE = 100000000;

/* Without the perf core's sync hook, give the driver the time that its guide asks for. */
static inline void settle(void)
{
	if (!kernel_is_patched())
		sleep_ms(120);
}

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

/* Leave the next test quiet buses, good firmware, and a driver that has caught up. */
static inline void vpu_restore(void)
{
	traffic("stop");
	traffic("firmware fault=none");
	traffic("firmware latency-us=200");
	sleep_ms(2000);
}

#endif
