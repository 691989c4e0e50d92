/* SPDX-License-Identifier: GPL-2.0 */
/* What can happen to the whole machine while events are counting. */
#ifndef LIB_FAULTS_H
#define LIB_FAULTS_H

#include <stdint.h>

/* Let time pass while no CPU runs. Needs CLOCK=virtual. */
void stall_ms(uint64_t ms);
/* The same, but the caller then runs for @lead_us before any timer that is late. */
void stall_with_lead(uint64_t ms, int lead_us);

/*
 * Write @state to /sys/power/state, going only as deep as the @level of pm_test.
 * @meanwhile is called after the drivers were told of the suspend, and before
 * they are told of its end. If it stalls, it must do so last: the scheduler then
 * lets the suspend go on. The caller is left on the first CPU. Returns false if the
 * suspend was over too soon to call it.
 */
[[nodiscard]] bool suspend_machine(const char *state, const char *level,
				   void (*meanwhile)(void *data), void *data);

#endif
