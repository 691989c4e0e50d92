/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIB_SKIP_H
#define LIB_SKIP_H

#include <stdlib.h>

#include "format.h"

/* Like ksft_exit_skip(), for programs that must also build without a kernel tree */
[[noreturn, gnu::format(printf, 1, 2)]]
static inline void skip_all(const char *fmt, ...)
{
	constexpr int ksft_skip = 4;
	char reason[256];

	FORMAT_ARGS(reason);
	printf("TAP version 13\n1..0 # SKIP %s\n", reason);
	exit(ksft_skip);
}

#endif
