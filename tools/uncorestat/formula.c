// SPDX-License-Identifier: GPL-2.0
#include <assert.h>
#include <string.h>

#include "formula.h"
#include "pmu.h"
#include "util.h"

constexpr int MAX_ADDENDS = 2;

static const struct formula {
	const char *name;
	int factor;
	const char *dividend[MAX_ADDENDS];
	const char *divisor[MAX_ADDENDS];
} formulas[] = {
#include "../perf/pmu-events/uncore_formulas.def"
};

static const struct formula *find(const char *name, const char *pmu)
{
	const struct formula *found = nullptr;

	for (size_t i = 0; i < ARRAY_SIZE(formulas); i++) {
		if (strcmp(formulas[i].name, name))
			continue;
		if (found && file_exists(PMU_DEVICES "/%s/events/%s", pmu, found->dividend[0]))
			break;
		found = &formulas[i];
	}
	assert(found);
	return found;
}

static unsigned int add_events(struct group *group, const char *const events[MAX_ADDENDS])
{
	unsigned int mask = 0;

	for (int i = 0; i < MAX_ADDENDS && events[i]; i++)
		mask |= BIT(group_add(group, events[i]));
	return mask;
}

struct term formula_bind(const char *name, struct group *group)
{
	const struct formula *formula = find(name, group->pmu);
	struct term term = { .factor = formula->factor };

	term.dividend = add_events(group, formula->dividend);
	term.divisor = add_events(group, formula->divisor);
	return term;
}
