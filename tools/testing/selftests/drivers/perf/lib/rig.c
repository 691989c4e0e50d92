// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <glob.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

#include "format.h"
#include "rig.h"
#include "skip.h"
#include "traffic_port.h"

void need_model(const char *family)
{
	const char *present = getenv("FAMILY");

	if (!present)
		skip_all("this needs an emulated board");
	if (strcmp(family, "any") && strcmp(family, present))
		skip_all("this needs an emulated board with %s counters", family);
}

void need_pmu(const char *family)
{
	char pattern[128];
	glob_t pmus;

	need_model(family);
	snprintf(pattern, sizeof(pattern), PMU_DEVICES "/*%s_*", getenv("FAMILY"));
	if (glob(pattern, 0, nullptr, &pmus))
		skip_all("there is no %s PMU: is its driver loaded?", getenv("FAMILY"));
	globfree(&pmus);
}

const char *traffic(const char *fmt, ...)
{
	const char *reply;
	char line[512];

	FORMAT_ARGS(line);
	if (!traffic_port_command(line, &reply))
		errx(1, "%s %s: %s", __func__, line, reply);
	return reply;
}

struct accesses traffic_accesses(void)
{
	unsigned long long reads, writes, mailbox;

	if (sscanf(traffic("accesses"), "reads=%llu writes=%llu mailbox=%llu",
		   &reads, &writes, &mailbox) != 3)
		errx(1, "traffic accesses: bad reply");
	return (struct accesses) { reads, writes, mailbox };
}

struct accesses accesses_since(struct accesses start)
{
	struct accesses now = traffic_accesses();

	return (struct accesses) {
		now.reads - start.reads, now.writes - start.writes, now.mailbox - start.mailbox,
	};
}

uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

void sleep_us(uint64_t us)
{
	struct timespec left = { us / 1000000, us % 1000000 * 1000 };

	while (nanosleep(&left, &left) && errno == EINTR)
		continue;
}

void sleep_ms(uint64_t ms)
{
	sleep_us(ms * 1000);
}

void pin_to_cpu(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "cannot move to CPU %d", cpu);
}

int cpu_set_online(int cpu, bool online)
{
	return file_write(online ? "1" : "0", "/sys/devices/system/cpu/cpu%d/online", cpu);
}

int shell(const char *fmt, ...)
{
	char command[1024];
	int status;

	FORMAT_ARGS(command);
	fflush(nullptr);
	status = system(command);
	return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void expect_in_log(const char *regex)
{
	FILE *file = fopen("/expected-log", "a");

	if (!file || fprintf(file, "%s\n", regex) < 0 || fclose(file))
		err(1, "/expected-log");
}
