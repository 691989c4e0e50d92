// SPDX-License-Identifier: GPL-2.0
#include "disturbances.h"
#include "faults.h"
#include "history.h"
#include "kernel_state.h"
#include "random.h"
#include "random_machine.h"

/* Enough for a late timer to fire, or for a worker to catch up */
constexpr int GRACE_MS = 10;
/* Enough for a driver to try dead firmware again */
constexpr int RETRY_MS = 700;
/* The cross calls that take an event off one CPU and put it on the next */
constexpr uint64_t MOVE_NS = 1000000;
constexpr uint64_t COARSE_MOVE_NS = 9000000;

struct machine_tally machine_tally;

static bool is_out[MAX_BANKS];
static bool is_any_broken;

void machine_set_cpu(int cpu, bool online)
{
	history_add("CPU %d goes %s", cpu, online ? "online" : "offline");
	for (const struct bank *bank = banks; bank < banks + nr_banks; bank++) {
		if (!online && bank->outage == OUTAGE_POWER)
			disturbance_begin(bank, POWERED_OFF);
		if (!online && pmu_cpu(bank->pmu) == cpu) {
			disturbance_begin(bank, MOVED);
			allowance_add(bank, bank->coarse_times ? COARSE_MOVE_NS : MOVE_NS);
		}
	}

	machine_tally.hotplugs += !cpu_set_online(cpu, online);
	for (const struct bank *bank = banks; bank < banks + nr_banks; bank++)
		disturbance_end(bank, MOVED, GRACE_MS);
}

void machine_note_power(void)
{
	for (const struct bank *bank = banks; bank < banks + nr_banks; bank++) {
		if (bank->outage != OUTAGE_POWER)
			continue;
		if (family->is_powered(bank)) {
			disturbance_end(bank, POWERED_OFF, 0);
			continue;
		}
		disturbance_begin(bank, POWERED_OFF);
		disturbance_begin(bank, BROKEN);
		is_any_broken = true;
	}
}

static void end_pause(void)
{
	/* Such a clock catches up with a stall only at the next tick. */
	if (banks->coarse_times)
		sleep_ms(GRACE_MS);
	for (const struct bank *bank = banks; bank < banks + nr_banks; bank++)
		disturbance_end(bank, PAUSED, GRACE_MS);
}

void machine_stall(uint64_t ms)
{
	history_add("stall for %llu ms", (unsigned long long)ms);
	for (const struct bank *bank = banks; bank < banks + nr_banks; bank++) {
		/* Polls must leave a margin, so a short stall is no excuse. */
		if (bank->sleeps || ms > turn_ms(bank, bank->least_width) / 8)
			disturbance_begin(bank, PAUSED);
		/* It may fall inside a firmware call, which then lasts that long. */
		if (bank->sleeps)
			allowance_add(bank, ms * 1000000);
		/* A rotation that is due has to wait for the end of the stall too. */
		disturbance_prolong(bank, CROWDED, ms + GRACE_MS);
	}
	stall_ms(ms);
	end_pause();
	machine_tally.stalls++;
}

/* Either the counters of the bank @data wrap, or all registers are lost. */
static void while_suspended(void *data)
{
	const struct bank *victim = data;

	if (victim)
		return stall_ms(turn_ms(victim, victim->width) + 1);
	for (const struct bank *bank = banks; bank < banks + nr_banks; bank++)
		family->lose_registers(bank);
}

void machine_suspend(void)
{
	struct bank *victim = clock_is_virtual() && one_in(2) ? &banks[random_below(nr_banks)] :
								nullptr;

	history_add("suspend, and %s", victim ? "stall" : "lose the registers");
	for (const struct bank *bank = banks; bank < banks + nr_banks; bank++) {
		disturbance_begin(bank, PAUSED);
		allowance_add(bank, bank->coarse_times ? COARSE_MOVE_NS : MOVE_NS);
	}
	machine_tally.suspends += suspend_machine("freeze", "freezer", while_suspended, victim);
	end_pause();
}

/* No driver can survive a fault between its check and its access, so keep its CPU busy. */
static void break_bank(const struct bank *bank, const char *how)
{
	pin_to_cpu(pmu_cpu(bank->pmu));
	history_add("%s, bank %d: %s", bank->pmu, bank->index, how);
	disturbance_begin(bank, BROKEN);
	is_any_broken = true;
}

void machine_lose_registers(const struct bank *bank)
{
	break_bank(bank, "registers lost");
	family->lose_registers(bank);
	machine_tally.resets++;
}

void machine_begin_outage(const struct bank *bank)
{
	if (!bank->outage)
		return;

	break_bank(bank, "outage");
	if (bank->outage == OUTAGE_POWER)
		disturbance_begin(bank, POWERED_OFF);
	family->set_outage(bank, true);
	is_out[bank - banks] = true;
	machine_tally.outages++;
}

void machine_repair(void (*read_all)(void))
{
	if (!is_any_broken)
		return;

	history_add("repair");
	is_any_broken = false;
	for (const struct bank *bank = banks; bank < banks + nr_banks; bank++) {
		if (!is_out[bank - banks])
			continue;
		family->set_outage(bank, false);
		is_out[bank - banks] = false;
		sleep_ms(bank->sleeps ? RETRY_MS : 0);
	}

	read_all();
	for (const struct bank *bank = banks; bank < banks + nr_banks; bank++)
		disturbance_end(bank, BROKEN, bank->sleeps ? 4 * GRACE_MS : 0);
	machine_note_power();
}
