// SPDX-License-Identifier: GPL-2.0
/* One AXI monitor: its registers, and how its three watchers count traffic. */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "rpi.h"

#define GEN_CTRL		0x00
#define GEN_ENABLE		BIT(0)
#define GEN_RESET		BIT(1)
#define GEN_WATCH_EN		BIT(2)

/* The first watcher starts one stride into the block. */
#define WATCHER_STRIDE		0x40
#define WATCHER_CTRL		0x00
#define WATCHER_COUNTERS	0x04
#define WATCHER_DEBUG		0x3c

#define CTRL_RESET		BIT(31)
#define CTRL_EN			BIT(30)
#define CTRL_ID_EN		BIT(29)
#define CTRL_LATHALT		BIT(28)
#define CTRL_PROT_EN		BIT(7)
#define CTRL_BUS		0x1f

#define FILLER			0x41584950	/* "AXIP" */

/* Not 0, so that a filter which compares these bits shows. */
#define DEFAULT_SUBID		5

enum kind { TRANSFERS, WAIT, PEAK, LEVEL };

static const enum kind kinds[NR_COUNTERS] = {
	TRANSFERS, WAIT, PEAK, TRANSFERS, WAIT, PEAK, TRANSFERS, WAIT, PEAK, LEVEL, TRANSFERS,
};

static const char *const counter_names[] = {
	"atrans", "atwait", "amax", "wtrans", "wwait", "wmax", "rtrans", "rwait", "rmax", "rpend",
	"ratrans", NULL
};

struct flow {
	unsigned int bus;
	unsigned int master;
	unsigned int subid;
	enum counter counter;
};

static bool is_bcm2712(const struct monitor *mon)
{
	return mon->chip->family >= BCM2712_C0;
}

static bool has_debug(const struct monitor *mon)
{
	return mon->chip->family == BCM2712_D0;
}

bool rpi_monitor_is_debug(const struct monitor *mon, unsigned int offset)
{
	return has_debug(mon) && offset > WATCHER_STRIDE &&
	       offset % WATCHER_STRIDE == WATCHER_DEBUG;
}

static bool monitor_enabled(const struct monitor *mon)
{
	bool optional = !is_bcm2712(mon) ||
			(mon->chip->family == BCM2712_C0 && mon->choices->watch_en_optional);

	return mon->gen_ctrl & GEN_ENABLE && (optional || mon->gen_ctrl & GEN_WATCH_EN);
}

static bool watcher_on(const struct watcher *watcher)
{
	return (watcher->ctrl & (CTRL_EN | CTRL_RESET)) == CTRL_EN;
}

static bool watcher_counts(const struct monitor *mon, const struct watcher *watcher)
{
	bool in_reset = mon->gen_ctrl & GEN_RESET || watcher->ctrl & CTRL_RESET;

	return monitor_enabled(mon) && watcher->ctrl & CTRL_EN &&
	       (!in_reset || mon->choices->reset_once);
}

static uint32_t field(uint32_t value, uint32_t mask)
{
	return (value & mask) >> ctz32(mask);
}

static bool watcher_sees(const struct monitor *mon, const struct watcher *watcher,
			 const struct flow *flow)
{
	const struct monitor_layout *layout = mon->layout;
	uint32_t id = layout->subid_bits ? flow->master << layout->subid_bits | flow->subid :
					   flow->master;
	uint32_t compared = layout->mask_field ? field(watcher->ctrl, layout->mask_field) : ~0;

	if (!watcher_counts(mon, watcher) || (watcher->ctrl & CTRL_BUS) != flow->bus)
		return false;
	if (!(watcher->ctrl & CTRL_ID_EN) ||
	    (mon->choices->filter_trans_only && kinds[flow->counter] != TRANSFERS))
		return true;
	return !((id ^ field(watcher->ctrl, layout->id_field)) & compared);
}

static void count(const struct monitor *mon, struct watcher *watcher, enum counter counter,
		  uint64_t amount)
{
	bool read_bursts = watcher->debug & BIT(mon->choices->read_burst_bit);

	if (kinds[counter] == PEAK)
		watcher->counts[counter] = MAX(watcher->counts[counter], amount);
	else if (counter != RTRANS || !read_bursts)
		watcher->counts[counter] += amount;
	if (counter == READ_ATRANS && read_bursts)
		watcher->counts[RTRANS] += amount;
}

static void deliver(struct traffic_sink *sink, const void *attrs, uint64_t amount)
{
	struct monitor *mon = container_of(sink, struct monitor, sink);
	const struct flow *flow = attrs;

	if (flow->counter == RPEND) {
		mon->pending[flow->bus][flow->master].reads = MIN(amount, UINT32_MAX);
		mon->pending[flow->bus][flow->master].subid = flow->subid;
		return;
	}
	for (int i = 0; i < NR_WATCHERS; i++)
		if (watcher_sees(mon, &mon->watchers[i], flow))
			count(mon, &mon->watchers[i], flow->counter, amount);
}

static uint64_t pending_reads(const struct monitor *mon, const struct watcher *watcher)
{
	struct flow flow = { .bus = watcher->ctrl & CTRL_BUS, .counter = RPEND };
	uint64_t sum = 0;

	for (; flow.bus < MAX_BUSES && flow.master < MAX_MASTERS; flow.master++) {
		flow.subid = mon->pending[flow.bus][flow.master].subid;
		if (watcher_sees(mon, watcher, &flow))
			sum += mon->pending[flow.bus][flow.master].reads;
	}
	return sum;
}

static uint32_t counter_mask(const struct monitor *mon, enum counter counter)
{
	static const uint8_t widths[][LEVEL + 1] = { { 32, 28, 28, 8 }, { 32, 32, 24, 8 } };
	bool as_in_headers = mon->chip->family == BCM2835 && !mon->choices->narrow_waits;

	return MAKE_64BIT_MASK(0, widths[as_in_headers][kinds[counter]]);
}

static uint32_t next_junk(struct monitor *mon)
{
	mon->junk = mon->junk * 1664525 + 1013904223;
	return mon->junk;
}

static uint32_t read_ctrl(struct monitor *mon, const struct watcher *watcher)
{
	if (mon->chip->family == BCM2835 && mon->choices->ctrl_junk)
		return watcher->ctrl | (next_junk(mon) & ~mon->layout->ctrl_stores);
	return watcher->ctrl;
}

static uint32_t read_counter(struct monitor *mon, int index, enum counter counter)
{
	static const uint32_t slipped_wmax[NR_WATCHERS] = { 0x00ffffff, 0x0000ffff, 0x0ff0ffff };
	bool slips = mon->chip->family == BCM2835 && mon->choices->header_slips;
	const struct watcher *watcher = &mon->watchers[index];
	uint64_t value = counter == RPEND ? pending_reads(mon, watcher) : watcher->counts[counter];
	uint32_t mask = slips && counter == WMAX ? slipped_wmax[index] : counter_mask(mon, counter);

	if ((counter == READ_ATRANS && !is_bcm2712(mon)) || (slips && counter == RPEND && index))
		return FILLER;
	if (kinds[counter] >= PEAK && !mon->choices->levels_wrap)
		value = MIN(value, mask);
	if (mon->choices->junk_above)
		return (value & mask) | (next_junk(mon) & ~mask);
	return value & mask;
}

uint32_t rpi_monitor_read(struct monitor *mon, unsigned int offset)
{
	int index = offset / WATCHER_STRIDE - 1;
	unsigned int reg = offset % WATCHER_STRIDE;

	traffic_catch_up(&mon->sink);
	if (offset == GEN_CTRL)
		return mon->gen_ctrl;
	if (index >= 0) {
		if (reg == WATCHER_CTRL)
			return read_ctrl(mon, &mon->watchers[index]);
		if (reg < WATCHER_COUNTERS + 4 * NR_COUNTERS)
			return read_counter(mon, index, (reg - WATCHER_COUNTERS) / 4);
		if (rpi_monitor_is_debug(mon, offset))
			return mon->watchers[index].debug;
	}
	return mon->choices->empty_zero ? 0 : FILLER;
}

static void zero_counts(struct watcher *watcher)
{
	memset(watcher->counts, 0, sizeof(watcher->counts));
}

static void reset_watcher(struct watcher *watcher)
{
	zero_counts(watcher);
	watcher->counted_with = 0;
}

static void leave_stale_counts(struct watcher *watcher, int index)
{
	for (int counter = 0; counter < NR_COUNTERS; counter++)
		watcher->counts[counter] = 0xabcdef + 0x1111 * counter + index;
}

static void write_gen_ctrl(struct monitor *mon, uint32_t value)
{
	bool leaks = mon->choices->park_leaks && !(mon->gen_ctrl & GEN_ENABLE) &&
		     value & GEN_ENABLE;
	bool resets = value & GEN_RESET && (!is_bcm2712(mon) || value & GEN_ENABLE);
	uint32_t stores = GEN_ENABLE | (is_bcm2712(mon) ? GEN_WATCH_EN : GEN_RESET);

	if (mon->chip->family == BCM2711 && mon->choices->watch_en_stores)
		stores |= GEN_WATCH_EN;
	if (value & ~(GEN_ENABLE | GEN_RESET | GEN_WATCH_EN))
		traffic_complain("%s monitor: unknown bits in GEN_CTRL = %#x", mon->name, value);
	mon->gen_ctrl = value & stores;

	for (int i = 0; i < NR_WATCHERS; i++) {
		if (leaks && !watcher_on(&mon->watchers[i]))
			leave_stale_counts(&mon->watchers[i], i);
		if (resets)
			reset_watcher(&mon->watchers[i]);
		if (resets && mon->choices->reset_clears_ctrl)
			mon->watchers[i].ctrl = 0;
		if (!monitor_enabled(mon) && mon->choices->stop_zeroes)
			zero_counts(&mon->watchers[i]);
	}
}

static const char *fault_in_ctrl(const struct monitor *mon, const struct watcher *watcher)
{
	if ((watcher->ctrl & CTRL_BUS) >= mon->layout->buses)
		return "selects a bus past the table";
	if (watcher->ctrl & (CTRL_LATHALT | CTRL_PROT_EN))
		return "sets LATHALT or PROT_EN";
	if (watcher->counted_with && watcher->counted_with != watcher->ctrl)
		return "changes the selection without a reset";
	return NULL;
}

static void write_ctrl(struct monitor *mon, struct watcher *watcher, uint32_t value)
{
	const char *fault;

	watcher->ctrl = value & mon->layout->ctrl_stores;
	if (value & CTRL_RESET)
		reset_watcher(watcher);
	if (!(value & CTRL_EN) && mon->choices->stop_zeroes)
		zero_counts(watcher);
	if (!watcher_on(watcher))
		return;

	fault = fault_in_ctrl(mon, watcher);
	if (fault)
		traffic_complain("%s monitor: CTRL = %#x %s", mon->name, value, fault);
	watcher->counted_with = watcher->ctrl;
}

void rpi_monitor_write(struct monitor *mon, unsigned int offset, uint32_t value)
{
	int index = offset / WATCHER_STRIDE - 1;
	unsigned int reg = offset % WATCHER_STRIDE;

	traffic_catch_up(&mon->sink);
	if (offset == GEN_CTRL)
		write_gen_ctrl(mon, value);
	else if (index >= 0 && reg == WATCHER_CTRL)
		write_ctrl(mon, &mon->watchers[index], value);
	else if (rpi_monitor_is_debug(mon, offset))
		mon->watchers[index].debug = value;
	else
		traffic_complain("%s monitor: offset %#x is not writable", mon->name, offset);
}

void rpi_monitor_make_dirty(struct monitor *mon)
{
	rpi_monitor_write(mon, GEN_CTRL, GEN_ENABLE | GEN_WATCH_EN);
	for (int i = 0; i < NR_WATCHERS; i++) {
		struct watcher *watcher = &mon->watchers[i];

		write_ctrl(mon, watcher, CTRL_RESET);
		write_ctrl(mon, watcher, CTRL_EN | (i + 1));
		if (has_debug(mon))
			watcher->debug = BIT(mon->choices->read_burst_bit);
		leave_stale_counts(watcher, i);
	}
}

void rpi_monitor_lose_registers(struct monitor *mon)
{
	traffic_catch_up(&mon->sink);
	mon->gen_ctrl = 0;
	for (int i = 0; i < NR_WATCHERS; i++)
		mon->watchers[i] = (struct watcher) { .ctrl = mon->ctrl_reset };
}

void rpi_monitor_inject(struct monitor *mon, struct traffic_command *cmd)
{
	struct flow flow = {
		.bus = traffic_number(cmd, "bus", 0, mon->layout->buses - 1),
		.master = traffic_number(cmd, "master", 0, mon->chip->masters - 1),
		.subid = traffic_number(cmd, "subid", DEFAULT_SUBID, 7),
		.counter = traffic_choice(cmd, "counter", ATRANS, counter_names),
	};
	uint32_t *level = &mon->pending[flow.bus][flow.master].reads, old_level = *level;

	if (flow.counter == READ_ATRANS && !is_bcm2712(mon))
		traffic_fail(cmd, "counter=ratrans: only BCM2712 has it");
	if (kinds[flow.counter] >= PEAK &&
	    (traffic_word(cmd, "rate", NULL) || traffic_word(cmd, "hz", NULL)))
		traffic_fail(cmd, "counter=%s: needs count=N, not a rate",
			     counter_names[flow.counter]);

	/* An amount of 0 is never delivered, but must end a level too. */
	if (flow.counter == RPEND)
		*level = 0;
	mon->injecting = true;
	traffic_inject(&mon->sink, cmd, &flow, sizeof(flow));
	mon->injecting = false;
	if (!traffic_accepted(cmd))
		*level = old_level;
}

/* Any change but an injection is "traffic stop". */
static void traffic_changed(struct traffic_sink *sink)
{
	struct monitor *mon = container_of(sink, struct monitor, sink);

	if (!mon->injecting)
		memset(mon->pending, 0, sizeof(mon->pending));
}

void rpi_monitor_describe(struct monitor *mon, struct traffic_command *cmd)
{
	int on = 0;

	for (int i = 0; i < NR_WATCHERS; i++)
		on += watcher_on(&mon->watchers[i]);
	traffic_reply(cmd, "on=%d gen=0x%x", on, mon->gen_ctrl);
	for (int i = 0; i < NR_WATCHERS; i++)
		traffic_reply(cmd, " ctrl%d=0x%08x", i, mon->watchers[i].ctrl);
}

void rpi_monitor_init(struct monitor *mon, int index, const struct chip *chip,
		      const struct choices *choices)
{
	mon->sink.deliver = deliver;
	mon->sink.changed = traffic_changed;
	mon->name = index == MONITOR_VPU ? "VPU" : "System";
	mon->chip = chip;
	mon->layout = &chip->monitors[index];
	mon->choices = choices;
	if (index != MONITOR_VPU || !choices->vpu_mask_zero)
		mon->ctrl_reset = mon->layout->ctrl_reset;
	rpi_monitor_lose_registers(mon);
}
