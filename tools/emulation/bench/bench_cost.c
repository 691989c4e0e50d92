// SPDX-License-Identifier: GPL-2.0
/*
 * What measuring costs, for "make bench". Each line of output is
 *	LABEL OPERATION CALL READS WRITES MAILBOX INSTRUCTIONS
 * with tabs between, where CALL numbers the system calls of one operation.
 *
 *	bench_cost LABEL COMMAND
 *	bench_cost LABEL PMU TERMS CODES SLOTS EVENTS [rotate]
 *
 * Event i is TERMS followed by the number i % CODES. SLOTS of them fit at once.
 */

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/rig.h"

constexpr int MAX_EVENTS = 1000;
/* The cheapest of these is one that no timer tick or cold cache fell into. */
constexpr int REPEATS = 3;
/* And of these, one that no background work fell into */
constexpr int SPINS = 5;
constexpr int SPIN_LOOPS = 20000000;
constexpr int IDLE_SECONDS = 1000;

enum { READS, WRITES, MAILBOX, INSTRUCTIONS, MEASURES };

struct cost {
	double of[MEASURES];
};

static const char *label, *pmu, *terms;
static int codes, slots, nr_events, cpu;
static struct perf_event_attr attrs[MAX_EVENTS];
static int fds[MAX_EVENTS];

static double instructions(void)
{
	return strtoull(traffic("instructions"), nullptr, 10);
}

static struct cost measure(void (*action)(int index), int index)
{
	struct accesses accesses = traffic_accesses();
	double spent = -instructions();

	action(index);
	spent += instructions();
	/* A sleeping bank finishes its change after the call. */
	sleep_us(500);
	accesses = accesses_since(accesses);
	return (struct cost) { { accesses.reads, accesses.writes, accesses.mailbox, spent } };
}

static void report(const char *operation, int call, struct cost cost)
{
	printf("%s\t%s\t%d", label, operation, call);
	for (int i = 0; i < MEASURES; i++)
		printf("\t%.1f", cost.of[i]);
	putchar('\n');
}

static void keep_cheaper(struct cost *best, struct cost cost)
{
	if (!best->of[INSTRUCTIONS] || cost.of[INSTRUCTIONS] < best->of[INSTRUCTIONS])
		*best = cost;
}

static struct cost cheapest(int repeats, void (*action)(int index), int index)
{
	struct cost best = {};

	while (repeats--)
		keep_cheaper(&best, measure(action, index));
	return best;
}

static void open_in(int index, int leader)
{
	fds[index] = attr_open(&attrs[index], -1, cpu, leader);
	if (fds[index] < 0)
		errx(1, "%s: event %d: %s", label, index, strerror(-fds[index]));
}

static void do_nothing([[maybe_unused]] int index) { }
static void do_open(int index) { open_in(index, NO_LEADER); }
static void do_enable(int index) { event_enable(fds[index]); }
static void do_read(int index) { event_read(fds[index]); }
static void do_disable(int index) { event_disable(fds[index]); }
static void do_close(int index) { close(fds[index]); }

static void do_group_read(int members)
{
	uint64_t counts[members];

	if (group_read(fds[0], counts, members) != members)
		errx(1, "%s: group read failed", label);
}

static void for_all(void (*action)(int index), int count)
{
	for (int i = 0; i < count; i++)
		action(i);
}

static void report_call(const char *operation, int call, struct cost cost)
{
	cost.of[INSTRUCTIONS] -= cheapest(REPEATS, do_nothing, 0).of[INSTRUCTIONS];
	report(operation, call, cost);
}

static void set_rotation_ms(const char *ms)
{
	if (file_write(ms, PMU_DEVICES "/%s/perf_event_mux_interval_ms", pmu))
		errx(1, "%s: cannot set the rotation period", pmu);
}

static void system_calls(void)
{
	static const struct {
		const char *name;
		void (*action)(int index);
	} steps[] = {
		{ "open", do_open }, { "enable", do_enable }, { "read", do_read },
		{ "disable", do_disable }, { "close", do_close },
	};
	static struct cost best[sizeof(steps) / sizeof(*steps)][MAX_EVENTS];
	const int nr_steps = sizeof(steps) / sizeof(*steps);

	/* No rotation may fall into a call. */
	set_rotation_ms("10000");
	for (int repeat = 0; repeat < REPEATS; repeat++)
		for (int step = 0; step < nr_steps; step++)
			for (int i = 0; i < nr_events; i++)
				keep_cheaper(&best[step][i], measure(steps[step].action, i));
	for (int step = 0; step < nr_steps; step++)
		for (int i = 0; i < nr_events; i++)
			report_call(steps[step].name, i, best[step][i]);
}

static void group(void)
{
	int members = nr_events < slots ? nr_events : slots;
	struct perf_event_attr leader = attrs[0];

	attrs[0].read_format = PERF_FORMAT_GROUP;
	for (int i = 0; i < members; i++)
		open_in(i, i ? fds[0] : NO_LEADER);
	attrs[0] = leader;
	for_all(do_enable, members);
	report_call("group", 0, cheapest(REPEATS, do_group_read, members));
	for_all(do_close, members);
}

static void spin([[maybe_unused]] int index)
{
	for (int i = 0; i < SPIN_LOOPS; i++)
		asm volatile("");
}

/* What rotations add to a fixed loop on the PMU's CPU, for each of them */
static void rotation(void)
{
	const int period_ms = nr_events > 100 ? 4 : 1;
	struct cost alone = cheapest(SPINS, spin, 0), cost;
	double spun_ms;

	set_rotation_ms(period_ms == 1 ? "1" : "4");
	for_all(do_open, nr_events);
	for_all(do_enable, nr_events);
	sleep_ms(50);
	cost = cheapest(SPINS, spin, 0);
	spun_ms = cost.of[INSTRUCTIONS] / 1e6;
	cost.of[INSTRUCTIONS] -= alone.of[INSTRUCTIONS];
	/* Accesses are counted for the half millisecond after the loop too. */
	for (int i = 0; i < MEASURES; i++)
		cost.of[i] /= (spun_ms + (i == INSTRUCTIONS ? 0 : 0.5)) / period_ms;
	report("rotate", 0, cost);
	for_all(do_close, nr_events);
}

static char command[1 << 16];

static void run_command([[maybe_unused]] int index)
{
	if (system(command))
		errx(1, "failed: %s", command);
}

static void perf_stat(const char *operation, const char *options)
{
	char *end = command + sprintf(command, "perf stat -a -o /dev/null %s", options);

	for (int i = 0; i < nr_events; i++)
		end += sprintf(end, " -e %s/%s%d/", pmu, terms, i % codes);
	strcpy(end, " sleep 1");
	report(operation, 0, measure(run_command, 0));
}

static void idle([[maybe_unused]] int index)
{
	sleep_ms(IDLE_SECONDS * 1000);
}

static double timer_interrupts(void)
{
	FILE *sum = popen("awk '/nr_events/ { n += $3 } END { print n }' /proc/timer_list", "r");
	double total;

	if (!sum || fscanf(sum, "%lf", &total) != 1 || pclose(sum))
		errx(1, "cannot read /proc/timer_list");
	return total;
}

/* For each second that nobody reads. Its wake-ups take the place of instructions. */
static void unread(void)
{
	double wakeups[2];
	struct cost cost;

	for (int counting = 0; counting < 2; counting++) {
		for_all(do_open, counting * nr_events);
		for_all(do_enable, counting * nr_events);
		sleep_ms(11000);
		wakeups[counting] = -timer_interrupts();
		cost = measure(idle, 0);
		wakeups[counting] += timer_interrupts();
	}
	cost.of[INSTRUCTIONS] = fmax(wakeups[1] - wakeups[0], 0);
	for (int i = 0; i < MEASURES; i++)
		cost.of[i] /= IDLE_SECONDS;
	report("unread", 0, cost);
	for_all(do_close, nr_events);
}

int main(int argc, char **argv)
{
	char *default_rotation;

	label = argv[1];
	if (argc == 3) {
		snprintf(command, sizeof(command), "%s", argv[2]);
		report("command", 0, measure(run_command, 0));
		return 0;
	}
	if (argc < 7 || atoi(argv[6]) > MAX_EVENTS)
		errx(2, "usage: LABEL COMMAND, or LABEL PMU TERMS CODES SLOTS EVENTS [rotate]");

	pmu = argv[2];
	terms = argv[3];
	codes = atoi(argv[4]);
	slots = atoi(argv[5]);
	nr_events = atoi(argv[6]);
	for (int i = 0; i < nr_events; i++) {
		cpu = event_parse(&attrs[i], "%s/%s%d/", pmu, terms, i % codes);
		attrs[i].disabled = 1;
	}
	pin_to_cpu(cpu);
	default_rotation = strdupa(file_text(PMU_DEVICES "/%s/perf_event_mux_interval_ms", pmu));

	if (nr_events > slots)
		rotation();
	set_rotation_ms(default_rotation);
	if (argc > 7)
		return 0;

	perf_stat("stat", "");
	perf_stat("stat-I", "-I 10");
	if (nr_events <= slots) {
		group();
		unread();
	}
	system_calls();
	set_rotation_ms(default_rotation);
	/* Outlast the slow timer, which would hold up the next run's rotations. */
	sleep_ms(11000);
	return 0;
}
