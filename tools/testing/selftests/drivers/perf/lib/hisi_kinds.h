/* SPDX-License-Identifier: GPL-2.0 */
/* The kinds of HiSilicon unit as the hardware has them, and a PMU of each on this board. */
#ifndef LIB_HISI_KINDS_H
#define LIB_HISI_KINDS_H

#include "rig.h"

struct hisi_kind {
	const char *board;
	const char *pmu;
	int counters;
	int width;
	int max_code;
	int counter_1;		/* the offset of that counter */
	int status;		/* the offset of the overflow flags, for counters under 64 bits */
};

/* The kind after @kind on this board, or the first after nullptr; nullptr at the end */
const struct hisi_kind *hisi_next_kind(const struct hisi_kind *kind);

bool on_board(const char *board);

/* Deliver a burst. @attrs names the event and whatever else matters. */
void hisi_burst(const char *pmu, const char *attrs, uint64_t count);

/* The CPU that takes them may have to wait for its turn in the emulator. */
static inline void await_interrupts(void)
{
	sleep_ms(20);
}

/* The count of an event that has run all the time, or else -1 */
int64_t hisi_whole_count(int fd);

/* One value of the reply to hisi-state */
uint64_t hisi_state(const char *pmu, const char *key);

#endif
