/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What all models share: commands from the guest's "traffic" program, traffic
 * computed from virtual time, access counts and complaints.
 */
#ifndef HW_UNCORE_TRAFFIC_H
#define HW_UNCORE_TRAFFIC_H

/* One line from the guest: a verb, then key=value arguments. */
struct traffic_command;

typedef void traffic_handler(void *opaque, struct traffic_command *cmd);

void traffic_register(const char *verb, traffic_handler *handler, void *opaque);

/* Take an argument, or @fallback in its absence. A number above @max fails the command. */
uint64_t traffic_number(struct traffic_command *cmd, const char *key, uint64_t fallback,
			uint64_t max);
const char *traffic_word(struct traffic_command *cmd, const char *key, const char *fallback);
/* The same for one of the NULL-terminated @names, as its index. */
int traffic_choice(struct traffic_command *cmd, const char *key, int fallback,
		   const char *const *names);

/* Call before acting: false if the command has failed, or has an argument that nobody took. */
bool traffic_accepted(struct traffic_command *cmd);

G_GNUC_PRINTF(2, 3) void traffic_reply(struct traffic_command *cmd, const char *fmt, ...);
G_GNUC_PRINTF(2, 3) void traffic_fail(struct traffic_command *cmd, const char *fmt, ...);

/* The guest did something that real hardware would punish. This fails the run. */
G_GNUC_PRINTF(1, 2) void traffic_complain(const char *fmt, ...);

enum traffic_access {
	TRAFFIC_READ,
	TRAFFIC_WRITE,
	TRAFFIC_MAILBOX,
	TRAFFIC_ACCESS_KINDS
};

/* Add to what "traffic accesses" reports. */
void traffic_count_access(enum traffic_access kind);

/* Move the virtual clock on, while no CPU runs. Needs icount. */
void traffic_pass_time(uint64_t ns);

/* A block that traffic flows through. @attrs is the model's own description of that traffic. */
struct traffic_sink {
	/* Apply @amount occurrences to whichever counters select them now. */
	void (*deliver)(struct traffic_sink *sink, const void *attrs, uint64_t amount);
	/* Optional: the traffic changed, so times from traffic_eta() are out of date. */
	void (*changed)(struct traffic_sink *sink);
	GSList *streams;
};

/*
 * Finish a command by taking its amount, which is one of:
 *	count=N			a burst, now
 *	count=N after=K		a burst, just before the sink's access number K (0: the next)
 *	count=N hz=F		a burst now, and F times a second until "traffic stop"
 *	count=N hz=F frames=K	the same, until K bursts have passed
 *	rate=R			R a second, until "traffic stop"
 *	rate=R count=N		R a second, until N have passed
 * It calls traffic_accepted(), and copies @attrs.
 */
void traffic_inject(struct traffic_sink *sink, struct traffic_command *cmd,
		    const void *attrs, size_t size);

/* Deliver what is due. Needed before anything that looks at counters or changes the selection. */
void traffic_catch_up(struct traffic_sink *sink);

/* Call before each guest access to the sink: counts it, and catches up. */
void traffic_access(struct traffic_sink *sink, enum traffic_access kind);

/*
 * The virtual time at which the streams that @selects will have delivered
 * @amount more, or -1 for never. Catch up first.
 */
int64_t traffic_eta(struct traffic_sink *sink, uint64_t amount,
		    bool (*selects)(void *opaque, const void *attrs), void *opaque);

#endif
