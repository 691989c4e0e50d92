// SPDX-License-Identifier: GPL-2.0
/* The self-check: do the PMUs of a real board count what a memory copy should make them? */

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/time.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "check.h"
#include "command.h"
#include "copy.h"
#include "expectations.h"
#include "family.h"
#include "format.h"
#include "pmu.h"
#include "util.h"

/* No beat, line or request is over 128 bytes; caches may absorb half. */
constexpr int LEAST_MOVE = COPY_BYTES / 256;

/* Counters start one after the other, and no two copies are quite alike. */
constexpr double SLACK_TOGETHER = 0.01;
constexpr double SLACK_APART = 0.2;
constexpr double SLACK_LONG = 0.1;

/* The long run lasts until a counter has wrapped, within these bounds. */
constexpr long long LONG_RUN_MIN_US = 10000000;
constexpr long long LONG_RUN_MAX_US = 300000000;
constexpr int READ_PERIOD_US = 100000;

/* On an unpatched kernel, a Pi's VPU counts start and stop a firmware call late. */
constexpr int SETTLE_US = 10000;
constexpr int MAX_SETTLES = 10;

/* A partial count proves nothing either way, so it is taken again. */
constexpr int MAX_ATTEMPTS = 3;

constexpr int MAX_EVENTS = 1024;

/* kselftest's status for a skip */
constexpr int EXIT_NO_VERDICT = 4;

enum verdict { PASS, FAIL, SKIP, VERDICTS };

/* The events of one side of an expectation */
struct side {
	int nr;
	int fds[MAX_EVENTS];
	/* Once they are closed */
	unsigned long long counts[MAX_EVENTS];
	unsigned long long total;
	bool is_partial;
};

static struct dirent **pmus;
static int nr_pmus;
static int copying_cpu;
static char **command;
static int tally[VERDICTS];
static int nr_partial;

/* What the long run shares with its timer's handler */
static const struct side *watched;
static unsigned long long wrap_count;
static atomic_bool has_wrapped;

[[gnu::format(printf, 2, 3)]]
static void report(enum verdict verdict, const char *fmt, ...)
{
	char text[512];

	FORMAT_ARGS(text);
	tally[verdict]++;
	printf("%s %d %s\n", verdict == FAIL ? "not ok" : "ok",
	       tally[PASS] + tally[FAIL] + tally[SKIP], text);
}

static const char *pmu_file(const char *pmu, const char *name)
{
	return file_text(PMU_DEVICES "/%s/%s", pmu, name) ?: "";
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
	printf("# Machine: %s\n", model ?: "unknown");
	printf("# Kernel: %s %s %s\n", system.release, system.version, system.machine);
	printf("# Load: %s\n", file_text("/proc/loadavg") ?: "unknown");
	printf("# Copying on CPU %d with %s\n", copying_cpu, command ? command[0] : "memcpy");
}

/* Returns a descriptor or -errno. */
static int open_event(const char *pmu, const char *terms)
{
	struct perf_event_attr attr;
	int cpu = pmu_prepare(&attr, pmu);

	if (cpu < 0)
		return cpu;
	return pmu_encode(&attr, pmu, terms) ?: attr_open(&attr, -1, cpu, NO_LEADER);
}

/* Returns 0 or -errno. */
static int open_and_read(const char *pmu, const char *event)
{
	int fd = open_event(pmu, event), error;
	struct reading reading;

	if (fd < 0)
		return fd;
	error = event_try_read(fd, &reading);
	close(fd);
	return error;
}

/* Returns false for a PMU that is powered down. */
static bool check_events_open(const char *pmu)
{
	int nr, failed = 0, down = 0;
	struct dirent **events;
	char path[PATH_MAX];

	snprintf(path, sizeof(path), PMU_DEVICES "/%s/events", pmu);
	nr = scandir(path, &events, is_event, alphasort);
	if (nr < 0)
		err(2, "%s", path);

	for (int i = 0; i < nr; i++) {
		int error = open_and_read(pmu, events[i]->d_name);

		if (error == -ENODEV)
			down++;
		else if (error && !failed++)
			printf("# %s/%s/: %s\n", pmu, events[i]->d_name, strerror(-error));
		free(events[i]);
	}
	free(events);

	if (nr && down == nr) {
		report(SKIP, "%s # SKIP it is powered down, or has no CPU", pmu);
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
			fd = side->nr < MAX_EVENTS ? open_event(pmu, event) : -EMFILE;
			if (fd < 0)
				return strerror(-fd);
			side->fds[side->nr++] = fd;
		}
	}
	return nullptr;
}

/* Read an event that has been disabled. Returns 0 or -errno. */
static int read_settled(int fd, struct reading *reading)
{
	for (int settles = 0; ; settles++) {
		int error = event_try_read(fd, reading);

		if (error || reading->running >= reading->enabled || settles == MAX_SETTLES)
			return error;
		usleep(SETTLE_US);
	}
}

/* Returns nullptr, or why an event could not be read. */
static const char *close_side(struct side *side)
{
	const char *fault = nullptr;

	for (int i = 0; i < side->nr; i++)
		ioctl(side->fds[i], PERF_EVENT_IOC_DISABLE, 0);
	for (int i = 0; i < side->nr; i++) {
		struct reading reading = { };
		int error = read_settled(side->fds[i], &reading);

		close(side->fds[i]);
		if (error)
			fault = strerror(-error);
		side->counts[i] = reading.count;
		side->total += reading.count;
		side->is_partial |= reading.running < reading.enabled;
	}
	return fault;
}

static void make_traffic(void)
{
	if (!command)
		copy_memory();
	else if (command_run(command))
		errx(2, "%s failed", command[0]);
}

static long long microseconds(void)
{
	return now_ns() / 1000;
}

/* For MOVES, the right side is the left one's events, idle for as long as the copy took. */
static const char *measure_copy(const struct expectation *what, struct side *left,
				struct side *right)
{
	bool together = what->relation != MOVES && !what->apart;
	const char *fault = nullptr;
	long long duration;

	/* The left side counts within the time of the right, and so cannot gain on it. */
	if (together)
		fault = open_side(right, what, what->right);
	fault = fault ?: open_side(left, what, what->left);
	usleep(SETTLE_US);
	duration = -microseconds();
	make_traffic();
	duration += microseconds();
	fault = close_side(left) ?: fault;

	if (what->relation == MOVES) {
		fault = fault ?: open_side(right, what, what->left);
		usleep(SETTLE_US + duration);
	} else if (what->apart) {
		fault = fault ?: open_side(right, what, what->right);
		usleep(SETTLE_US);
		make_traffic();
	}
	return close_side(right) ?: fault;
}

static void read_watched([[maybe_unused]] int signal)
{
	int saved_errno = errno;
	struct reading reading;

	for (int i = 0; i < watched->nr; i++)
		if (!event_try_read(watched->fds[i], &reading) && reading.count > wrap_count)
			has_wrapped = true;
	errno = saved_errno;
}

/* Copy until a counter has wrapped, reading as "perf stat -I 100" does. Returns how often. */
static int copy_until_wrap(const struct side *side, int width)
{
	const struct timeval period = { .tv_usec = READ_PERIOD_US };
	long long began = microseconds();
	int copies = 0;

	watched = side;
	wrap_count = 1ULL << width;
	has_wrapped = false;
	signal(SIGALRM, read_watched);
	setitimer(ITIMER_REAL, &(struct itimerval){ period, period }, nullptr);
	for (; microseconds() - began < (has_wrapped ? LONG_RUN_MIN_US : LONG_RUN_MAX_US); copies++)
		make_traffic();
	setitimer(ITIMER_REAL, &(struct itimerval){ }, nullptr);
	return copies;
}

/*
 * The same copies twice: read all along, and then unread, so that only the driver can catch
 * the wraps. At the same time, they would share a counter, and so the readings too.
 */
static const char *measure_wrap(const struct expectation *what, struct side *unread,
				struct side *read)
{
	const char *fault = open_side(read, what, what->left);
	int copies = fault ? 0 : copy_until_wrap(read, what->width);
	int busiest = 0;

	fault = close_side(read) ?: fault;
	if (fault || !has_wrapped)
		return fault;

	fault = open_side(unread, what, what->left);
	while (!fault && copies--)
		make_traffic();
	fault = close_side(unread) ?: fault;

	/* In a sum over all PMUs, one lost wrap could hide in the slack. */
	for (int i = 0; i < read->nr; i++)
		if (read->counts[i] > read->counts[busiest])
			busiest = i;
	read->total = read->counts[busiest];
	unread->total = unread->counts[busiest];
	return fault;
}

/* Returns nullptr, or what went wrong. */
static const char *measure(const struct expectation *what, struct side *left, struct side *right)
{
	for (int attempt = 1; ; attempt++) {
		const char *fault;

		*left = (struct side){ };
		*right = (struct side){ };
		fault = what->relation == WRAPS ? measure_wrap(what, left, right) :
						  measure_copy(what, left, right);
		if (fault || !(left->is_partial || right->is_partial) || attempt == MAX_ATTEMPTS)
			return fault;
	}
}

static bool holds(const struct expectation *what, double left, double right)
{
	double slack = right * (what->apart ? SLACK_APART : SLACK_TOGETHER);

	if (what->relation == MOVES)
		return left >= right + LEAST_MOVE;
	if (what->relation == WRAPS)
		slack = right * SLACK_LONG;
	if (what->relation != AT_MOST && left < right - slack)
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
		[MOVES] = "rises with a copy, over idle",
		[AT_MOST] = "<= ",
		[EQUALS] = "== ",
		[WRAPS] = "over a wrap, unread == read every 100 ms",
	};
	bool concerned = false, possible = true;
	bool is_comparison = what->relation == AT_MOST || what->relation == EQUALS;
	struct side left, right;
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

	snprintf(title, sizeof(title), "%s: %s %s%s", what->pmus, what->left,
		 words[what->relation], is_comparison ? what->right ?: "0" : "");
	if (!possible) {
		if (is_comparison)
			report(SKIP, "%s # SKIP no such event", title);
		else
			report(FAIL, "%s: no such event", title);
		return true;
	}

	fault = measure(what, &left, &right);
	if (fault) {
		report(FAIL, "%s: %s", title, fault);
	} else if (left.is_partial || right.is_partial) {
		report(SKIP, "%s # SKIP a count is partial", title);
		nr_partial++;
	} else if (what->relation == WRAPS && !has_wrapped) {
		report(SKIP, "%s # SKIP there was too little traffic", title);
	} else if (what->right && !left.total && !right.total) {
		report(SKIP, "%s # SKIP there was no traffic", title);
	} else {
		report(holds(what, left.total, right.total) ? PASS : FAIL, "%s (%llu, %llu)",
		       title, left.total, right.total);
	}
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
	if (!command)
		copy_prepare();
}

int selfcheck(bool is_long, char **stand_in)
{
	const char *obstacle;
	int found, expected = 0;

	setlinebuf(stdout);
	puts("TAP version 13");
	obstacle = diagnose(stdout, "# ");
	if (obstacle) {
		printf("1..0 # SKIP %s\n", obstacle);
		return EXIT_NO_VERDICT;
	}

	command = stand_in;
	found = family_list_pmus(&pmus);
	prepare_copy();
	describe_machine();
	for (int i = 0; i < found; i++)
		if (check_events_open(pmus[i]->d_name))
			pmus[nr_pmus++] = pmus[i];
	for (const struct expectation *what = expectations; what->pmus; what++)
		if (is_long || what->relation != WRAPS)
			expected += check_expectation(what);
	if (!expected)
		report(FAIL, "nothing is known about what these PMUs should count");

	printf("1..%d\n# %d passed, %d failed, %d skipped\n",
	       tally[PASS] + tally[FAIL] + tally[SKIP], tally[PASS], tally[FAIL], tally[SKIP]);
	if (tally[FAIL])
		return EXIT_FAILURE;
	if (nr_partial)
		printf("# No verdict, as some counts are partial: is something else using perf?\n");
	return nr_partial ? EXIT_NO_VERDICT : EXIT_SUCCESS;
}
