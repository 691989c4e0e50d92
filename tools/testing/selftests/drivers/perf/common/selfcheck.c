// SPDX-License-Identifier: GPL-2.0
/*
 * selfcheck [COMMAND [ARG]...]: check the PMUs of a real board, and print a report.
 * COMMAND stands in for the memory copy. This needs no model, no perf and no kernel tree.
 */
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <sched.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "lib/events.h"
#include "lib/expectations.h"
#include "lib/format.h"
#include "lib/skip.h"

/* Larger than any of these chips' caches */
constexpr int BUFFER_BYTES = 64 << 20;
constexpr int COPIES = 4;
/* No beat, line or request is over 128 bytes; caches may absorb half. */
constexpr int LEAST_MOVE = COPIES * BUFFER_BYTES / 256;

/* Counters start one after the other, and no two copies are quite alike. */
constexpr double SLACK_TOGETHER = 0.01;
constexpr double SLACK_APART = 0.2;

constexpr int MAX_EVENTS = 1024;

enum verdict { PASS, FAIL, SKIP, VERDICTS };

/* The open events of one side of an expectation */
struct side {
	int fds[MAX_EVENTS];
	int nr;
	unsigned long long count;
};

static struct dirent **pmus;
static int nr_pmus;
static int copying_cpu;
static char **command;
static char *source, *target;
static int tally[VERDICTS];

[[gnu::format(printf, 2, 3)]]
static void report(enum verdict verdict, const char *fmt, ...)
{
	char text[512];

	FORMAT_ARGS(text);
	tally[verdict]++;
	printf("%s %d %s\n", verdict == FAIL ? "not ok" : "ok",
	       tally[PASS] + tally[FAIL] + tally[SKIP], text);
}

static bool matches(const char *glob, const char *text)
{
	return !fnmatch(glob, text, FNM_EXTMATCH);
}

static const char *pmu_file(const char *pmu, const char *name)
{
	return file_text(PMU_DEVICES "/%s/%s", pmu, name) ?: "";
}

static int is_ours(const struct dirent *pmu)
{
	return matches("@(rpi_axi_pmu|mips_cm3_pmu_*|hisi_s?([ci])cl+([0-9])_*)", pmu->d_name);
}

static int is_event(const struct dirent *file)
{
	return !strchr(file->d_name, '.');
}

static void describe_machine(void)
{
	const char *model = file_text("/sys/firmware/devicetree/base/model") ?:
			    file_text("/sys/class/dmi/id/product_name");
	struct utsname system;

	uname(&system);
	printf("TAP version 13\n# Machine: %s\n", model ?: "unknown");
	printf("# Kernel: %s %s %s\n", system.release, system.version, system.machine);
	printf("# Load: %s\n", file_text("/proc/loadavg") ?: "unknown");
	printf("# Copying on CPU %d with %s\n", copying_cpu, command[0] ?: "memcpy");
}

/* Returns nullptr, or why the event's count is of no use. */
static const char *read_whole(int fd, unsigned long long *sum)
{
	struct reading reading;
	int error = event_try_read(fd, &reading);

	close(fd);
	if (error)
		return strerror(-error);
	*sum += reading.count;
	return reading.running < reading.enabled ? "something else is using the counters" : nullptr;
}

/* Returns false for a PMU that is powered down. */
static bool check_events_open(const char *pmu)
{
	unsigned long long ignored = 0;
	int nr, failed = 0, down = 0;
	struct dirent **events;
	char path[PATH_MAX];

	snprintf(path, sizeof(path), PMU_DEVICES "/%s/events", pmu);
	nr = scandir(path, &events, is_event, alphasort);
	if (nr < 0)
		err(2, "%s", path);

	for (int i = 0; i < nr; i++) {
		int fd = event_try_open(NO_LEADER, 0, "%s/%s/", pmu, events[i]->d_name);
		const char *fault = fd < 0 ? strerror(-fd) : read_whole(fd, &ignored);

		if (fd == -ENODEV)
			down++;
		else if (fault && !failed++)
			printf("# %s/%s/: %s\n", pmu, events[i]->d_name, fault);
		free(events[i]);
	}
	free(events);

	if (nr && down == nr) {
		report(SKIP, "%s # SKIP it is powered down", pmu);
		return false;
	}
	report(!nr || failed || down ? FAIL : PASS, "%s (%s): %d of %d events open and read", pmu,
	       pmu_file(pmu, "identifier"), nr - failed - down, nr);
	return true;
}

static bool is_local(const char *pmu)
{
	const char *list = pmu_file(pmu, "associated_cpus");

	for (char *end; *list; list = end + !!*end) {
		int first = strtol(list, &end, 10);
		int last = *end == '-' ? strtol(end + 1, &end, 10) : first;

		if (first <= copying_cpu && copying_cpu <= last)
			return true;
	}
	return false;
}

static bool concerns(const struct expectation *what, const char *pmu)
{
	return matches(what->pmus, pmu) && matches(what->identifiers, pmu_file(pmu, "identifier"));
}

/* Returns nullptr, or why an event did not open. */
static const char *open_side(struct side *side, const struct expectation *what, const char *text)
{
	char *events = text ? strdupa(text) : nullptr, *event;

	while ((event = strsep(&events, "+"))) {
		for (int i = 0; i < nr_pmus; i++) {
			const char *pmu = pmus[i]->d_name;
			int fd;

			if (!concerns(what, pmu) || (what->local && !is_local(pmu)))
				continue;
			fd = side->nr < MAX_EVENTS ?
			     event_try_open(NO_LEADER, 0, "%s/%s/", pmu, event) : -EMFILE;
			if (fd < 0)
				return strerror(-fd);
			side->fds[side->nr++] = fd;
		}
	}
	return nullptr;
}

static const char *close_side(struct side *side)
{
	const char *fault = nullptr;

	while (side->nr)
		fault = read_whole(side->fds[--side->nr], &side->count) ?: fault;
	return fault;
}

static void copy_memory(void)
{
	int status;
	pid_t pid;

	if (!command[0]) {
		for (int i = 0; i < COPIES; i++) {
			memcpy(target, source, BUFFER_BYTES);
			/* Nothing reads the copy, so the compiler would drop it. */
			asm volatile("" : : "r"(target) : "memory");
		}
		return;
	}

	errno = posix_spawnp(&pid, command[0], nullptr, nullptr, command, environ);
	if (errno || waitpid(pid, &status, 0) < 0)
		err(2, "%s", command[0]);
	if (status)
		errx(2, "%s failed", command[0]);
}

static long long microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

/* For MOVES, the right side is the left one's events, idle for as long as the copy took. */
static const char *measure(const struct expectation *what, struct side *left, struct side *right)
{
	bool together = what->relation != MOVES && !what->apart;
	/* On an unpatched kernel, a Pi's VPU counts start and arrive late. */
	int lag_us = strncmp(what->left, "vpu_", strlen("vpu_")) ? 0 : 120000;
	const char *fault = nullptr;
	long long duration;

	/* The left side counts within the time of the right, and so cannot gain on it. */
	if (together)
		fault = open_side(right, what, what->right);
	fault = fault ?: open_side(left, what, what->left);
	usleep(lag_us);
	duration = -microseconds();
	copy_memory();
	duration += microseconds();
	usleep(lag_us);
	fault = close_side(left) ?: fault;

	if (what->relation == MOVES) {
		fault = fault ?: open_side(right, what, what->left);
		usleep(duration);
	} else if (what->apart) {
		fault = fault ?: open_side(right, what, what->right);
		copy_memory();
	}
	return close_side(right) ?: fault;
}

static bool holds(const struct expectation *what, double left, double right)
{
	double slack = right * (what->apart ? SLACK_APART : SLACK_TOGETHER);

	if (what->relation == MOVES)
		return left >= right + LEAST_MOVE;
	if (what->relation == EQUALS && left < right - slack)
		return false;
	return left <= right + slack;
}

/* The VPU's events, for one, exist only with firmware that serves them. */
static bool has_events(const char *pmu, const char *text)
{
	char *events = text ? strdupa(text) : nullptr, *event;

	while ((event = strsep(&events, "+")))
		if (!file_text(PMU_DEVICES "/%s/events/%s", pmu, strsep(&event, ",")))
			return false;
	return true;
}

/* Returns whether it is for this machine. */
static bool check_expectation(const struct expectation *what)
{
	static const char *const words[] = {
		[MOVES] = "rises with a copy, over", [AT_MOST] = "<=", [EQUALS] = "==",
	};
	bool concerned = false, possible = true;
	struct side left = { }, right = { };
	const char *fault;
	char title[256];

	for (int i = 0; i < nr_pmus; i++) {
		if (!concerns(what, pmus[i]->d_name))
			continue;
		concerned = true;
		possible &= has_events(pmus[i]->d_name, what->left) &&
			    has_events(pmus[i]->d_name, what->right);
	}
	if (!concerned)
		return false;

	snprintf(title, sizeof(title), "%s: %s %s %s", what->pmus, what->left,
		 words[what->relation], what->relation == MOVES ? "idle" : what->right ?: "0");
	if (!possible) {
		if (what->relation == MOVES)
			report(FAIL, "%s: no such event", title);
		else
			report(SKIP, "%s # SKIP no such event", title);
		return true;
	}

	fault = measure(what, &left, &right);
	if (fault)
		report(FAIL, "%s: %s", title, fault);
	else if (what->right && !left.count && !right.count)
		report(SKIP, "%s # SKIP there was no traffic", title);
	else
		report(holds(what, left.count, right.count) ? PASS : FAIL, "%s (%llu, %llu)",
		       title, left.count, right.count);
	return true;
}

static void prepare_copy(void)
{
	cpu_set_t cpus;

	copying_cpu = sched_getcpu();
	CPU_ZERO(&cpus);
	CPU_SET(copying_cpu, &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus))
		err(2, "cannot stay on one CPU");
	if (command[0])
		return;

	source = malloc(2 * BUFFER_BYTES);
	if (!source)
		err(2, "cannot allocate the buffers");
	/* Untouched pages would all be the one page of zeroes. */
	memset(source, 1, 2 * BUFFER_BYTES);
	target = source + BUFFER_BYTES;
}

int main([[maybe_unused]] int argc, char **argv)
{
	int found, expected = 0;

	command = argv + 1;
	found = scandir(PMU_DEVICES, &pmus, is_ours, versionsort);
	if (found <= 0)
		skip_all("no Raspberry Pi AXI, MIPS CM3 or HiSilicon PMU: is its driver loaded?");
	if (geteuid())
		skip_all("counting for the whole system needs root");

	setlinebuf(stdout);
	prepare_copy();
	describe_machine();
	for (int i = 0; i < found; i++)
		if (check_events_open(pmus[i]->d_name))
			pmus[nr_pmus++] = pmus[i];
	for (const struct expectation *what = expectations; what->pmus; what++)
		expected += check_expectation(what);
	if (!expected)
		report(FAIL, "nothing is known about what these PMUs should count");

	printf("1..%d\n# %d passed, %d failed, %d skipped\n",
	       tally[PASS] + tally[FAIL] + tally[SKIP], tally[PASS], tally[FAIL], tally[SKIP]);
	return !!tally[FAIL];
}
