// SPDX-License-Identifier: GPL-2.0
/*
 * common_random_test SEED OPERATIONS [THREADS]
 *
 * Use events at random, between known bursts, CPU hotplug, outages and reloads, and
 * check every reading against the bursts.
 *
 * A bank stops for a moment when it is reprogrammed, and would miss a burst just
 * then. So a burst has the machine to itself, and comes from the bank's owner CPU,
 * where no rotation can be half done. All other operations race with one another.
 */
#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "kselftest.h"
#include "lib/format.h"
#include "lib/kernel_state.h"
#include "lib/ledger.h"
#include "lib/random.h"

BEFORE_TESTS(need_pmu("any"));

constexpr int MAX_THREADS = 8;
constexpr int HISTORY = 128;
constexpr int MAX_EVENTS = 40;
constexpr int MAX_BURST = 5000;
/* Enough for a driver to notice that an outage is over */
constexpr int RECOVERY_MS = 2500;
#define TWO_TICKS	"8"

struct event {
	int fd;			/* 0 if this entry is free */
	struct bank *bank;
	struct perf_event_attr attr;
	struct event *leader;	/* itself, if it has none */
	bool enabled;
	bool may_be_refused;
	struct ledger ledger;
	uint64_t id;
};

struct worker {
	pthread_t thread;
	int number;
	long step;
	struct bank *focus;	/* where most new events go, so that they compete */
	int crowd;		/* how many entries of @events are in use */
	struct event events[MAX_EVENTS];
};

static struct worker workers[MAX_THREADS];
static thread_local struct worker *self;

static unsigned long seed;
static long nr_operations;
static int nr_workers;

/* Always kept, so that looking at a failure does not change its timing */
static char history[HISTORY][200];
static atomic_uint nr_traces;

/* Written to by bursts and outages; read by all other operations */
static pthread_rwlock_t machine = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static bool is_out[MAX_BANKS];
static bool reloading;
static atomic_bool cpus_changed;

static atomic_long verdicts[NR_VERDICTS], refused_reads, late_reads;
static atomic_long hotplugs, outages, reloads;

[[gnu::format(printf, 1, 2)]]
static void trace(const char *fmt, ...)
{
	char text[160];

	FORMAT_ARGS(text);
	snprintf(history[nr_traces++ % HISTORY], sizeof(*history), "%d.%ld at %llu: %s",
		 self->number, self->step, (unsigned long long)now_ns(), text);
}

static void __noreturn fail(const struct event *event, const char *what)
{
	for (unsigned int n = nr_traces < HISTORY ? 0 : nr_traces - HISTORY; n < nr_traces; n++)
		ksft_print_msg("%s\n", history[n % HISTORY]);
	ksft_print_msg("descriptor %d: %s, %s\n", event->fd, event->bank->pmu,
		       attr_text(&event->attr));
	ksft_print_msg("to replay, on the same board: common_random_test %lu %ld %d\n",
		       seed, nr_operations, nr_workers);
	ksft_test_result_fail("seed %lu, step %ld: %s\n", seed, self->step, what);
	ksft_exit_fail();
}

static void for_all_events(void (*action)(struct event *event, void *data), void *data)
{
	for (struct worker *worker = workers; worker < workers + nr_workers; worker++)
		for (int i = 0; i < MAX_EVENTS; i++)
			if (worker->events[i].fd)
				action(&worker->events[i], data);
}

static bool is_software(const struct event *event)
{
	return event->attr.type == PERF_TYPE_SOFTWARE;
}

/* What read() gives with PERF_FORMAT_GROUP */
struct group_values {
	uint64_t nr, enabled, running;
	struct {
		uint64_t count, id;
	} members[MAX_EVENTS];
};

/* Returns false if there is rightly no reading. */
static bool try_read(struct event *event, struct reading *reading, struct group_values *group)
{
	bool whole_group = event->attr.read_format & PERF_FORMAT_GROUP;
	ssize_t length = whole_group ? read(event->fd, group, sizeof(*group)) :
				       read(event->fd, reading, sizeof(*reading));

	trace("read %d: %zd", event->fd, length < 0 ? -errno : length);
	if (length > 0 && whole_group)
		*reading = (struct reading) {
			group->members[0].count, group->enabled, group->running,
		};
	if (length > 0)
		return true;
	if (!length && event->attr.pinned)
		return false;
	if (length && event->may_be_refused && (errno == EIO || errno == EAGAIN)) {
		refused_reads++;
		return false;
	}
	/* A turn that was a millisecond late is refused too. That must stay rare. */
	if (length && errno == EIO && sleeping_bank(event->bank->pmu) &&
	    ++late_reads < 20 + self->step / 500) {
		refused_reads++;
		return false;
	}
	fail(event, length ? strerror(errno) : "no reading");
}

/* The hardware of a sleeping bank lags behind a rotation: wait for a read with none before it. */
static bool steady_read(struct event *event, struct reading *reading, struct group_values *group)
{
	struct reading before = event->ledger.last;

	while (try_read(event, reading, group)) {
		if (!event->bank->sleeps || !took_turns(before, *reading))
			return true;
		before = *reading;
	}
	return false;
}

static void judge(struct event *event, struct reading reading)
{
	enum verdict verdict;

	if (is_software(event))
		return;
	verdict = ledger_settle(&event->ledger, reading);
	verdicts[verdict]++;
	if (verdict == VERDICT_WRONG) {
		ledger_print(&event->ledger, reading);
		fail(event, "wrong count");
	}
}

/* With no burst in between, a member's own reading must equal what its group showed. */
static void check_member(struct event *member, const struct group_values *group)
{
	struct group_values unused;
	struct reading reading;

	if (!steady_read(member, &reading, &unused))
		return;
	judge(member, reading);
	for (int i = 0; i < group->nr; i++)
		if (group->members[i].id == member->id && group->members[i].count == reading.count)
			return;
	fail(member, "its group showed another count");
}

static void check(struct event *event)
{
	struct event *events = workers[((char *)event - (char *)workers) / sizeof(*workers)].events;
	struct group_values group = {};
	struct reading reading;

	if (!steady_read(event, &reading, &group))
		return;
	judge(event, reading);

	/* Only the leader's reading is known to be steady. */
	for (struct event *member = events; group.nr && member < events + MAX_EVENTS; member++)
		if (member->fd && member->leader == event && member != event &&
		    (event->bank->sleeps || !member->bank->sleeps))
			check_member(member, &group);
}

static void control(struct event *event, unsigned long request, const char *name)
{
	trace("%s %d", name, event->fd);
	if (ioctl(event->fd, request, 0))
		fail(event, name);
}

static void enable(struct event *event)
{
	control(event, PERF_EVENT_IOC_ENABLE, "enable");
	event->enabled = true;
}

static void disable(struct event *event)
{
	control(event, PERF_EVENT_IOC_DISABLE, "disable");
	event->enabled = false;
}

static void reset(struct event *event)
{
	control(event, PERF_EVENT_IOC_RESET, "reset");
	event->ledger.last.count = 0;
	event->ledger.nr_bursts = 0;
	event->ledger.doubtful = 0;
}

static void close_event(struct event *event)
{
	trace("close %d", event->fd);
	close(event->fd);
	event->fd = 0;
	for (struct event *member = self->events; member < self->events + MAX_EVENTS; member++)
		if (member->leader == event)
			member->leader = member;
}

static void close_from(int first)
{
	for (int i = first; i < MAX_EVENTS; i++)
		if (self->events[i].fd)
			close_event(&self->events[i]);
}

/* With several threads, on the host's clock, a sleeping bank's worker can be late at any time. */
static bool is_unreliable(const char *pmu)
{
	struct bank *bank = sleeping_bank(pmu);

	return bank && (is_out[bank - banks] || nr_workers > 1);
}

/* When a software leader gains a member, perf may start the group afresh from its attrs. */
static void restore_group(const struct event *leader)
{
	for (struct event *member = self->events; member < self->events + MAX_EVENTS; member++)
		if (member->fd && member->leader == leader)
			(member->enabled ? enable : disable)(member);
}

/* @event has its bank and attr. Returns false if the driver refuses it. */
static bool try_open(struct event *event, struct event *leader)
{
	int cpu = pmu_cpu(event->bank->pmu);
	int fd;

	event->attr.disabled = one_in(4);
	event->attr.pinned = !leader && one_in(12);
	if (!leader && one_in(2))
		event->attr.read_format |= PERF_FORMAT_GROUP | PERF_FORMAT_ID;

	fd = attr_open(&event->attr, -1, cpu, leader ? leader->fd : NO_LEADER);
	trace("open %d: %s, %s, leader %d, disabled %d, pinned %d", fd, event->bank->pmu,
	      attr_text(&event->attr), leader ? leader->fd : NO_LEADER,
	      event->attr.disabled, event->attr.pinned);
	/* The cluster is off, or the CPU has just gone. */
	if (fd == -ENODEV && (event->bank->outage == OUTAGE_POWER || nr_workers > 1))
		return false;
	if (fd == -EINVAL)
		return false;
	if (fd < 0 || ioctl(fd, PERF_EVENT_IOC_ID, &event->id))
		fail(event, strerror(-fd));

	event->fd = fd;
	event->leader = leader ?: event;
	event->enabled = !event->attr.disabled;
	event->may_be_refused = is_unreliable(event->bank->pmu);
	event->attr.pinned |= event->ledger.kind == COUNT_PEAK;
	if (leader && is_software(leader))
		restore_group(leader);
	return true;
}

static bool open_hardware(struct event *event, struct bank *bank, struct event *leader)
{
	*event = (struct event) { .bank = bank };
	/* Peaks are pinned, and too many would leave the others no turn. */
	do {
		event->attr = random_attr(bank);
		event->ledger.kind = family->kind(bank, &event->attr);
	} while (event->ledger.kind != COUNT_SUM &&
		 !(event->ledger.kind == COUNT_PEAK && one_in(4)));
	return try_open(event, leader);
}

/* Without a hardware member, a software event would not survive its CPU. */
static void open_software_group(struct event *leader, struct event *member, struct bank *bank)
{
	*leader = (struct event) { .bank = bank, .attr = plain_attr(bank, 0) };
	leader->attr.type = PERF_TYPE_SOFTWARE;
	leader->attr.config = PERF_COUNT_SW_DUMMY;
	if (try_open(leader, nullptr) && !open_hardware(member, bank, leader))
		close_event(leader);
}

static struct event *pick_entry(void)
{
	return &self->events[random_below(self->crowd)];
}

static void open_event(struct event *event)
{
	struct bank *bank = one_in(5) ? &banks[random_below(nr_banks)] : self->focus;
	struct event *other = pick_entry();

	if (other->fd && one_in(3))
		open_hardware(event, one_in(4) ? bank : other->bank, other->leader);
	else if (!other->fd && other != event && one_in(3))
		open_software_group(event, other, bank);
	else
		open_hardware(event, bank, nullptr);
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
	bool online = !one_in(2);

	/* Owners are the CPUs that matter. */
	if (!online && !reloading)
		cpu = pmu_cpu(self->focus->pmu);
	trace("CPU %d online %d", cpu, online);
	hotplugs += !cpu_set_online(cpu, online);
	cpus_changed = true;
}

static void disable_again(struct event *event, [[maybe_unused]] void *data)
{
	if (!event->enabled)
		disable(event);
}

static void set_turns(const struct bank *bank, const char *ms)
{
	if (file_write(ms, PMU_DEVICES "/%s/perf_event_mux_interval_ms", bank->pmu))
		errx(1, "cannot set the rotation period");
}

/*
 * A coarse clock shows who ran during a burst only if every turn near it spans a tick.
 * perf passes the period on only if it changes, and only to CPUs that are online.
 */
static void lengthen_turns(void)
{
	for (int i = 0; i < nr_banks; i++) {
		if (banks[i].coarse_times) {
			set_turns(&banks[i], "9");
			set_turns(&banks[i], TWO_TICKS);
		}
	}
}

static void take_machine(void)
{
	pthread_rwlock_wrlock(&machine);
	if (!atomic_exchange(&cpus_changed, false))
		return;
	/* perf enables the events that it migrates, and does not wait for a sleeping bank. */
	for_all_events(disable_again, nullptr);
	if (!reloading)
		lengthen_turns();
	sleep_ms(nr_workers > 1 ? 50 : 2);
}

static void release_machine(void)
{
	pthread_rwlock_unlock(&machine);
	if (nr_workers > 1)
		try_to_move(self->number % get_nprocs_conf());
}

struct delivery {
	struct bank *bank;
	struct burst burst;
	struct event *takers[MAX_THREADS * MAX_EVENTS];
	int nr_takers;
	bool blocked;
};

/* A pinned event that did not fit reads as empty, even into a buffer that is too short. */
static bool was_thrown_off(const struct event *leader)
{
	char byte;

	return leader->attr.pinned && !read(leader->fd, &byte, 1);
}

static void add_taker(struct event *event, void *data)
{
	struct delivery *delivery = data;

	if (event->bank != delivery->bank || is_software(event) || !event->enabled ||
	    !event->leader->enabled)
		return;
	if (!family->selects(event->bank, &event->attr, &delivery->burst) ||
	    was_thrown_off(event->leader))
		return;

	if (event->ledger.nr_bursts == LEDGER_SIZE)
		check(event);
	delivery->blocked |= event->ledger.nr_bursts == LEDGER_SIZE;
	delivery->takers[delivery->nr_takers++] = event;
}

static void deliver(struct delivery *delivery, uint64_t amount)
{
	bool coarse = delivery->bank->coarse_times, padded = coarse && one_in(6);

	if (padded)
		sleep_ms(atoi(TWO_TICKS));
	delivery->nr_takers = 0;
	for_all_events(add_taker, delivery);
	if (delivery->blocked)
		return;

	trace("burst of %llu on %s, bank %d", (unsigned long long)amount, delivery->bank->pmu,
	      delivery->bank->index);
	inject(delivery->bank, &delivery->burst, "count", amount);
	for (int i = 0; i < delivery->nr_takers; i++) {
		struct ledger *ledger = &delivery->takers[i]->ledger;

		trace("  for %d", delivery->takers[i]->fd);
		ledger->doubtful |= (coarse && !padded) << ledger->nr_bursts;
		ledger->bursts[ledger->nr_bursts++] = amount;
	}
	if (padded)
		sleep_ms(atoi(TWO_TICKS));
}

/* A burst for @event, or nearly so; or, rarely, enough of them to wrap its counter */
static void send_traffic(struct event *event)
{
	struct delivery delivery;
	struct bank *bank = event->bank;

	if (is_software(event) || (bank->outage == OUTAGE_POWER && !family->is_powered(bank)))
		return;

	pin_to_cpu(pmu_cpu(bank->pmu));
	delivery.bank = bank;
	delivery.blocked = false;
	family->aim(bank, &event->attr, one_in(3), &delivery.burst);
	if (event->ledger.kind != COUNT_SUM || !one_in(400)) {
		deliver(&delivery, 1 + random_below(MAX_BURST));
		if (one_in(3))
			check(event);
		return;
	}
	for (int left = 4 + random_below(6); left; left--) {
		deliver(&delivery, bank->flood - random_below(MAX_BURST));
		sleep_us(bank->flood_us);
	}
}

static void note_outage(struct event *event, void *data)
{
	struct bank *bank = data;

	if (strcmp(event->bank->pmu, bank->pmu))
		return;
	if (bank->outage == OUTAGE_POWER)
		event->ledger.doubtful = (1 << event->ledger.nr_bursts) - 1;
	else
		event->may_be_refused = true;
}

static void set_outage(struct bank *bank, bool out)
{
	if (!bank->outage || is_out[bank - banks] == out)
		return;

	/* No driver can survive a power cut between its check and its access. */
	pin_to_cpu(pmu_cpu(bank->pmu));
	trace("outage %d of %s", out, bank->pmu);
	family->set_outage(bank, out);
	is_out[bank - banks] = out;
	outages += out;
	if (out)
		for_all_events(note_outage, bank);
	else
		sleep_ms(RECOVERY_MS);
}

static void end_outages(void)
{
	for (int i = 0; i < nr_banks; i++)
		set_outage(&banks[i], false);
}

static void reload(void)
{
	struct pmu_origin origin = pmu_origin(banks->pmu);
	int err;

	trace("reload");
	take_machine();
	end_outages();
	reloading = true;
	close_from(0);
	release_machine();

	while ((err = module_remove(origin.module)) == -EWOULDBLOCK)
		sleep_us(100);
	if (err)
		ksft_exit_fail_msg("cannot remove %s: %s\n", origin.module, strerror(-err));
	load_drivers("ours");
	lengthen_turns();
	reloads++;

	pthread_rwlock_wrlock(&machine);
	reloading = false;
	pthread_rwlock_unlock(&machine);
}

/* Any result will do, but for a report from the kernel. */
static void race_with_reload(void)
{
	struct perf_event_attr attr = random_attr(self->focus);
	int fd;

	close_from(0);
	if (self->number == nr_workers - 1 && one_in(20))
		toggle_cpu();
	fd = attr_open(&attr, -1, random_below(get_nprocs_conf()), NO_LEADER);
	if (fd >= 0)
		close(fd);
	sleep_us(random_below(5000));
}

static void change_focus(void)
{
	self->focus = &banks[random_below(nr_banks)];
	self->crowd = random_below(one_in(4) ? MAX_EVENTS - 1 : 2 * self->focus->slots);
	self->crowd = 2 + self->crowd / nr_workers;
	close_from(one_in(2) ? self->crowd : 0);
}

static void shared_operation(void)
{
	static void (*const actions[])(struct event *event) = {
		check, check, check, check, check, check, enable, enable, enable, disable, reset,
		close_event, close_event,
	};
	struct event *event = pick_entry();

	if (one_in(150))
		change_focus();
	else if (self->number == nr_workers - 1 && one_in(300))
		toggle_cpu();
	else if (one_in(30))
		sleep_us(random_below(one_in(4) ? 30000 : 3000));
	else if (one_in(30))
		try_to_move(random_below(get_nprocs_conf()));
	else if (!event->fd)
		open_event(event);
	else
		actions[random_below(ARRAY_SIZE(actions))](event);
}

static void exclusive_operation(void)
{
	struct event *event = pick_entry();

	if (one_in(20))
		end_outages();
	else if (one_in(150))
		set_outage(&banks[random_below(nr_banks)], true);
	else if (event->fd)
		send_traffic(event);
}

/* Returns false if it only passed the time during a reload. */
static bool operate(void)
{
	bool exclusive = one_in(nr_workers > 1 ? 8 : 3), counts;

	if (exclusive)
		take_machine();
	else
		pthread_rwlock_rdlock(&machine);

	counts = !reloading;
	if (reloading)
		race_with_reload();
	else if (exclusive)
		exclusive_operation();
	else
		shared_operation();

	if (exclusive)
		release_machine();
	else
		pthread_rwlock_unlock(&machine);
	return counts;
}

static void *work(void *worker)
{
	long steps = nr_operations / nr_workers;

	self = worker;
	random_seed(seed * MAX_THREADS + self->number);
	pthread_rwlock_rdlock(&machine);
	change_focus();
	pthread_rwlock_unlock(&machine);

	while (self->step < steps) {
		self->step += operate();
		if (!self->number && !(self->step % 1000) && (nr_workers > 1 || one_in(10)))
			reload();
	}

	take_machine();
	close_from(0);
	release_machine();
	return nullptr;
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

	ksft_print_header();
	ksft_set_plan(1);
	ksft_print_msg("seed %lu\n", seed);
	find_banks();
	lengthen_turns();
	expect_in_log("no longer affine to cpu|select_fallback_rq");
	if (family->outage_log)
		expect_in_log(family->outage_log);

	for (int i = 0; i < nr_workers; i++) {
		workers[i].number = i;
		if (pthread_create(&workers[i].thread, nullptr, work, &workers[i]))
			errx(1, "cannot start a thread");
	}
	for (int i = 0; i < nr_workers; i++)
		pthread_join(workers[i].thread, nullptr);

	self = workers;
	end_outages();
	for (int cpu = 0; cpu < get_nprocs_conf(); cpu++)
		cpu_set_online(cpu, true);

	/* A driver that refuses everything, or never runs it, must not pass. */
	ksft_test_result(verdicts[VERDICT_ALL] > nr_operations / nr_workers / 200,
			 "readings with all bursts %ld, some %ld, none %ld, no traffic %ld, refused %ld; hotplugs %ld, outages %ld, reloads %ld\n",
			 verdicts[VERDICT_ALL], verdicts[VERDICT_SOME], verdicts[VERDICT_NONE],
			 verdicts[VERDICT_QUIET], refused_reads, hotplugs, outages, reloads);
	ksft_finished();
}
