// SPDX-License-Identifier: GPL-2.0
/* The guest's "traffic cm3..." commands. */
#include "qemu/osdep.h"
#include "cm3.h"

#define MAX_HZ		BIT_ULL(40)

static struct cm3_cluster *take_cluster(struct cm3 *cm, struct traffic_command *cmd)
{
	uint64_t id = traffic_number(cmd, "cluster", 0, cm->num_clusters - 1);

	cm3_counters_catch_up(&cm->clusters[id].counters);
	cm3_counters_update(&cm->clusters[id].counters);
	return &cm->clusters[id];
}

static void verb_inject(void *cm, struct traffic_command *cmd)
{
	struct cm3_cluster *cluster = take_cluster(cm, cmd);
	struct cm3_occurrence what = cm3_parse_occurrence(cmd);

	traffic_inject(&cluster->counters.sink, cmd, &what, sizeof(what));
}

static void verb_power(void *cm, struct traffic_command *cmd)
{
	enum { OFF, ON, CYCLE };
	static const char *const states[] = { "off", "on", "cycle", NULL };
	struct cm3_cluster *cluster = take_cluster(cm, cmd);
	int state = traffic_choice(cmd, "state", -1, states);

	if (state < 0)
		traffic_fail(cmd, "needs state=off, on or cycle");
	if (!traffic_accepted(cmd))
		return;
	if (state != ON)
		cm3_set_pwrup(cluster, false);
	if (state != OFF)
		cm3_set_pwrup(cluster, true);
}

static void verb_set(void *cm, struct traffic_command *cmd)
{
	struct cm3_cluster *cluster = take_cluster(cm, cmd);
	struct cm3_counters *counters = &cluster->counters;
	uint64_t hz = traffic_number(cmd, "hz", counters->hz, MAX_HZ);
	uint64_t regs[CM3_COUNTER_REGISTERS];

	for (int reg = 0; reg < CM3_COUNTER_REGISTERS; reg++) {
		bool wide = reg == CM3_QUAL0 || reg == CM3_QUAL1;

		regs[reg] = traffic_number(cmd, cm3_counter_register_names[reg],
					   counters->regs[reg], wide ? UINT64_MAX : UINT32_MAX);
	}
	regs[CM3_CTL] = deposit64(regs[CM3_CTL], 0, 4, counters->regs[CM3_CTL]);
	if (!cluster->powered && memcmp(regs, counters->regs, sizeof(regs)))
		traffic_fail(cmd, "cluster %u is powered down", cluster->id);
	if (!traffic_accepted(cmd))
		return;

	memcpy(counters->regs, regs, sizeof(regs));
	cm3_counters_set_clock(counters, hz);
	cm3_counters_update(counters);
}

static void verb_get(void *cm, struct traffic_command *cmd)
{
	const struct cm3_cluster *cluster = take_cluster(cm, cmd);
	const char *names[4 + CM3_COUNTER_REGISTERS + 1] = {
		"powered", "hz", "cycles", "redirects"
	};
	uint64_t values[4 + CM3_COUNTER_REGISTERS] = {
		cluster->powered, cluster->counters.hz, cluster->counters.cycles_counted,
		cluster->redirects
	};
	int index;

	for (int reg = 0; reg < CM3_COUNTER_REGISTERS; reg++) {
		names[4 + reg] = cm3_counter_register_names[reg];
		values[4 + reg] = cluster->counters.regs[reg];
	}
	index = traffic_choice(cmd, "name", -1, names);
	if (index < 0)
		traffic_fail(cmd, "needs name=NAME");
	if (traffic_accepted(cmd))
		traffic_reply(cmd, "%" PRIu64, values[index]);
}

static void take_choice(struct traffic_command *cmd, const char *name, bool *choice)
{
	*choice = traffic_number(cmd, name, *choice, 1);
}

static void verb_choose(void *opaque, struct traffic_command *cmd)
{
	struct cm3 *cm = opaque;
	struct cm3_choices choices = cm->choices;

	take_choice(cmd, "flag-at-wrap", &choices.flag_at_wrap);
	take_choice(cmd, "flag-returns", &choices.flag_returns);
	take_choice(cmd, "reset-needs-counton", &choices.reset_needs_counton);
	take_choice(cmd, "read-only-counts", &choices.read_only_counts);
	take_choice(cmd, "ignore-reserved", &choices.ignore_reserved);
	take_choice(cmd, "count-own-accesses", &choices.count_own_accesses);
	if (!traffic_accepted(cmd))
		return;

	for (unsigned int id = 0; id < cm->num_clusters; id++)
		cm3_counters_catch_up(&cm->clusters[id].counters);
	cm->choices = choices;
	for (unsigned int id = 0; id < cm->num_clusters; id++)
		cm3_counters_update(&cm->clusters[id].counters);
}

void cm3_commands_init(struct cm3 *cm)
{
	traffic_register("cm3", verb_inject, cm);
	traffic_register("cm3-power", verb_power, cm);
	traffic_register("cm3-set", verb_set, cm);
	traffic_register("cm3-get", verb_get, cm);
	traffic_register("cm3-choose", verb_choose, cm);
}
