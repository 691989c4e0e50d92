// SPDX-License-Identifier: GPL-2.0
/*
 * bench_cost COMMAND [ARG]...: what a command costs the whole machine. It prints
 *	ACCESSES CALLS WAKE-UPS INSTRUCTIONS PEAK_KIB
 * less what the idle machine does in the same time. The command's output is dropped.
 */

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/rig.h"

/* The kernel frees events and stops its timers a little after the command has gone. */
constexpr int SETTLE_MS = 200;

enum { ACCESSES, CALLS, WAKE_UPS, INSTRUCTIONS, MEASURES };

/* Those of all CPUs: from timers, devices and other CPUs */
static long long count_interrupts(void)
{
	const char *total = strstr(file_text("/proc/stat") ?: "", "\nintr ");

	if (!total)
		errx(1, "/proc/stat has no count of interrupts");
	return atoll(total + strlen("\nintr "));
}

static void add_totals(long long cost[MEASURES], int factor)
{
	struct accesses accesses = traffic_accesses();

	cost[ACCESSES] += factor * (long long)(accesses.reads + accesses.writes);
	cost[CALLS] += factor * (long long)accesses.mailbox;
	cost[WAKE_UPS] += factor * count_interrupts();
	cost[INSTRUCTIONS] += factor * atoll(traffic("instructions"));
}

/* Returns the peak of its resident memory, in KiB. */
static long run(char **command)
{
	struct rusage usage;
	pid_t child = fork();
	int status;

	if (!child) {
		dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
		execvp(command[0], command);
		err(1, "%s", command[0]);
	}
	if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status)
		errx(1, "%s failed", command[0]);
	return usage.ru_maxrss;
}

int main(int argc, char **argv)
{
	long long cost[MEASURES] = {};
	uint64_t elapsed_ns;
	long peak_kib;

	if (argc < 2)
		errx(2, "usage: bench_cost COMMAND [ARG]...");

	/* The first reading maps the traffic port, which the later ones need not do. */
	add_totals(cost, 0);
	sleep_ms(SETTLE_MS);

	/* With totals a before the command, b after it and c after idling: (b - a) - (c - b) */
	add_totals(cost, -1);
	elapsed_ns = -now_ns();
	peak_kib = run(argv + 1);
	sleep_ms(SETTLE_MS);
	elapsed_ns += now_ns();
	add_totals(cost, 2);
	sleep_us(elapsed_ns / 1000);
	add_totals(cost, -1);

	for (int i = 0; i < MEASURES; i++)
		printf("%lld ", cost[i]);
	printf("%ld\n", peak_kib);
	return 0;
}
