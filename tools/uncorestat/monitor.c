// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "command.h"
#include "monitor.h"
#include "output.h"
#include "util.h"

constexpr int64_t IDLE_NS = NS_PER_SECOND;

enum outcome { GO_ON, STOP, FAILED };

static atomic_bool is_publishing, must_stop;

/* Ending in the midst of the output would leave half a line, or a draft of a file. */
static void stop(int)
{
	if (!is_publishing)
		_exit(EXIT_SUCCESS);
	must_stop = true;
}

/* Without SA_RESTART, this also ends a write to a reader that is stuck. */
static void stop_on(int signal)
{
	sigaction(signal, &(struct sigaction){ .sa_handler = stop }, nullptr);
}

static enum outcome print(const struct table *table, const struct options *options)
{
	switch (options->format) {
	case FORMAT_TABLE:
		print_table(table, !options->command);
		if (options->command)
			printf("%.3f seconds\n", table->seconds);
		break;
	case FORMAT_JSON:
		print_json(table);
		break;
	case FORMAT_CSV:
		print_csv(table);
		break;
	case FORMAT_NONE:
		break;
	}

	if (!fflush(stdout) && !ferror(stdout))
		return GO_ON;
	if (errno == EPIPE || must_stop)
		return STOP;
	warn("cannot write the output");
	return FAILED;
}

/* A disk that is full for a while must not end a service, so only the last write counts. */
static enum outcome publish(const struct table *table, const struct options *options, bool is_last)
{
	const char *file = options->prometheus_file;
	bool has_failed;
	enum outcome outcome;

	is_publishing = true;
	has_failed = file && !prometheus_write(file, table) && is_last;
	outcome = print(table, options);
	is_publishing = false;

	if (has_failed || outcome == FAILED)
		return FAILED;
	return must_stop || is_last ? STOP : outcome;
}

/* Returns false, without waiting any longer, if the reader of @output has gone. */
static bool sleep_until(int64_t deadline, int output)
{
	struct pollfd reader = { .fd = output };
	int64_t left;

	while ((left = deadline - now_ns()) > 0) {
		struct timespec time = { left / NS_PER_SECOND, left % NS_PER_SECOND };

		if (ppoll(&reader, 1, &time, nullptr) > 0)
			return false;
	}
	return true;
}

static int watch(struct table *table, const struct options *options)
{
	int output = options->format == FORMAT_NONE ? -1 : STDOUT_FILENO;
	int64_t deadline = table->ended_at;
	enum outcome outcome = GO_ON;

	signal(SIGPIPE, SIG_IGN);
	for (long long nth = 1; outcome == GO_ON; nth++) {
		/* Keep to the beat, but do not rush through intervals that a pause has cost. */
		deadline += options->interval;
		if (deadline < table->ended_at + options->interval / 2)
			deadline = table->ended_at + options->interval;
		if (!sleep_until(deadline, output))
			break;

		table_update(table);
		outcome = publish(table, options, nth == options->count);
	}
	return outcome == FAILED ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int summarize(struct table *table, const struct options *options)
{
	int status = command_run(options->command);

	table_update(table);
	signal(SIGPIPE, SIG_IGN);
	if (publish(table, options, true) == FAILED && !status)
		return EXIT_FAILURE;
	return status;
}

int monitor(struct table *table, const struct options *options)
{
	/* An interval goes out in one write, so a terminal does not flicker. */
	static char buffer[1 << 16];

	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	if (!options->command) {
		stop_on(SIGINT);
		stop_on(SIGTERM);
	}

	if (options->minus_idle) {
		sleep_until(table->ended_at + IDLE_NS, -1);
		table_update(table);
		table_take_as_idle(table);
	}
	return options->command ? summarize(table, options) : watch(table, options);
}
