/* SPDX-License-Identifier: GPL-2.0 */
/* A memory copy of known size, as traffic to check and calibrate against. */
#ifndef UNCORESTAT_COPY_H
#define UNCORESTAT_COPY_H

constexpr int COPY_BYTES = 256 << 20;

void copy_prepare(void);
void copy_memory(void);
void copy_release(void);

#endif
