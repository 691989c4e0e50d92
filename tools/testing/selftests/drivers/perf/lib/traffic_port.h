/* SPDX-License-Identifier: GPL-2.0 */
/* The guest's end of the emulator's traffic port. Safe across processes, not threads. */
#ifndef TRAFFIC_PORT_H
#define TRAFFIC_PORT_H

#include <stddef.h>

constexpr size_t TRAFFIC_TEXT_SIZE = 0x1000;

/* Returns false if the command failed. @reply, then the reason, lasts until the next call. */
[[nodiscard]] bool traffic_port_command(const char *line, const char **reply);

/* Write at most TRAFFIC_TEXT_SIZE bytes to the emulator's standard output. */
void traffic_port_print(const char *text, size_t length);

#endif
