/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UNCORESTAT_FORMAT_H
#define UNCORESTAT_FORMAT_H

#include <err.h>
#include <stdarg.h>
#include <stdio.h>

static inline void format_whole(char *buffer, size_t size, const char *fmt, va_list args)
{
	if ((size_t)vsnprintf(buffer, size, fmt, args) >= size)
		errx(1, "too long: %s", buffer);
}

/* Print the calling function's fmt and further arguments into an array. */
#define FORMAT_ARGS(array) do {					\
	va_list args;						\
								\
	va_start(args, fmt);					\
	format_whole(array, sizeof(array), fmt, args);		\
	va_end(args);						\
} while (0)

#endif
