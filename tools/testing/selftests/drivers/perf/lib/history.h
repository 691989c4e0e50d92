/* SPDX-License-Identifier: GPL-2.0 */
/* The last steps of a random test. They are always kept, so that a replay has the same timing. */
#ifndef LIB_HISTORY_H
#define LIB_HISTORY_H

/* The command that repeats this run */
[[gnu::format(printf, 1, 2)]]
void history_set_replay(const char *fmt, ...);

[[gnu::format(printf, 1, 2)]]
void history_add(const char *fmt, ...);

/* Print the last steps and this reason, and end the program as failed. */
[[noreturn, gnu::format(printf, 1, 2)]]
void history_fail(const char *fmt, ...);

#endif
