// SPDX-License-Identifier: GPL-2.0
/* The attributes of each event, and whether a qualifier lets an occurrence through. */
#include "qemu/osdep.h"
#include "cm3.h"

enum group_kind {
	MASK,		/* a bit for each attribute */
	VALUE,		/* the number of one attribute */
	VALUE_OR_ALL,	/* the same, unless the bit below it is set */
	RESERVED,	/* must be ones */
};

struct group {
	const char *name;
	unsigned int first;
	unsigned int last;
	enum group_kind kind;
	unsigned int fallback;
};

static const struct group cm_request[] = {
	{ "port", 0, 9 },
	{ "thread", 10, 13 },
	{ "target", 14, 15 },
	{ "command", 16, 39 },
	{ "cca", 40, 42 },
	{ "size", 43, 44 },
	{ "l1", 45, 47 },
	{ "l2", 48, 51 },
	{ "lock", 52, 53 },
	{ "eviction", 54, 56 },
	{ "bank", 57, 58 },
	{ "scheduler", 59, 60 },
	{ "reserved", 61, 63, RESERVED },
	{ }
};

static const struct group iocu_request[] = {
	{ "iocu", 0, 2, VALUE },
	{ "direction", 3, 7 },
	{ "bytes", 8, 15 },
	{ "beats", 16, 24 },
	{ "alignment", 25, 26 },
	{ "prefetch", 27, 28 },
	{ "device", 30, 35, VALUE_OR_ALL },
	{ "transaction", 37, 41, VALUE_OR_ALL },
	{ }
};

static const struct group memory_request[] = {
	{ "direction", 0, 1 },
	{ "bytes", 2, 9 },
	{ "length", 10, 17 },
	{ "cca", 18, 21 },
	{ "port", 22, 29 },
	{ "reserved", 30, 31, RESERVED },
	{ "thread", 32, 35 },
	{ "code", 36, 37 },
	{ "prefetch", 38, 39 },
	{ "guest", 41, 45, VALUE_OR_ALL },
	{ }
};

static const struct group axi_cycle[] = {
	{ "valid", 0, 1, MASK, 1 },
	{ "ready", 2, 3, MASK, 1 },
	{ "channel", 4, 6, VALUE },
	{ }
};

static const struct group dropped_message[] = {
	{ "port", 0, 5 },
	{ "type", 6, 7 },
	{ }
};

static const struct group no_groups[] = { { } };

#define EVENT_CM_REQUEST	0x01
#define REQUEST_THREAD_SHIFT	10
#define REQUEST_REGISTER_BUS	BIT_ULL(15)
#define REQUEST_REG_READ	BIT_ULL(32)
#define REQUEST_REG_WRITE	BIT_ULL(33)

static const struct group *groups_of(unsigned int event)
{
	switch (event) {
	case EVENT_CM_REQUEST:
		return cm_request;
	case 0x02:
		return iocu_request;
	case 0x03:
		return memory_request;
	case 0x07 ... 0x0f:
		return axi_cycle;
	case 0x11:
		return dropped_message;
	default:
		return no_groups;
	}
}

static unsigned int width(const struct group *group)
{
	return group->last - group->first + 1;
}

static uint64_t field(const struct group *group, uint64_t bits)
{
	return extract64(bits, group->first, width(group));
}

static bool passes(const struct group *group, uint64_t attrs, uint64_t qualifier,
		   bool ignore_reserved)
{
	uint64_t has = field(group, attrs), wants = field(group, qualifier);

	switch (group->kind) {
	case MASK:
		return wants & (has ?: BIT(group->fallback));
	case VALUE:
		return wants == has;
	case VALUE_OR_ALL:
		return wants == has || (qualifier & BIT_ULL(group->first - 1));
	default:
		return ignore_reserved || wants == field(group, -1);
	}
}

bool cm3_qualifies(const struct cm3_occurrence *what, uint64_t qualifier, bool ignore_reserved)
{
	for (const struct group *group = groups_of(what->event); group->name; group++)
		if (!passes(group, what->attrs, qualifier, ignore_reserved))
			return false;
	return true;
}

static uint64_t parse_group(struct traffic_command *cmd, const struct group *group, uint64_t given)
{
	uint64_t bit;

	if (group->kind != MASK)
		return traffic_number(cmd, group->name, given, field(group, -1));

	bit = traffic_number(cmd, group->name, -1, width(group) - 1);
	if (bit != -1)
		return BIT_ULL(bit);
	if (ctpop64(given) > 1)
		traffic_fail(cmd, "attrs: more than one bit in the group %s", group->name);
	return given;
}

struct cm3_occurrence cm3_parse_occurrence(struct traffic_command *cmd)
{
	struct cm3_occurrence what = {
		.event = traffic_number(cmd, "event", 0, CM3_EVENT_CYCLES),
		.attrs = traffic_number(cmd, "attrs", 0, UINT64_MAX),
	};

	if (!what.event)
		traffic_fail(cmd, "needs event=N, from 0x1 to %#x", CM3_EVENT_CYCLES);
	for (const struct group *group = groups_of(what.event); group->name; group++)
		if (group->kind != RESERVED)
			what.attrs = deposit64(what.attrs, group->first, width(group),
					       parse_group(cmd, group, field(group, what.attrs)));
	return what;
}

/* The request that @access itself makes of the CM. Cores take the low port numbers. */
struct cm3_occurrence cm3_register_request(const struct cm3_access *access)
{
	return (struct cm3_occurrence) {
		.event = EVENT_CM_REQUEST,
		.attrs = BIT_ULL(access->by->core->id) |
			 BIT_ULL(REQUEST_THREAD_SHIFT + access->by->id) | REQUEST_REGISTER_BUS |
			 (access->write ? REQUEST_REG_WRITE : REQUEST_REG_READ),
	};
}
