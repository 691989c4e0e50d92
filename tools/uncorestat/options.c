// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "options.h"
#include "util.h"

static const char usage[] =
	"Usage: uncorestat [OPTION]... [INTERVAL [COUNT]]\n"
	"       uncorestat [OPTION]... -- COMMAND...\n"
	"       uncorestat --check [--long]\n"
	"Show the memory, cache and bus traffic of a Kunpeng, a Raspberry Pi or a MIPS CM3:\n"
	"every INTERVAL (1 second by default; or 0.5, 100ms, 5m), or once for a COMMAND.\n"
	"\n"
	"  -v, --verbose       add each channel and L3 cache, or each bus and its stalls\n"
	"  --only GLOB,...     count and show only the rows that match\n"
	"  --minus-idle        first measure the idle machine for a second, and subtract that\n"
	"  --calibrate         on a Pi, measure the size of the CPU's beats, to show its MB/s\n"
	"  --json              print one JSON object on one line for each interval\n"
	"  --csv               print a line of CSV for each row and interval\n"
	"  --prometheus FILE   keep FILE up to date for node_exporter's textfile collector\n"
	"  --check             say what keeps this machine from counting, then test its PMUs\n"
	"  --long              with --check: go on until counters have wrapped\n"
	"  -h, --help          print this\n"
	"\n"
	"A figure after ~ is estimated from the share of the time that was seen. A - is unknown.\n";

/* Beyond the letters, so that only -v and -h are short options */
enum { ONLY = 256, MINUS_IDLE, CALIBRATE, JSON, CSV, PROMETHEUS, CHECK, LONG };

static const struct option long_options[] = {
	{ "verbose", no_argument, nullptr, 'v' },
	{ "help", no_argument, nullptr, 'h' },
	{ "only", required_argument, nullptr, ONLY },
	{ "minus-idle", no_argument, nullptr, MINUS_IDLE },
	{ "calibrate", no_argument, nullptr, CALIBRATE },
	{ "json", no_argument, nullptr, JSON },
	{ "csv", no_argument, nullptr, CSV },
	{ "prometheus", required_argument, nullptr, PROMETHEUS },
	{ "check", no_argument, nullptr, CHECK },
	{ "long", no_argument, nullptr, LONG },
	{ }
};

static const struct {
	const char *suffix;
	double seconds;
} time_units[] = {
	{ "", 1 }, { "s", 1 }, { "ms", 0.001 }, { "m", 60 }, { "h", 3600 },
};

constexpr double MIN_INTERVAL_SECONDS = 0.001;
constexpr double MAX_INTERVAL_SECONDS = 7 * 24 * 3600;

[[noreturn, gnu::format(printf, 1, 2)]]
static void refuse(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vwarnx(fmt, args);
	va_end(args);
	fputs("Try 'uncorestat --help'.\n", stderr);
	exit(EXIT_USAGE);
}

static int64_t parse_interval(const char *text)
{
	char *suffix;
	double number = strtod(text, &suffix);

	if (suffix == text)
		refuse("bad interval '%s': give seconds, or put -- before a command", text);

	for (size_t i = 0; i < ARRAY_SIZE(time_units); i++) {
		double seconds = number * time_units[i].seconds;

		if (!strcmp(suffix, time_units[i].suffix) &&
		    seconds >= MIN_INTERVAL_SECONDS && seconds <= MAX_INTERVAL_SECONDS)
			return seconds * NS_PER_SECOND;
	}
	refuse("bad interval '%s': give a time from 1ms to a week, such as 2, 0.5 or 100ms", text);
}

static long long parse_count(const char *text)
{
	long long count;
	char *rest;

	errno = 0;
	count = strtoll(text, &rest, 10);
	if (errno || *rest || count < 1)
		refuse("bad count '%s': give a whole number from 1 up", text);
	return count;
}

static void take_operand(struct options *options, const char *text)
{
	if (!options->interval)
		options->interval = parse_interval(text);
	else if (!options->count)
		options->count = parse_count(text);
	else
		refuse("unexpected '%s' after the interval and the count", text);
}

static void take_globs(struct options *options, const char *text)
{
	for (char *rest = must_have(strdup(text)); rest;) {
		options->globs = must_have(reallocarray(options->globs, options->nr_globs + 1,
							sizeof(*options->globs)));
		options->globs[options->nr_globs++] = strsep(&rest, ",");
	}
}

static void take_format(struct options *options, enum format format)
{
	if (options->format != FORMAT_TABLE && options->format != format)
		refuse("--json and --csv cannot be used together");
	options->format = format;
}

/* @word is the argument that getopt_long() was looking at. */
static void take_option(struct options *options, int option, const char *word)
{
	switch (option) {
	case 1:
		take_operand(options, optarg);
		break;
	case 'v':
		options->verbose = true;
		break;
	case 'h':
		fputs(usage, stdout);
		exit(EXIT_SUCCESS);
	case ONLY:
		take_globs(options, optarg);
		break;
	case MINUS_IDLE:
		options->minus_idle = true;
		break;
	case CALIBRATE:
		options->calibrate = true;
		break;
	case JSON:
		take_format(options, FORMAT_JSON);
		break;
	case CSV:
		take_format(options, FORMAT_CSV);
		break;
	case PROMETHEUS:
		options->prometheus_file = optarg;
		break;
	case CHECK:
		options->check = true;
		break;
	case LONG:
		options->long_check = true;
		break;
	case ':':
		refuse("the option '%s' needs a value", word);
	default:
		/* A negative number gets the message for an interval or a count. */
		if (isdigit(word[1]) || word[1] == '.')
			take_operand(options, word);
		refuse("unknown option '%s'", word);
	}
}

struct options options_parse(int argc, char **argv)
{
	const char *word = argv[optind], *not_for_check = nullptr;
	struct options options = { };
	int option;

	/* The "-" keeps the words in order, so that only those after "--" are left. */
	while ((option = getopt_long(argc, argv, "-:vh", long_options, nullptr)) != -1) {
		take_option(&options, option, word);
		if (option != CHECK && option != LONG)
			not_for_check = word;
		word = argv[optind];
	}

	if (word && optind == argc)
		refuse("'--' needs a command after it");
	if (word)
		options.command = argv + optind;
	if (options.command && options.interval)
		refuse("a command gets one summary, so it takes no interval");
	if (options.check && not_for_check)
		refuse("'%s' cannot be used with --check", not_for_check);
	if (options.long_check && !options.check)
		refuse("'--long' is only for --check");

	if (!options.interval)
		options.interval = NS_PER_SECOND;
	if (options.prometheus_file && options.format == FORMAT_TABLE)
		options.format = FORMAT_NONE;
	return options;
}
