// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "disturbances.h"
#include "history.h"
#include "kernel_state.h"
#include "tracked_event.h"

/* How long a bank may stand still while it is reprogrammed */
constexpr uint64_t PAUSE_NS = 10000;
/* The host can hold a CPU up in a pause. One that is longer than this has to be marked. */
constexpr uint64_t HOST_PAUSE_NS = 200000;
/* A worker's wake-up and its firmware call, behind a call that was already under way */
constexpr uint64_t CALL_NS = 1500000;
/* The same on the host's clock, where calls take longer */
constexpr uint64_t HOST_CALL_NS = 22000000;
/* By then the last reading of a disabled event must be in, even if perf cannot wait for it. */
constexpr uint64_t SETTLE_NS = 10000000;

struct tally tally;

bool tracked_is_software(const struct tracked_event *event)
{
	return event->attr.type == PERF_TYPE_SOFTWARE;
}

static bool is_on(const struct tracked_event *event)
{
	return event->is_enabled && event->leader->is_enabled;
}

static uint64_t pause_ns(void)
{
	return clock_is_virtual() ? PAUSE_NS : HOST_PAUSE_NS;
}

/* Did perf wait for the hardware, in each call since @time? */
static bool is_in_sync(const struct bank *bank, uint64_t time)
{
	return !bank->sleeps || (kernel_is_patched() && clock_is_virtual() &&
				 !(disturbances_since(bank, time) & FAULTS));
}

static uint64_t edge_ns(const struct bank *bank)
{
	if (!bank->sleeps)
		return pause_ns();
	return clock_is_virtual() ? CALL_NS : HOST_CALL_NS;
}

/* A call that began at @began_at may have started or stopped members of this group. */
static void note_switch(struct tracked_event *leader, uint64_t began_at)
{
	uint64_t now = now_ns();

	allowance_add(leader->bank, pause_ns());
	for (struct tracked_event *member = leader; member; member = member->next) {
		if (leader->is_enabled != !!member->in_group.enabled_at)
			ledger_switch(&member->in_group, leader->is_enabled, began_at, now);
		if (is_on(member) == !!member->alone.enabled_at)
			continue;

		ledger_switch(&member->alone, is_on(member), began_at, now);
		member->switched_at = now;
		member->in_group.is_out_of_step |= !member->is_enabled;
		if (!is_in_sync(member->bank, began_at))
			allowance_add(member->bank, edge_ns(member->bank));
	}
}

/* A member's first stretch in its group begins with the leader's last reading. */
static void join_group(struct tracked_event *event, struct tracked_event *leader, uint64_t began_at)
{
	struct ledger *ledger = &event->in_group;
	struct tracked_event *last = leader;

	/* perf stops a software leader, to move it to the PMU of its first member. */
	if (tracked_is_software(leader) && !leader->next)
		ledger_switch(&leader->in_group, leader->is_enabled, began_at, now_ns());

	while (last->next)
		last = last->next;
	last->next = event;

	*ledger = leader->in_group;
	ledger->kind = event->alone.kind;
	ledger->rate = event->rate;
	ledger_reset(ledger, false);
}

int tracked_open(struct tracked_event *event, struct tracked_event *leader)
{
	const struct bank *bank = event->bank;
	bool is_software = tracked_is_software(event);
	enum count_kind kind = is_software ? COUNT_SUM : family->kind(bank, &event->attr);
	int fd, cpu = pmu_cpu(bank->pmu);
	uint64_t began_at;

	if (!is_software)
		crowd_add(bank, &event->attr);
	began_at = now_ns();
	ledger_open(&event->alone, bank, kind, event->rate, began_at);
	fd = attr_open(&event->attr, -1, cpu, leader ? leader->fd : NO_LEADER);
	if (fd < 0) {
		crowd_remove(&event->attr);
		return fd;
	}

	event->fd = fd;
	event->leader = leader ?: event;
	event->is_enabled = !event->attr.disabled;
	/* The driver pins a peak. */
	event->is_pinned = event->attr.pinned || kind == COUNT_PEAK;
	event->opened_at = began_at;
	event->gapless_since = began_at;
	event->in_group = event->alone;
	if (leader)
		join_group(event, leader, began_at);
	note_switch(event->leader, began_at);

	history_add("open %d: %s, %s, leader %d, disabled %d, pinned %d, read_format %#x", fd,
		    bank->pmu, attr_text(&event->attr), event->leader->fd, event->attr.disabled,
		    event->attr.pinned, (unsigned int)event->attr.read_format);
	if (ioctl(fd, PERF_EVENT_IOC_ID, &event->id))
		history_fail("descriptor %d has no id", fd);
	return 0;
}

static void control(const struct tracked_event *event, unsigned long request, const char *name)
{
	if (ioctl(event->fd, request, 0))
		history_fail("%s %d: %s", name, event->fd, strerror(errno));
}

static void set_enabled(struct tracked_event *event, bool is_enabled)
{
	const char *name = is_enabled ? "enable" : "disable";
	uint64_t began_at;

	history_add("%s %d", name, event->fd);
	began_at = now_ns();
	control(event, is_enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, name);
	event->in_group.is_out_of_step |= event != event->leader && event->is_enabled != is_enabled;
	event->is_enabled = is_enabled;
	note_switch(event->leader, began_at);
}

void tracked_enable(struct tracked_event *event)
{
	set_enabled(event, true);
}

void tracked_disable(struct tracked_event *event)
{
	set_enabled(event, false);
}

void tracked_reset(struct tracked_event *event)
{
	uint64_t began_at = now_ns();
	bool can_cross;

	history_add("reset %d", event->fd);
	control(event, PERF_EVENT_IOC_RESET, "reset");

	can_cross = !kernel_is_patched() &&
		    (event->bank->sleeps || event->alone.kind == COUNT_PEAK);
	ledger_reset(&event->alone, can_cross);
	ledger_reset(&event->in_group, can_cross);
	if (kernel_is_patched())
		event->gapless_since = began_at;
	allowance_add(event->bank, pause_ns());
}

/* A pinned event that did not fit reads as empty, even into a buffer that is too short. */
static bool was_thrown_off(const struct tracked_event *leader)
{
	char byte;

	return leader->is_pinned && !read(leader->fd, &byte, 1);
}

static bool may_have_been_thrown_off(const struct tracked_event *leader)
{
	return leader->is_pinned && (disturbances_since(leader->bank, leader->opened_at) & CROWDED);
}

/*
 * When a leader is closed, perf leaves a member that was not running as it is: it
 * neither schedules it nor brings its times up to date.
 */
static void make_independent(struct tracked_event *orphan, bool was_running, uint64_t began_at)
{
	orphan->leader = orphan;
	orphan->next = nullptr;
	note_switch(orphan, began_at);
	if (was_running)
		return;

	orphan->alone.is_untimed = true;
	if (orphan->is_enabled) {
		tracked_disable(orphan);
		tracked_enable(orphan);
	}
}

void tracked_close(struct tracked_event *event)
{
	struct tracked_event *before = event->leader, *orphan = event->next;
	uint64_t began_at = now_ns();
	bool was_running;

	history_add("close %d", event->fd);
	close(event->fd);
	event->fd = 0;
	allowance_add(event->bank, pause_ns());
	was_running = event->is_enabled && !may_have_been_thrown_off(event) &&
		      !disturbances_since(event->bank, began_at);
	crowd_remove(&event->attr);

	if (event->leader != event) {
		while (before->next != event)
			before = before->next;
		before->next = event->next;
		return;
	}
	for (struct tracked_event *next; orphan; orphan = next) {
		next = orphan->next;
		make_independent(orphan, was_running, began_at);
	}
}

void tracked_expect(struct tracked_event *event, uint64_t amount, bool is_flood)
{
	const struct bank *bank = event->bank;
	uint64_t now = now_ns(), least = amount;

	if (now - event->switched_at < edge_ns(bank) && !is_in_sync(bank, event->switched_at) &&
	    bank->sleeps)
		least = 0;
	else if (!is_on(event))
		return;
	if (was_thrown_off(event->leader))
		return;

	/* perf tells no driver that an event waits, and a coarse clock misses a short wait. */
	if (bank->coarse_times && now - event->switched_at < TICK_NS &&
	    (disturbances_since(bank, now) & CROWDED))
		least = 0;

	/* The turns of others pause the bank, while the flood goes on. */
	if (is_flood && (disturbances_since(bank, now) & CROWDED))
		least -= least / 200;

	history_add("  for %d%s", event->fd, least ? "" : ", perhaps");
	ledger_add(&event->alone, least, amount);
	ledger_add(&event->in_group, least, amount);
}

static bool is_sum(const struct tracked_event *event)
{
	return !tracked_is_software(event) && event->alone.kind != COUNT_PEAK;
}

/* perf scales all of a group by its leader's times, which suits nothing but sums. */
static bool is_scalable(struct tracked_event *leader)
{
	for (struct tracked_event *member = leader; member; member = member->next)
		if (!is_sum(member))
			return false;
	return true;
}

static bool may_have_partial_sum(struct tracked_event *leader)
{
	for (struct tracked_event *member = leader; member; member = member->next) {
		const struct bank *bank = member->bank;
		unsigned int since = disturbances_since(bank, member->gapless_since);

		if (is_sum(member) && (since & FAULTS || !clock_is_virtual() ||
				       !is_in_sync(bank, member->gapless_since)))
			return true;
	}
	return false;
}

/* Must a read of @event that began at @time show all that has been counted? */
static bool is_current(const struct tracked_event *event, uint64_t time)
{
	uint64_t settled_at = event->switched_at + SETTLE_NS;

	if (is_in_sync(event->bank, time))
		return true;
	return !is_on(event) && time > settled_at && clock_is_virtual() &&
	       !(disturbances_since(event->bank, time - SETTLE_NS) & FAULTS);
}

static void judge(struct tracked_event *event, struct ledger *ledger,
		  const struct observation *seen)
{
	history_add("  %d: %llu, enabled %llu, running %llu", event->fd,
		    (unsigned long long)seen->reading.count,
		    (unsigned long long)seen->reading.enabled,
		    (unsigned long long)seen->reading.running);
	ledger->is_untimed |= may_have_been_thrown_off(event->leader);
	ledger->is_out_of_step |= ledger == &event->in_group && !event->is_enabled;
	tally.verdicts[ledger_judge(ledger, seen, event->fd)]++;
}

/* What read() gives with PERF_FORMAT_GROUP and PERF_FORMAT_ID */
struct group_values {
	uint64_t nr, enabled, running;
	struct {
		uint64_t count, id;
	} members[MAX_MEMBERS];
};

static uint64_t count_in_group(const struct group_values *group, const struct tracked_event *member)
{
	for (int i = 0; i < group->nr; i++)
		if (group->members[i].id == member->id)
			return group->members[i].count;
	history_fail("descriptor %d is missing from its group", member->fd);
}

static void judge_group(struct tracked_event *leader, const struct group_values *group,
			struct observation *seen)
{
	seen->is_scalable = is_scalable(leader);

	/* A group that is not running cannot fail its read, and holds its times back instead. */
	if (!seen->is_scalable && may_have_partial_sum(leader))
		seen->is_current = false;

	for (struct tracked_event *member = leader; member; member = member->next) {
		if (tracked_is_software(member))
			continue;
		seen->reading = (struct reading) {
			count_in_group(group, member), group->enabled, group->running,
		};
		judge(member, &member->in_group, seen);
	}
}

void tracked_read(struct tracked_event *event)
{
	bool is_group_read = event->attr.read_format & PERF_FORMAT_GROUP;
	struct observation seen = { .is_scalable = true };
	struct group_values group;
	ssize_t length;
	int error;

	history_add("read %d", event->fd);
	seen.began_at = now_ns();
	length = is_group_read ? read(event->fd, &group, sizeof(group)) :
				 read(event->fd, &seen.reading, sizeof(seen.reading));
	error = errno;
	seen.ended_at = now_ns();
	seen.is_current = is_current(event, seen.began_at);

	if (length < 0) {
		if (error != EIO || !is_group_read || is_scalable(event) ||
		    (!may_have_partial_sum(event) && !event->bank->sleeps))
			history_fail("read %d: %s", event->fd, strerror(error));
		tally.verdicts[VERDICT_LATE] += !may_have_partial_sum(event);
		tally.failed_reads++;
	} else if (!length) {
		if (!may_have_been_thrown_off(event))
			history_fail("read %d: thrown off, though all events fit", event->fd);
	} else if (is_group_read) {
		judge_group(event, &group, &seen);
	} else if (!tracked_is_software(event)) {
		judge(event, &event->alone, &seen);
	}
}
