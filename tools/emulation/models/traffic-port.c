// SPDX-License-Identifier: GPL-2.0
/*
 * The port through which a guest drives the models, prints, and gives its verdict.
 *
 * It is a page of text and then two doorbells, each rung with the text's length.
 * A command's reply replaces the text, and its doorbell reads 1 if it failed.
 */
#include "qemu/osdep.h"
#include "hw/core/cpu.h"
#include "exec/icount.h"
#include "hw/core/qdev-properties.h"
#include "qapi/error.h"
#include "qemu/cutils.h"
#include "qemu/seqlock.h"
#include "qemu/timer.h"
#include "system/address-spaces.h"
#include "system/cpu-timers-internal.h"
#include "system/memory.h"
#include "hw/uncore/traffic.h"

#define PORT_TEXT_SIZE		0x1000
#define DOORBELL_COMMAND	0
#define DOORBELL_PRINT		4
#define DOORBELLS_SIZE		8

/* Not 0 and 1, which QEMU also returns after a panic or an error of its own. */
#define EXIT_PASSED		80
#define EXIT_FAILED		81

#define MAX_COMPLAINTS_SHOWN	20

struct traffic_port {
	DeviceState parent;
	uint64_t address;
	MemoryRegion text;
	MemoryRegion doorbells;
	bool failed;
};

struct traffic_command {
	char **args;	/* an argument is emptied when it is taken */
	GString *reply;
	bool failed;
};

struct verb {
	traffic_handler *handler;
	void *opaque;
};

struct scheduled_command {
	QEMUTimer timer;
	char *line;
};

static GData *verbs;
static GSList *scheduled_commands;
static uint64_t accesses[TRAFFIC_ACCESS_KINDS];
static unsigned int complaints;

void traffic_register(const char *verb, traffic_handler *handler, void *opaque)
{
	struct verb entry = { handler, opaque };

	g_datalist_set_data(&verbs, verb, g_memdup2(&entry, sizeof(entry)));
}

void traffic_reply(struct traffic_command *cmd, const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	g_string_append_vprintf(cmd->reply, fmt, ap);
	va_end(ap);
}

void traffic_fail(struct traffic_command *cmd, const char *fmt, ...)
{
	va_list ap;

	if (cmd->failed)
		return;
	cmd->failed = true;
	va_start(ap, fmt);
	g_string_vprintf(cmd->reply, fmt, ap);
	va_end(ap);
}

const char *traffic_word(struct traffic_command *cmd, const char *key, const char *fallback)
{
	for (char **arg = cmd->args; *arg; arg++) {
		const char *rest;

		if (strstart(*arg, key, &rest) && *rest == '=') {
			**arg = '\0';
			return rest + 1;
		}
	}
	return fallback;
}

uint64_t traffic_number(struct traffic_command *cmd, const char *key, uint64_t fallback,
			uint64_t max)
{
	const char *word = traffic_word(cmd, key, NULL);
	uint64_t value;

	if (!word)
		return fallback;
	if (!parse_uint_full(word, 0, &value) && value <= max)
		return value;
	traffic_fail(cmd, "%s=%s: needs a number from 0 to %" PRIu64, key, word, max);
	return fallback;
}

int traffic_choice(struct traffic_command *cmd, const char *key, int fallback,
		   const char *const *names)
{
	const char *word = traffic_word(cmd, key, NULL);
	g_autofree char *list = NULL;

	if (!word)
		return fallback;
	for (int i = 0; names[i]; i++)
		if (!strcmp(word, names[i]))
			return i;
	list = g_strjoinv(", ", (char **)names);
	traffic_fail(cmd, "%s=%s: needs one of %s", key, word, list);
	return fallback;
}

bool traffic_accepted(struct traffic_command *cmd)
{
	for (char **arg = cmd->args; *arg; arg++)
		if (**arg)
			traffic_fail(cmd, "%s: unknown or repeated argument", *arg);
	return !cmd->failed;
}

void traffic_complain(const char *fmt, ...)
{
	g_autofree char *text = NULL;
	va_list ap;

	if (complaints++ >= MAX_COMPLAINTS_SHOWN)
		return;
	va_start(ap, fmt);
	text = g_strdup_vprintf(fmt, ap);
	va_end(ap);
	fprintf(stderr, "# model complaint: %s\n", text);
}

void traffic_count_access(enum traffic_access kind)
{
	accesses[kind]++;
}

void traffic_pass_time(uint64_t ns)
{
	seqlock_write_lock(&timers_state.vm_clock_seqlock, &timers_state.vm_clock_lock);
	qatomic_set(&timers_state.qemu_icount_bias, timers_state.qemu_icount_bias + ns);
	seqlock_write_unlock(&timers_state.vm_clock_seqlock, &timers_state.vm_clock_lock);
}

static void verb_stall(void *opaque, struct traffic_command *cmd)
{
	uint64_t ms = traffic_number(cmd, "ms", 0, UINT32_MAX);
	int64_t lead = icount_round(traffic_number(cmd, "lead-us", 0, 1000) * SCALE_US);

	if (!icount_enabled())
		traffic_fail(cmd, "CPUs can stall only with CLOCK=virtual");
	if (!traffic_accepted(cmd))
		return;
	traffic_pass_time(ms * SCALE_MS);

	/* The timers that are late now fire when this CPU's turn ends. */
	current_cpu->icount_budget += lead;
	current_cpu->icount_extra += lead;
}

static void verb_accesses(void *opaque, struct traffic_command *cmd)
{
	if (traffic_accepted(cmd))
		traffic_reply(cmd, "reads=%" PRIu64 " writes=%" PRIu64 " mailbox=%" PRIu64,
			      accesses[TRAFFIC_READ], accesses[TRAFFIC_WRITE],
			      accesses[TRAFFIC_MAILBOX]);
}

static void verb_instructions(void *opaque, struct traffic_command *cmd)
{
	if (!icount_enabled())
		traffic_fail(cmd, "instructions are counted only with CLOCK=virtual");
	if (traffic_accepted(cmd))
		traffic_reply(cmd, "%" PRId64, icount_get_raw());
}

/* For a test that provokes complaints on purpose. */
static void verb_forgive(void *opaque, struct traffic_command *cmd)
{
	if (!traffic_accepted(cmd))
		return;
	traffic_reply(cmd, "complaints=%u", complaints);
	complaints = 0;
}

static void verb_exit(void *opaque, struct traffic_command *cmd)
{
	uint64_t status = traffic_number(cmd, "status", 0, 255);

	if (traffic_accepted(cmd))
		_exit(status || complaints ? EXIT_FAILED : EXIT_PASSED);
}

static void list_verb(GQuark name, void *verb, void *reply)
{
	g_string_append_printf(reply, " %s", g_quark_to_string(name));
}

/* Returns false if the command failed. */
static bool run_line(const char *line, GString *reply)
{
	g_auto(GStrv) words = g_strsplit(line, " ", 0);
	struct verb *verb = words[0] ? g_datalist_get_data(&verbs, words[0]) : NULL;
	struct traffic_command cmd = { .args = words + 1, .reply = reply };

	if (verb) {
		verb->handler(verb->opaque, &cmd);
	} else {
		traffic_fail(&cmd, "'%s': this board has the commands", line);
		g_datalist_foreach(&verbs, list_verb, reply);
	}
	return !cmd.failed;
}

static void unschedule(void *opaque)
{
	struct scheduled_command *scheduled = opaque;

	timer_del(&scheduled->timer);
	g_free(scheduled->line);
	g_free(scheduled);
}

static void run_scheduled(void *opaque)
{
	struct scheduled_command *scheduled = opaque;
	g_autoptr(GString) reply = g_string_new("");

	scheduled_commands = g_slist_remove(scheduled_commands, scheduled);
	/* Nobody is waiting for the reply, so a failure has to fail the run. */
	if (!run_line(scheduled->line, reply))
		traffic_complain("later %s: %s", scheduled->line, reply->str);
	unschedule(scheduled);
}

/* later ms=N VERB [KEY=VALUE]... */
static void verb_later(void *opaque, struct traffic_command *cmd)
{
	struct scheduled_command *scheduled;
	uint64_t ms;

	if (g_strv_length(cmd->args) < 2 || !g_str_has_prefix(cmd->args[0], "ms=")) {
		traffic_fail(cmd, "needs ms=N, and then a command");
		return;
	}
	ms = traffic_number(cmd, "ms", 0, UINT32_MAX);
	if (cmd->failed)
		return;

	scheduled = g_new0(struct scheduled_command, 1);
	scheduled->line = g_strjoinv(" ", cmd->args + 1);
	scheduled_commands = g_slist_prepend(scheduled_commands, scheduled);
	timer_init_ns(&scheduled->timer, QEMU_CLOCK_VIRTUAL, run_scheduled, scheduled);
	timer_mod(&scheduled->timer, qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) + ms * SCALE_MS);
}

static void verb_cancel(void *opaque, struct traffic_command *cmd)
{
	if (!traffic_accepted(cmd))
		return;
	traffic_reply(cmd, "cancelled=%u", g_slist_length(scheduled_commands));
	g_clear_slist(&scheduled_commands, unschedule);
}

static void run_command(struct traffic_port *port, char *text, size_t length)
{
	g_autofree char *line = g_strndup(text, length);
	g_autoptr(GString) reply = g_string_new("");

	port->failed = !run_line(line, reply);
	pstrcpy(text, PORT_TEXT_SIZE, reply->str);
}

static uint64_t doorbell_read(void *opaque, hwaddr offset, unsigned int size)
{
	struct traffic_port *port = opaque;

	return port->failed;
}

static void doorbell_write(void *opaque, hwaddr offset, uint64_t value, unsigned int size)
{
	struct traffic_port *port = opaque;
	char *text = memory_region_get_ram_ptr(&port->text);
	size_t length = MIN(value, PORT_TEXT_SIZE);

	if (offset == DOORBELL_COMMAND)
		run_command(port, text, length);
	else if (offset == DOORBELL_PRINT && qemu_write_full(STDOUT_FILENO, text, length) < length)
		_exit(EXIT_FAILED);
}

static const MemoryRegionOps doorbell_ops = {
	.read = doorbell_read,
	.write = doorbell_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
};

static void port_realize(DeviceState *dev, Error **errp)
{
	struct traffic_port *port = container_of(dev, struct traffic_port, parent);
	MemoryRegion *memory = get_system_memory();

	memory_region_init_ram(&port->text, OBJECT(dev), "traffic-text", PORT_TEXT_SIZE,
			       &error_fatal);
	memory_region_init_io(&port->doorbells, OBJECT(dev), &doorbell_ops, port,
			      "traffic-doorbells", DOORBELLS_SIZE);
	memory_region_add_subregion_overlap(memory, port->address, &port->text, 1);
	memory_region_add_subregion_overlap(memory, port->address + PORT_TEXT_SIZE,
					    &port->doorbells, 1);

	traffic_register("accesses", verb_accesses, NULL);
	traffic_register("instructions", verb_instructions, NULL);
	traffic_register("stall", verb_stall, NULL);
	traffic_register("later", verb_later, NULL);
	traffic_register("cancel", verb_cancel, NULL);
	traffic_register("forgive", verb_forgive, NULL);
	traffic_register("exit", verb_exit, NULL);
}

static const Property port_properties[] = {
	DEFINE_PROP_UINT64("address", struct traffic_port, address, 0),
};

static void port_class_init(ObjectClass *class, const void *data)
{
	DEVICE_CLASS(class)->realize = port_realize;
	device_class_set_props(DEVICE_CLASS(class), port_properties);
}

static const TypeInfo port_types[] = {
	{
		.name = "traffic-port",
		.parent = TYPE_DEVICE,
		.instance_size = sizeof(struct traffic_port),
		.class_init = port_class_init,
	},
};

DEFINE_TYPES(port_types)
