// SPDX-License-Identifier: GPL-2.0
/*
 * common_random_test SEED OPERATIONS [THREADS]
 *
 * Use events at random, between known traffic, CPU hotplug, stalls, resets, outages,
 * suspends and reloads, and check every reading against the rule. This file chooses
 * the operations. In lib/, random_machine.c causes the faults, disturbances.c
 * remembers them, tracked_event.c makes the calls, and ledger.c is the judge.
 *
 * A bank stops for a moment when it is reprogrammed, and would miss a burst just
 * then. So a burst has the machine to itself, and comes from the bank's owner CPU,
 * where no rotation can be half done. A steady load runs on each bank throughout.
 */
#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "kselftest.h"
#include "lib/disturbances.h"
#include "lib/history.h"
#include "lib/kernel_state.h"
#include "lib/random.h"
#include "lib/random_machine.h"
#include "lib/tracked_event.h"

BEFORE_TESTS(need_pmu("any"));

constexpr int MAX_THREADS = 8;
constexpr int MAX_BURST = 5000;
/* The plain event that the steady load is for */
constexpr int STEADY = 2;
/* Waiting out a longer flood would cost too many rotations. */
constexpr int MAX_FLOOD_WAIT_MS = 2000;

struct worker {
	pthread_t thread;
	int number;
	struct bank *focus;	/* where most new events go, so that they compete */
	bool is_plain;		/* they have no filters, so that they often all fit */
	int crowd;		/* how many entries of @events are in use */
	struct tracked_event *events;	/* its share of all_events */
};

static struct tracked_event all_events[MAX_THREADS * MAX_MEMBERS], *all_events_end;
static struct worker workers[MAX_THREADS];
static thread_local struct worker *self;

static unsigned long seed;
static long nr_operations, nr_reloads;
static int nr_workers;
static struct burst steady_loads[MAX_BANKS];

/* Written to by bursts and faults; read by all other operations */
static pthread_rwlock_t machine = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static bool is_reloading;

static struct bank *pick_bank(void)
{
	return one_in(5) ? &banks[random_below(nr_banks)] : self->focus;
}

static struct tracked_event *pick_entry(void)
{
	return &self->events[random_below(self->crowd)];
}

static void close_event(struct tracked_event *event)
{
	struct tracked_event *leader = event->leader;

	tracked_close(event);
	/* Without a hardware member, a software event would not survive its CPU. */
	if (leader->fd && tracked_is_software(leader) && !leader->next)
		tracked_close(leader);
}

static void close_from(int first)
{
	for (int i = first; i < MAX_MEMBERS; i++)
		if (self->events[i].fd)
			close_event(&self->events[i]);
}

/* @event has its bank and attr. Returns false if it is refused. */
static bool try_open(struct tracked_event *event, struct tracked_event *leader)
{
	const struct bank *bank = event->bank;
	uint64_t began_at = now_ns();
	long hotplugs = machine_tally.hotplugs;
	bool may_have_raced;
	int err;

	event->attr.disabled = one_in(4);
	event->attr.pinned = !leader && one_in(8);
	if (!leader && one_in(2))
		event->attr.read_format |= PERF_FORMAT_GROUP | PERF_FORMAT_ID;

	err = tracked_open(event, leader);
	may_have_raced = nr_workers > 1 && (hotplugs != machine_tally.hotplugs ||
					    (disturbances_since(bank, began_at) & MOVED));
	if (err && err != -EINVAL &&
	    !(err == -ENODEV && (may_have_raced || bank->outage == OUTAGE_POWER)))
		history_fail("open %s: %s", attr_text(&event->attr), strerror(-err));
	if (!err && leader && leader->bank->sleeps != bank->sleeps)
		history_fail("descriptor %d mixes a bank that sleeps into a group", event->fd);

	/* perf strands an event that is opened on a CPU that is just going. */
	if (!err && may_have_raced)
		close_event(event);
	return event->fd;
}

static struct perf_event_attr pick_attr(const struct bank *bank)
{
	if (one_in(5))
		return plain_attr(bank, STEADY);
	if (self->is_plain)
		return plain_attr(bank, random_below(bank->slots));

	for (;;) {
		struct perf_event_attr attr = random_attr(bank);
		enum count_kind kind = family->kind(bank, &attr);

		/* Peaks are pinned, and too many would leave the others no turn. */
		if (kind != COUNT_LEVEL && (kind != COUNT_PEAK || one_in(3)))
			return attr;
	}
}

static bool open_hardware(struct tracked_event *event, const struct bank *bank,
			  struct tracked_event *leader)
{
	*event = (struct tracked_event) { .bank = bank, .attr = pick_attr(bank) };
	if (family->kind(bank, &event->attr) == COUNT_CLOCK)
		event->rate = bank->clock_hz;
	else if (family->selects(bank, &event->attr, &steady_loads[bank - banks]))
		event->rate = bank->top_rate;
	return try_open(event, leader);
}

static void open_software_group(struct tracked_event *leader, struct tracked_event *member,
				const struct bank *bank)
{
	*leader = (struct tracked_event) { .bank = bank, .attr = plain_attr(bank, 0) };
	leader->attr.type = PERF_TYPE_SOFTWARE;
	leader->attr.config = PERF_COUNT_SW_DUMMY;
	if (try_open(leader, nullptr) && !open_hardware(member, bank, leader) && leader->fd)
		close_event(leader);
}

static void open_event(struct tracked_event *event)
{
	struct tracked_event *other = pick_entry();

	if (other->fd && one_in(3))
		open_hardware(event, one_in(4) ? pick_bank() : other->bank, other->leader);
	else if (!other->fd && other != event && one_in(4))
		open_software_group(event, other, pick_bank());
	else
		open_hardware(event, pick_bank(), nullptr);
}

/* The CPU may be offline. */
static void try_to_move(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	sched_setaffinity(0, sizeof(set), &set);
}

static void toggle_cpu(void)
{
	int cpu = random_below(get_nprocs_conf());
	bool online = one_in(2);

	/* Owners are the CPUs that matter. */
	if (!online && !is_reloading && !one_in(4))
		cpu = pmu_cpu(self->focus->pmu);
	if (cpu_can_go_offline(cpu))
		machine_set_cpu(cpu, online);
}

static bool selects(const struct tracked_event *event, const struct bank *bank,
		    const struct burst *burst)
{
	return event->fd && event->bank == bank && !tracked_is_software(event) &&
	       family->selects(bank, &event->attr, burst);
}

/* Enough to wrap a counter, at the top rate. Either polls catch it, or a stall hides it. */
static void send_flood(const struct bank *bank, const struct burst *burst)
{
	int width = one_in(2) ? bank->width : bank->least_width;
	uint64_t amount = (1ULL << width) + random_below(1ULL << (width - 2));
	bool can_wait = turn_ms(bank, width) < MAX_FLOOD_WAIT_MS;
	bool stalls = clock_is_virtual() && (!can_wait || one_in(2));

	if (!can_wait && !stalls)
		return;

	history_add("flood of %llu on %s, bank %d", (unsigned long long)amount, bank->pmu,
		    bank->index);
	for (struct tracked_event *event = all_events; event < all_events_end; event++)
		if (selects(event, bank, burst))
			tracked_expect(event, amount, true);
	(stalls ? machine_stall : sleep_ms)(inject_flood(bank, burst, amount));
}

/* Traffic for @target, or nearly so */
static void send_traffic(struct tracked_event *target)
{
	uint64_t amount = 1 + random_below(MAX_BURST);
	const struct bank *bank = target->bank;
	struct burst burst;

	if (tracked_is_software(target) || (disturbances_since(bank, now_ns()) & POWERED_OFF))
		return;

	/* A burst would be lost in the allowances of a steady load. */
	family->aim(bank, &target->attr, one_in(3), &burst);
	for (struct tracked_event *event = all_events; event < all_events_end; event++)
		if (event->rate && selects(event, bank, &burst))
			return;

	pin_to_cpu(pmu_cpu(bank->pmu));
	if (target->alone.kind == COUNT_SUM && one_in(100)) {
		send_flood(bank, &burst);
	} else {
		history_add("burst of %llu on %s, bank %d", (unsigned long long)amount, bank->pmu,
			    bank->index);
		for (struct tracked_event *event = all_events; event < all_events_end; event++)
			if (selects(event, bank, &burst))
				tracked_expect(event, amount, false);
		inject(bank, &burst, "count", amount);
	}
	if (one_in(3))
		tracked_read(target);
}

static void read_all(void)
{
	for (struct tracked_event *event = all_events; event < all_events_end; event++)
		if (event->fd)
			tracked_read(event);
}

static void take_machine(void)
{
	pthread_rwlock_wrlock(&machine);
	machine_note_power();
}

static void release_machine(void)
{
	pthread_rwlock_unlock(&machine);
	if (nr_workers > 1)
		try_to_move(self->number % get_nprocs_conf());
}

static void reload(void)
{
	struct pmu_origin origin = pmu_origin(banks->pmu);
	int err;

	history_add("reload");
	take_machine();
	machine_repair(read_all);
	is_reloading = true;
	close_from(0);
	release_machine();

	while ((err = module_remove(origin.module)) == -EWOULDBLOCK)
		sleep_us(100);
	if (err)
		history_fail("cannot remove %s: %s", origin.module, strerror(-err));
	load_drivers("ours");
	nr_reloads++;

	pthread_rwlock_wrlock(&machine);
	is_reloading = false;
	pthread_rwlock_unlock(&machine);
}

/* Any result will do, but for a report from the kernel. */
static void race_with_reload(void)
{
	struct perf_event_attr attr = random_attr(self->focus);
	int fd;

	close_from(0);
	if (self->number == nr_workers - 1 && one_in(20))
		cpu_set_online(random_below(get_nprocs_conf()), one_in(2));
	fd = attr_open(&attr, -1, random_below(get_nprocs_conf()), NO_LEADER);
	if (fd >= 0)
		close(fd);
	sleep_us(random_below(5000));
}

static void change_focus(void)
{
	self->focus = &banks[random_below(nr_banks)];
	self->is_plain = one_in(3);
	self->crowd = random_below(one_in(6) ? MAX_MEMBERS - 1 : 2 * self->focus->slots);
	self->crowd = 2 + self->crowd / nr_workers;
	close_from(one_in(3) ? self->crowd : 0);
}

static void shared_operation(void)
{
	static void (*const actions[])(struct tracked_event *event) = {
		tracked_read, tracked_read, tracked_read, tracked_read, tracked_read, tracked_read,
		tracked_enable, tracked_enable, tracked_enable, tracked_disable, tracked_reset,
		close_event,
	};
	struct tracked_event *event = pick_entry();

	if (one_in(150))
		change_focus();
	else if (self->number == nr_workers - 1 && one_in(300))
		toggle_cpu();
	else if (one_in(20))
		sleep_us(random_below(one_in(3) ? 40000 : 3000));
	else if (one_in(30))
		try_to_move(random_below(get_nprocs_conf()));
	else if (!event->fd)
		open_event(event);
	else
		actions[random_below(ARRAY_SIZE(actions))](event);
}

static void cause_fault(const struct bank *bank)
{
	uint64_t turn = turn_ms(bank, bank->least_width);

	if (one_in(8))
		machine_suspend();
	else if (one_in(3))
		machine_begin_outage(bank);
	else if (one_in(2) || !clock_is_virtual())
		machine_lose_registers(bank);
	else
		machine_stall(1 + random_below(one_in(2) ? turn / 8 : turn + turn / 4));
}

static void exclusive_operation(void)
{
	struct tracked_event *event = pick_entry();

	if (one_in(15))
		machine_repair(read_all);
	else if (one_in(60))
		cause_fault(pick_bank());
	else if (event->fd)
		send_traffic(event);
}

/* Returns false if it only passed the time during a reload. */
static bool operate(void)
{
	bool is_exclusive = one_in(nr_workers > 1 ? 8 : 3), counts;

	if (is_exclusive)
		take_machine();
	else
		pthread_rwlock_rdlock(&machine);

	counts = !is_reloading;
	if (is_reloading)
		race_with_reload();
	else if (is_exclusive)
		exclusive_operation();
	else
		shared_operation();

	if (is_exclusive)
		release_machine();
	else
		pthread_rwlock_unlock(&machine);
	return counts;
}

static void *work(void *worker)
{
	self = worker;
	random_seed(seed * MAX_THREADS + self->number);
	take_machine();
	change_focus();
	release_machine();

	for (long step = 0; step < nr_operations / nr_workers;) {
		step += operate();
		if (!self->number && !(step % 1000) && (nr_workers > 1 || one_in(10)))
			reload();
	}

	take_machine();
	close_from(0);
	release_machine();
	return nullptr;
}

static void report(void)
{
	long exact = tally.verdicts[VERDICT_UNDISTURBED] + tally.verdicts[VERDICT_WHOLE];

	ksft_print_msg("hotplugs %ld, stalls %ld, resets %ld, ", (long)machine_tally.hotplugs,
		       machine_tally.stalls, machine_tally.resets);
	printf("outages %ld, suspends %ld, reloads %ld\n",
	       machine_tally.outages, machine_tally.suspends, nr_reloads);

	/* A run that was always disturbed, or a driver that refuses every open, proves nothing. */
	ksft_test_result((clock_is_virtual() ? tally.verdicts[VERDICT_UNDISTURBED] : exact) >
			 nr_operations / nr_workers / 200,
			 "readings: exact %ld (undisturbed %ld), scaled %ld, bounded %ld, quiet %ld, EIO %ld\n",
			 exact, (long)tally.verdicts[VERDICT_UNDISTURBED],
			 (long)tally.verdicts[VERDICT_SCALED],
			 (long)tally.verdicts[VERDICT_BOUNDED],
			 (long)tally.verdicts[VERDICT_QUIET], (long)tally.failed_reads);
	ksft_test_result(tally.verdicts[VERDICT_LATE] <= 2 + exact / 50,
			 "%ld readings were partial only because a worker was late\n",
			 (long)tally.verdicts[VERDICT_LATE]);
}

int main(int argc, char **argv)
{
	if (argc < 3 || argc > 4)
		errx(2, "usage: %s SEED OPERATIONS [THREADS]", argv[0]);
	seed = strtoul(argv[1], nullptr, 0);
	nr_operations = atol(argv[2]);
	nr_workers = argc == 4 ? atoi(argv[3]) : 1;
	if (nr_workers < 1 || nr_workers > MAX_THREADS)
		errx(2, "THREADS is from 1 to %d", MAX_THREADS);

	all_events_end = all_events + nr_workers * MAX_MEMBERS;

	ksft_print_header();
	ksft_set_plan(2);
	history_set_replay("common_random_test %lu %ld %d", seed, nr_operations, nr_workers);
	find_banks();
	expect_in_log("no longer affine to cpu|select_fallback_rq");
	if (family->outage_log)
		expect_in_log(family->outage_log);

	traffic("stop");
	for (int i = 0; i < nr_banks; i++) {
		steady_loads[i] = plain_burst(&banks[i], STEADY);
		inject(&banks[i], &steady_loads[i], "rate", banks[i].top_rate);
	}

	for (int i = 0; i < nr_workers; i++) {
		workers[i].number = i;
		workers[i].events = all_events + i * MAX_MEMBERS;
		if (pthread_create(&workers[i].thread, nullptr, work, &workers[i]))
			errx(1, "cannot start a thread");
	}
	for (int i = 0; i < nr_workers; i++)
		pthread_join(workers[i].thread, nullptr);

	machine_repair(read_all);
	traffic("stop");
	for (int cpu = 0; cpu < get_nprocs_conf(); cpu++)
		cpu_set_online(cpu, true);

	report();
	ksft_finished();
}
