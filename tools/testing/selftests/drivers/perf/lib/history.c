// SPDX-License-Identifier: GPL-2.0
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "format.h"
#include "history.h"
#include "rig.h"

constexpr unsigned int NR_KEPT = 120;

static struct step {
	uint64_t time;
	int thread;
	char text[200];
} steps[NR_KEPT];
static atomic_uint nr_steps;
static char replay[128];

void history_set_replay(const char *fmt, ...)
{
	FORMAT_ARGS(replay);
}

void history_add(const char *fmt, ...)
{
	struct step *step = &steps[nr_steps++ % NR_KEPT];

	step->thread = gettid();
	step->time = now_ns();
	FORMAT_ARGS(step->text);
}

void history_fail(const char *fmt, ...)
{
	unsigned int end = nr_steps;
	char reason[256];

	FORMAT_ARGS(reason);
	for (unsigned int n = end < NR_KEPT ? 0 : end - NR_KEPT; n < end; n++) {
		const struct step *step = &steps[n % NR_KEPT];

		printf("# %.6f [%d] %s\n", step->time / 1e9, step->thread, step->text);
	}
	printf("# to replay, with the same settings: %s\n", replay);
	printf("not ok 1 %s\n", reason);
	exit(1);
}
