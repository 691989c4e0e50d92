// SPDX-License-Identifier: GPL-2.0
/* The performance counters in a CM's debug block, and their overflow interrupt. */
#include "qemu/osdep.h"
#include "hw/core/irq.h"
#include "qemu/timer.h"
#include "cm3.h"

/* In the order of their bits in CTL and OV */
enum counter { CYCLES, P0, P1, NUM_COUNTERS };

#define CTL_INT_EN		BIT(30)
#define CTL_OVF_STOP		BIT(29)
#define CTL_COUNTON(n)		BIT(4 + 2 * (n))
#define CTL_RESET(n)		BIT(5 + 2 * (n))
#define CTL_ALL_COUNTON		(CTL_COUNTON(CYCLES) | CTL_COUNTON(P0) | CTL_COUNTON(P1))
#define CTL_STORED		(CTL_INT_EN | CTL_OVF_STOP | CTL_ALL_COUNTON)

#define FULL_TURN		BIT_ULL(32)

const char *const cm3_counter_register_names[] = {
	"ctl", "ov", "event", "cycl", "qual0", "cnt0", "qual1", "cnt1"
};

static const struct {
	unsigned int offset;
	unsigned int size;
	uint64_t described;
	enum counter counter;
	uint64_t dirty;
} registers[CM3_COUNTER_REGISTERS] = {
	[CM3_CTL]   = { 0x100, 4, CTL_STORED | 0x3ff, CYCLES, CTL_STORED },
	[CM3_OV]    = { 0x120, 4, 0x7,	      CYCLES, 0x7 },
	[CM3_EVENT] = { 0x130, 4, 0xffff,     CYCLES, 0x0301 },
	[CM3_CYCL]  = { 0x180, 4, UINT32_MAX, CYCLES, 0xf0000000 },
	[CM3_QUAL0] = { 0x190, 8, UINT64_MAX, P0,     UINT64_MAX },
	[CM3_CNT0]  = { 0x198, 4, UINT32_MAX, P0,     0xffffff00 },
	[CM3_QUAL1] = { 0x1a0, 8, UINT64_MAX, P1,     0x3fffffffffff },
	[CM3_CNT1]  = { 0x1a8, 4, UINT32_MAX, P1,     0xffffffff },
};

static const enum cm3_counter_register count_of[] = { CM3_CYCL, CM3_CNT0, CM3_CNT1 };
static const enum cm3_counter_register qualifier_of[] = { [P0] = CM3_QUAL0, [P1] = CM3_QUAL1 };

/* The argument of selects() */
struct selector {
	struct cm3_counters *counters;
	enum counter n;
};

static struct cm3 *cm_of(struct cm3_counters *counters)
{
	return container_of(counters, struct cm3_cluster, counters)->cm;
}

static bool running(const struct cm3_counters *counters, enum counter n)
{
	return counters->regs[CM3_CTL] & CTL_COUNTON(n);
}

static unsigned int event_of(const struct cm3_counters *counters, enum counter n)
{
	if (n == CYCLES)
		return CM3_EVENT_CYCLES;
	return extract32(counters->regs[CM3_EVENT], 8 * (n - P0), 8);
}

static bool selects(void *opaque, const void *attrs)
{
	const struct selector *selector = opaque;
	struct cm3_counters *counters = selector->counters;
	const struct cm3_occurrence *what = attrs;
	enum counter n = selector->n;

	return running(counters, n) && what->event == event_of(counters, n) &&
	       (n == CYCLES || cm3_qualifies(what, counters->regs[qualifier_of[n]],
					     cm_of(counters)->choices.ignore_reserved));
}

/* How many more occurrences raise the overflow flag. */
static uint64_t until_flag(struct cm3_counters *counters, enum counter n)
{
	uint32_t trigger = cm_of(counters)->choices.flag_at_wrap ? 0 : UINT32_MAX;

	return (uint32_t)(trigger - counters->regs[count_of[n]]) ?: FULL_TURN;
}

static bool flagged(const struct cm3_counters *counters, enum counter n)
{
	return counters->regs[CM3_OV] & BIT(n);
}

static void deliver(struct traffic_sink *sink, const void *attrs, uint64_t amount)
{
	struct cm3_counters *counters = container_of(sink, struct cm3_counters, sink);
	uint64_t *regs = counters->regs, until_stop = UINT64_MAX;
	unsigned int selected = 0;

	for (enum counter n = CYCLES; n < NUM_COUNTERS; n++) {
		if (!selects(&(struct selector) { counters, n }, attrs))
			continue;
		selected |= BIT(n);
		if ((regs[CM3_CTL] & CTL_OVF_STOP) && !flagged(counters, n))
			until_stop = MIN(until_stop, until_flag(counters, n));
	}
	if (amount >= until_stop) {
		amount = until_stop;
		regs[CM3_CTL] &= ~CTL_ALL_COUNTON;
	}

	for (enum counter n = CYCLES; n < NUM_COUNTERS; n++) {
		if (!(selected & BIT(n)))
			continue;
		if (amount >= until_flag(counters, n))
			regs[CM3_OV] |= BIT(n);
		regs[count_of[n]] = (uint32_t)(regs[count_of[n]] + amount);
	}
	if (selected & BIT(CYCLES))
		counters->cycles_counted += amount;
}

/* The clock is no stream, because "traffic stop" must leave it running. */
static void catch_up_clock(struct cm3_counters *counters)
{
	__uint128_t elapsed = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) - counters->clock_start_ns;
	uint64_t cycles = elapsed * counters->hz / NANOSECONDS_PER_SECOND;

	deliver(&counters->sink, &(struct cm3_occurrence) { .event = CM3_EVENT_CYCLES },
		cycles - counters->clock_delivered);
	counters->clock_delivered = cycles;
}

static int64_t clock_eta(const struct cm3_counters *counters, uint64_t cycles)
{
	__uint128_t total = counters->clock_delivered + cycles;

	if (!counters->hz)
		return -1;
	return counters->clock_start_ns +
	       DIV_ROUND_UP(total * NANOSECONDS_PER_SECOND, counters->hz);
}

void cm3_counters_catch_up(struct cm3_counters *counters)
{
	catch_up_clock(counters);
	traffic_catch_up(&counters->sink);
}

static void watch_for_flag(struct cm3_counters *counters, enum counter n)
{
	struct selector selector = { counters, n };
	uint64_t amount = until_flag(counters, n);
	int64_t eta;

	if (n == CYCLES) {
		/* Clock and streams add up: look again once either has brought half. */
		amount = DIV_ROUND_UP(amount, 2);
		eta = clock_eta(counters, amount);
		if (eta >= 0)
			timer_mod_anticipate(counters->overflow_timer, eta);
	}
	eta = traffic_eta(&counters->sink, amount, selects, &selector);
	if (eta >= 0)
		timer_mod_anticipate(counters->overflow_timer, eta);
}

/* Call after any change: drives the interrupt, and wakes in time for the next overflow. */
void cm3_counters_update(struct cm3_counters *counters)
{
	const struct cm3_choices *choices = &cm_of(counters)->choices;
	uint64_t *regs = counters->regs;

	timer_del(counters->overflow_timer);
	for (enum counter n = CYCLES; n < NUM_COUNTERS; n++) {
		if (choices->flag_returns && !choices->flag_at_wrap &&
		    regs[count_of[n]] == UINT32_MAX)
			regs[CM3_OV] |= BIT(n);
		if ((regs[CM3_CTL] & (CTL_INT_EN | CTL_OVF_STOP)) && running(counters, n) &&
		    !flagged(counters, n))
			watch_for_flag(counters, n);
	}
	qemu_set_irq(counters->irq, (regs[CM3_CTL] & CTL_INT_EN) && regs[CM3_OV]);
}

static void refresh(void *opaque)
{
	cm3_counters_catch_up(opaque);
	cm3_counters_update(opaque);
}

static void traffic_changed(struct traffic_sink *sink)
{
	refresh(container_of(sink, struct cm3_counters, sink));
}

void cm3_counters_set_clock(struct cm3_counters *counters, uint64_t hz)
{
	if (hz == counters->hz)
		return;
	catch_up_clock(counters);
	counters->hz = hz;
	counters->clock_start_ns = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
	counters->clock_delivered = 0;
}

void cm3_counters_reset(struct cm3_counters *counters, bool dirty)
{
	cm3_counters_catch_up(counters);
	for (int reg = 0; reg < CM3_COUNTER_REGISTERS; reg++)
		counters->regs[reg] = dirty ? registers[reg].dirty : 0;
	counters->regs[CM3_CTL] |= cm_of(counters)->num_counters;
	cm3_counters_update(counters);
}

void cm3_counters_init(struct cm3_cluster *cluster, qemu_irq irq)
{
	struct cm3_counters *counters = &cluster->counters;

	counters->sink.deliver = deliver;
	counters->sink.changed = traffic_changed;
	counters->hz = cluster->cm->hz;
	counters->irq = irq;
	counters->overflow_timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, refresh, counters);
}

static void write_ctl(struct cm3_counters *counters, uint32_t value)
{
	const struct cm3 *cm = cm_of(counters);

	counters->regs[CM3_CTL] = (value & CTL_STORED) | cm->num_counters;
	for (enum counter n = CYCLES; n < NUM_COUNTERS; n++) {
		if (n > cm->num_counters && running(counters, n))
			traffic_complain("cm3: started P%d, which is absent", n - P0);
		if ((value & CTL_RESET(n)) &&
		    (running(counters, n) || !cm->choices.reset_needs_counton)) {
			counters->regs[count_of[n]] = 0;
			counters->regs[CM3_OV] &= ~BIT(n);
		}
	}
}

static void write_selection(struct cm3_counters *counters, int reg, uint64_t value)
{
	struct cm3_counters before = *counters;

	counters->regs[reg] = value;
	for (enum counter n = P0; n < NUM_COUNTERS; n++)
		if (running(counters, n) &&
		    (event_of(counters, n) != event_of(&before, n) ||
		     counters->regs[qualifier_of[n]] != before.regs[qualifier_of[n]]))
			traffic_complain("cm3: changed %s under P%d, which is running",
					 cm3_counter_register_names[reg], n - P0);
}

static void write_register(struct cm3_counters *counters, int reg, uint64_t value)
{
	if (value & ~registers[reg].described)
		traffic_complain("cm3: wrote %#" PRIx64 " to %s, which has no such bits", value,
				 cm3_counter_register_names[reg]);

	switch (reg) {
	case CM3_CTL:
		write_ctl(counters, value);
		break;
	case CM3_OV:
		counters->regs[reg] &= ~value;
		break;
	case CM3_EVENT:
	case CM3_QUAL0:
	case CM3_QUAL1:
		write_selection(counters, reg, value);
		break;
	default:
		if (!cm_of(counters)->choices.read_only_counts)
			counters->regs[reg] = value;
	}
}

/* A 32-bit kernel takes a qualifier in halves. Returns -1 for any other misfit. */
static int find_register(const struct cm3_access *access)
{
	for (int reg = 0; reg < CM3_COUNTER_REGISTERS; reg++)
		if (access->size >= 4 && access->offset >= registers[reg].offset &&
		    access->offset + access->size <= registers[reg].offset + registers[reg].size &&
		    registers[reg].counter <= access->cluster->cm->num_counters)
			return reg;
	return -1;
}

void cm3_counters_access(struct cm3_access *access)
{
	struct cm3_counters *counters = &access->cluster->counters;
	int reg = find_register(access);
	uint64_t value;

	cm3_charge_redirect(access);
	catch_up_clock(counters);
	traffic_access(&counters->sink, access->write ? TRAFFIC_WRITE : TRAFFIC_READ);
	if (cm_of(counters)->choices.count_own_accesses) {
		struct cm3_occurrence request = cm3_register_request(access);

		deliver(&counters->sink, &request, 1);
	}

	if (reg < 0) {
		traffic_complain("cm3: no %u-byte register at offset %#x of the debug block",
				 access->size, access->offset);
	} else {
		value = counters->regs[reg];
		cm3_read_write(access, &value);
		if (access->write)
			write_register(counters, reg, value);
	}
	cm3_counters_update(counters);
}
