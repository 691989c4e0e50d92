// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <sys/param.h>

#include "disturbances.h"
#include "history.h"
#include "kernel_state.h"
#include "ledger.h"

/* The edges of rotations, which the test cannot count, may cost this share of a stretch. */
constexpr double ROTATION_ALLOWANCE = 0.005;

/* A stretch, as the kernel has reported it and as the test has seen it */
struct stretch {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
	bool is_whole;		/* perf shows it as a number without a percentage */
	bool must_be_whole;
	bool is_late;
	unsigned int disturbances;
	double tolerance;	/* of any time in it */
};

static void begin_stretch(struct ledger *ledger, uint64_t began_at, uint64_t ended_at)
{
	ledger->base = ledger->last;
	ledger->began_at = began_at;
	ledger->base_allowance = allowance(ledger->bank);
	ledger->least = 0;
	if (ledger->kind != COUNT_PEAK)
		ledger->most = 0;
	ledger->enabled = 0;
	ledger->blur = 0;
	ledger->is_untimed = false;
	ledger->is_out_of_step = false;
	if (ledger->enabled_at) {
		ledger->enabled_at = 0;
		ledger_switch(ledger, true, began_at, ended_at);
	}
}

void ledger_open(struct ledger *ledger, const struct bank *bank, enum count_kind kind,
		 uint64_t rate, uint64_t time)
{
	*ledger = (struct ledger) { .bank = bank, .kind = kind, .rate = rate };
	begin_stretch(ledger, time, time);
}

void ledger_switch(struct ledger *ledger, bool on, uint64_t began_at, uint64_t ended_at)
{
	if (!on && !ledger->enabled_at)
		return;

	if (ledger->enabled_at)
		ledger->enabled += ended_at - ledger->enabled_at;
	ledger->enabled_at = on ? ended_at : 0;
	ledger->blur += ended_at - began_at + (ledger->bank->coarse_times ? TICK_NS : 0);
}

void ledger_add(struct ledger *ledger, uint64_t least, uint64_t most)
{
	ledger->least = ledger->kind == COUNT_PEAK ? MAX(ledger->least, least) :
						     ledger->least + least;
	ledger->most = ledger->kind == COUNT_PEAK ? MAX(ledger->most, most) : ledger->most + most;
}

void ledger_reset(struct ledger *ledger, bool can_cross)
{
	ledger->last.count = 0;
	ledger->base.count = 0;
	ledger->least = 0;
	if (!can_cross)
		ledger->most = 0;
	ledger->is_out_of_step = true;
}

static struct stretch measure(const struct ledger *ledger, const struct observation *seen)
{
	struct stretch stretch = {
		.count = seen->reading.count - ledger->base.count,
		.enabled = seen->reading.enabled - ledger->base.enabled,
		.running = seen->reading.running - ledger->base.running,
		.disturbances = disturbances_since(ledger->bank, ledger->began_at),
		.tolerance = ledger->blur + allowance(ledger->bank) - ledger->base_allowance,
	};

	stretch.is_whole = stretch.running && stretch.running == stretch.enabled;
	stretch.must_be_whole = seen->is_current && clock_is_virtual() && !stretch.disturbances &&
				!ledger->is_untimed;

	/* Any busy CPU can make a worker late. The caller sees to it that this stays rare. */
	if (stretch.must_be_whole && ledger->bank->sleeps) {
		stretch.is_late = stretch.running != stretch.enabled;
		if (ledger->kind == COUNT_PEAK)
			stretch.is_late |= seen->reading.count < ledger->least;
		stretch.must_be_whole = !stretch.is_late;
	}
	if (stretch.disturbances & CROWDED)
		stretch.tolerance += ledger->enabled * ROTATION_ALLOWANCE;
	return stretch;
}

/* The host can hold a CPU up inside an edge that the test did not make, and so cannot time. */
static bool edges_are_known(const struct stretch *stretch)
{
	return clock_is_virtual() || (stretch->is_whole && !stretch->disturbances);
}

static const char *check_times(const struct ledger *ledger, const struct observation *seen,
			       const struct stretch *stretch)
{
	const struct reading *now = &seen->reading, *last = &ledger->last;

	if (now->count < last->count || now->enabled < last->enabled ||
	    now->running < last->running)
		return "a count or a time has gone backwards";
	if (now->running > now->enabled)
		return "it has run for longer than it was enabled";
	if (stretch->must_be_whole && stretch->running != stretch->enabled)
		return "it is not at 100%, though nothing has disturbed it";

	/* A loss that was taken out of both times would leave the count at 100%. */
	if (!ledger->is_untimed && edges_are_known(stretch) &&
	    fabs((double)stretch->enabled - ledger->enabled) > stretch->tolerance)
		return "time_enabled is not the time for which it was enabled";
	return nullptr;
}

static const char *check_peak(const struct ledger *ledger, const struct observation *seen,
			      const struct stretch *stretch)
{
	if (seen->reading.count > ledger->most)
		return "the peak is higher than any latency";
	if (stretch->must_be_whole && seen->reading.count < ledger->least)
		return "the peak has missed a latency";
	return nullptr;
}

static const char *check_bursts(const struct ledger *ledger, const struct observation *seen,
				const struct stretch *stretch)
{
	if (stretch->count > ledger->most)
		return "the count is more than the truth";
	if ((stretch->is_whole || stretch->must_be_whole) && stretch->count < ledger->least)
		return "the count is short, at 100%";

	/* A stretch that is all edges may have no time to show for its count. */
	if (stretch->count && !stretch->running && seen->is_scalable &&
	    !ledger->bank->coarse_times && stretch->enabled > stretch->tolerance)
		return "it has counted without running";
	return nullptr;
}

static const char *check_steady_load(const struct ledger *ledger, const struct observation *seen,
				     const struct stretch *stretch)
{
	double counted = stretch->count * 1e9 / ledger->rate;

	if (!ledger->is_untimed && edges_are_known(stretch) &&
	    counted > ledger->enabled + stretch->tolerance)
		return "the count is more than the truth";
	if (!edges_are_known(stretch) || (!seen->is_scalable && !stretch->is_whole))
		return nullptr;
	if (counted > stretch->running + stretch->tolerance)
		return "the count is more than the traffic during time_running";

	/* Time runs on for a bank that is off, and the load stops. */
	if (!ledger->is_out_of_step && !(stretch->disturbances & POWERED_OFF) &&
	    counted < stretch->running - stretch->tolerance)
		return "the count is less than the traffic during time_running";
	return nullptr;
}

static const char *check_count(const struct ledger *ledger, const struct observation *seen,
			       const struct stretch *stretch)
{
	if (ledger->kind == COUNT_PEAK)
		return check_peak(ledger, seen, stretch);
	return (ledger->rate ? check_steady_load : check_bursts)(ledger, seen, stretch);
}

static void explain(const struct ledger *ledger, const struct stretch *stretch)
{
	history_add("in the stretch since %.6f, with the disturbances %#x:", ledger->began_at / 1e9,
		    stretch->disturbances);
	history_add("  reported: count %lld, enabled %lld ns, running %lld ns",
		    (long long)stretch->count, (long long)stretch->enabled,
		    (long long)stretch->running);
	history_add("  true: %llu to %llu, or %llu a second; enabled %llu ns, within %.0f",
		    (unsigned long long)ledger->least, (unsigned long long)ledger->most,
		    (unsigned long long)ledger->rate, (unsigned long long)ledger->enabled,
		    stretch->tolerance);
}

static enum verdict classify(const struct ledger *ledger, const struct stretch *stretch)
{
	if (ledger->rate ? !stretch->enabled : !ledger->least)
		return VERDICT_QUIET;
	if (stretch->is_late)
		return VERDICT_LATE;
	if (stretch->must_be_whole)
		return VERDICT_UNDISTURBED;
	if (stretch->is_whole)
		return VERDICT_WHOLE;
	return ledger->rate ? VERDICT_SCALED : VERDICT_BOUNDED;
}

enum verdict ledger_judge(struct ledger *ledger, const struct observation *seen, int fd)
{
	struct stretch stretch;
	const char *mismatch;
	enum verdict verdict;

	ledger_switch(ledger, ledger->enabled_at, seen->began_at, seen->ended_at);
	stretch = measure(ledger, seen);
	mismatch = check_times(ledger, seen, &stretch) ?: check_count(ledger, seen, &stretch);
	if (mismatch) {
		explain(ledger, &stretch);
		history_fail("descriptor %d, on %s, bank %d: %s", fd, ledger->bank->pmu,
			     ledger->bank->index, mismatch);
	}

	verdict = classify(ledger, &stretch);
	ledger->last = seen->reading;
	if (seen->is_current)
		begin_stretch(ledger, seen->began_at, seen->ended_at);
	return verdict;
}
