// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "copy.h"
#include "util.h"

/* Larger than any of these chips' caches */
constexpr int BUFFER_BYTES = 64 << 20;

static char *buffers;

void copy_prepare(void)
{
	buffers = must_have(malloc(2 * BUFFER_BYTES));
	/* Untouched pages would all be the one page of zeroes. */
	memset(buffers, 1, 2 * BUFFER_BYTES);
}

void copy_memory(void)
{
	for (int i = 0; i < COPY_BYTES / BUFFER_BYTES; i++) {
		memcpy(buffers + BUFFER_BYTES, buffers, BUFFER_BYTES);
		/* Nothing reads the copy, so the compiler would drop it. */
		asm volatile("" : : "r"(buffers) : "memory");
	}
}

void copy_release(void)
{
	free(buffers);
}
