// SPDX-License-Identifier: GPL-2.0
/* The reference for the Raspberry Pi's AXI monitors. */
#include <err.h>
#include <string.h>

#include "random.h"
#include "reference.h"

enum { BUS, COUNTER, MASTER };

constexpr int ANY_MASTER = -1;
constexpr int RWAIT = 6;
constexpr int RTRANS = 7;
constexpr int RMAX = 8;

static const struct chip {
	const char *board;
	int buses[2];
	int counters;
	int masters;
} chips[] = {
	{ "pi2",	{ 16, 15 }, 10, 32 },
	{ "pi3",	{ 16, 15 }, 10, 32 },
	{ "pi4",	{ 12, 14 }, 10, 32 },
	{ "pi5-c0",	{ 13, 14 }, 11, 64 },
	{ "pi5-d0",	{ 10, 14 }, 11, 64 },
};

static const struct {
	const char *name;
	enum count_kind kind;
} counters[16] = {
	{ "atwait" }, { "atrans" }, { "amax", COUNT_PEAK },
	{ "wwait" }, { "wtrans" }, { "wmax", COUNT_PEAK },
	{ "rwait" }, { "rtrans" }, { "rmax", COUNT_PEAK },
	{ "rpend", COUNT_LEVEL }, { "ratrans" },
};

static int rpi_find_banks(const char *board, struct bank *found)
{
	const struct chip *chip = chips;

	while (strcmp(chip->board, board))
		if (++chip == chips + ARRAY_SIZE(chips))
			return 0;

	for (int vpu = 0; vpu < 2; vpu++)
		found[vpu] = (struct bank) {
			.pmu = "rpi_axi_pmu",
			.selector = "monitor",
			.index = vpu,
			.slots = 3,
			.model = chip,
			.polled = !vpu,
			.sleeps = vpu,
			.owner_only = true,
			.outage = vpu ? OUTAGE_FIRMWARE : OUTAGE_NONE,
			.top_rate = 900000000,
			.width = 32,
			.least_width = 28,
		};
	return 2;
}

static void rpi_plain_event(const struct bank *bank, int n, struct perf_event_attr *attr)
{
	field_set(bank, attr, "bus", n + 1);
	field_set(bank, attr, "counter", RTRANS);
}

static void rpi_random_event(const struct bank *bank, struct perf_event_attr *attr)
{
	const struct chip *chip = bank->model;

	field_set(bank, attr, "bus", random_favourite(chip->buses[bank->index]));
	field_set(bank, attr, "counter", random_favourite(chip->counters));
	if (one_in(4))
		field_set(bank, attr, "filter", random_favourite(chip->masters));
	else if (one_in(8))
		field_set(bank, attr, "device", 1 + random_favourite(chip->masters));
	field_set(bank, attr, "filter_en", one_in(8));
}

static enum count_kind rpi_kind(const struct bank *bank, const struct perf_event_attr *attr)
{
	return counters[field_get(bank, attr, "counter")].kind;
}

static int filtered_master(const struct bank *bank, const struct perf_event_attr *attr)
{
	int master = field_get(bank, attr, "filter");

	return master || field_get(bank, attr, "filter_en") ? master : ANY_MASTER;
}

static int device_master(const struct bank *bank, const struct perf_event_attr *attr)
{
	return (int)field_get(bank, attr, "device") - 1;
}

static void rpi_aim(const struct bank *bank, const struct perf_event_attr *attr, bool stray,
		    struct burst *burst)
{
	const struct chip *chip = bank->model;
	int master = filtered_master(bank, attr);

	if (master == ANY_MASTER)
		master = device_master(bank, attr);
	if (master == ANY_MASTER || (stray && one_in(2)))
		master = random_favourite(chip->masters);

	burst->traits[MASTER] = master;
	burst->traits[COUNTER] = field_get(bank, attr, "counter");
	burst->traits[BUS] = field_get(bank, attr, "bus");
	if (stray && one_in(3))
		burst->traits[BUS] = random_favourite(chip->buses[bank->index]);
}

static bool master_passes(int wanted, const struct burst *burst)
{
	return wanted == ANY_MASTER || wanted == burst->traits[MASTER];
}

static bool rpi_selects(const struct bank *bank, const struct perf_event_attr *attr,
			const struct burst *burst)
{
	return burst->traits[BUS] == field_get(bank, attr, "bus") &&
	       burst->traits[COUNTER] == field_get(bank, attr, "counter") &&
	       master_passes(filtered_master(bank, attr), burst) &&
	       master_passes(device_master(bank, attr), burst);
}

static void rpi_inject(const struct bank *bank, const struct burst *burst, const char *amount)
{
	traffic("axi monitor=%d bus=%d master=%d counter=%s %s", bank->index,
		(int)burst->traits[BUS], (int)burst->traits[MASTER],
		counters[burst->traits[COUNTER]].name ?: "absent", amount);
}

static void rpi_narrow(const struct bank *bank, struct perf_event_attr *attr)
{
	field_set(bank, attr, "counter", RWAIT);
}

static void rpi_make_peak(const struct bank *bank, struct perf_event_attr *attr)
{
	field_set(bank, attr, "counter", RMAX);
}

static void rpi_lose_registers(const struct bank *bank)
{
	traffic("axi-reset monitor=%d", bank->index);
}

static void rpi_make_dirty([[maybe_unused]] const struct bank *bank)
{
	traffic("dirty");
}

static void rpi_set_outage([[maybe_unused]] const struct bank *bank, bool out)
{
	static const char *const faults[] = { "status", "dead", "refused", "unknown" };
	const char *fault = out ? faults[random_below(ARRAY_SIZE(faults))] : "none";
	int calls = 1 + random_below(one_in(2) ? 2 : 50);

	if (out)
		traffic("firmware fault=%s calls=%d applied=%d", fault, calls, one_in(2));
	else
		traffic("firmware fault=none");
}

#define FAILED_CALL_LOG	"Request 0x0003[08]045 returned status"
/* A stall that falls into a call outlasts the firmware driver's patience. */
#define LATE_CALL_LOG	"Firmware transaction .* timeout|WARNING:.*rpi_firmware_property_list"

const struct family rpi_family = {
	.board_prefixes = { "pi" },
	.fields = { "monitor", "bus", "counter", "filter", "filter_en", "device" },
	.find_banks = rpi_find_banks,
	.plain_event = rpi_plain_event,
	.random_event = rpi_random_event,
	.kind = rpi_kind,
	.aim = rpi_aim,
	.selects = rpi_selects,
	.inject = rpi_inject,
	.narrow = rpi_narrow,
	.make_peak = rpi_make_peak,
	.lose_registers = rpi_lose_registers,
	.make_dirty = rpi_make_dirty,
	.set_outage = rpi_set_outage,
	.outage_log = FAILED_CALL_LOG "|" LATE_CALL_LOG,
};
