// SPDX-License-Identifier: GPL-2.0
/* Injected traffic. Amounts follow from virtual time on demand, so no timer runs for them. */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "qemu/host-utils.h"
#include "qemu/module.h"
#include "qemu/timer.h"
#include "hw/uncore/traffic.h"

#define ENDLESS		UINT64_MAX
#define MAX_RATE	BIT_ULL(56)
#define MAX_FRAME_HZ	1000000

struct stream {
	int64_t start_ns;
	uint64_t rate;		/* for a steady stream */
	uint64_t frame_hz;	/* for one burst a frame */
	uint64_t per_frame;
	uint64_t total;
	uint64_t delivered;
	uint64_t accesses_to_wait;
	uint64_t attrs[];
};

static GSList *fed_sinks;

static int64_t now_ns(void)
{
	return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

/* The amount that @stream has produced by @time_ns. */
static uint64_t produced(const struct stream *stream, int64_t time_ns)
{
	__uint128_t age_ns = time_ns - stream->start_ns;
	__uint128_t frames = 1 + age_ns * stream->frame_hz / NANOSECONDS_PER_SECOND;

	if (stream->rate)
		return MIN(age_ns * stream->rate / NANOSECONDS_PER_SECOND, stream->total);
	if (stream->frame_hz)
		return MIN(frames * stream->per_frame, stream->total);
	return stream->accesses_to_wait ? 0 : stream->total;
}

void traffic_catch_up(struct traffic_sink *sink)
{
	int64_t now = now_ns();

	for (GSList *link = sink->streams, *next; link; link = next) {
		struct stream *stream = link->data;
		uint64_t due = produced(stream, now) - stream->delivered;

		next = link->next;
		stream->delivered += due;
		if (due)
			sink->deliver(sink, stream->attrs, due);
		if (stream->delivered == stream->total) {
			sink->streams = g_slist_delete_link(sink->streams, link);
			g_free(stream);
		}
	}
}

void traffic_access(struct traffic_sink *sink, enum traffic_access kind)
{
	traffic_count_access(kind);
	for (GSList *link = sink->streams; link; link = link->next) {
		struct stream *stream = link->data;

		if (stream->accesses_to_wait)
			stream->accesses_to_wait--;
	}
	traffic_catch_up(sink);
}

int64_t traffic_eta(struct traffic_sink *sink, uint64_t amount,
		    bool (*selects)(void *opaque, const void *attrs), void *opaque)
{
	const int64_t never = now_ns() + 365 * 86400 * NANOSECONDS_PER_SECOND;
	int64_t early = now_ns(), late = never;
	g_autoptr(GSList) selected = NULL;

	for (GSList *link = sink->streams; link; link = link->next)
		if (selects(opaque, ((struct stream *)link->data)->attrs))
			selected = g_slist_prepend(selected, link->data);

	/* Streams round down and can end, so bisect rather than divide. */
	while (selected && early < late) {
		int64_t middle = early + (late - early) / 2;
		__uint128_t sum = 0;

		for (GSList *link = selected; link; link = link->next) {
			struct stream *stream = link->data;

			sum += produced(stream, middle) - stream->delivered;
		}
		if (sum >= amount)
			late = middle;
		else
			early = middle + 1;
	}
	return late == never ? -1 : late;
}

static void notify(struct traffic_sink *sink)
{
	if (sink->changed)
		sink->changed(sink);
}

/* Returns false if the arguments are not one of the forms that traffic.h lists. */
static bool take_amount(struct stream *stream, struct traffic_command *cmd)
{
	uint64_t count = traffic_number(cmd, "count", ENDLESS, ENDLESS - 1);
	uint64_t frames;

	stream->total = count;
	stream->rate = traffic_number(cmd, "rate", 0, MAX_RATE);
	stream->frame_hz = traffic_number(cmd, "hz", 0, MAX_FRAME_HZ);
	stream->accesses_to_wait = traffic_number(cmd, "after", -1, UINT32_MAX) + 1;

	if (stream->rate)
		return !stream->frame_hz && !stream->accesses_to_wait;
	if (!stream->frame_hz)
		return count != ENDLESS;

	frames = traffic_number(cmd, "frames", ENDLESS, ENDLESS - 1);
	stream->per_frame = count;
	stream->total = MIN((__uint128_t)count * frames, ENDLESS);
	return count != ENDLESS && !stream->accesses_to_wait;
}

void traffic_inject(struct traffic_sink *sink, struct traffic_command *cmd,
		    const void *attrs, size_t size)
{
	g_autofree struct stream *stream = g_malloc0(sizeof(*stream) + size);

	stream->start_ns = now_ns();
	memcpy(stream->attrs, attrs, size);
	if (!take_amount(stream, cmd))
		traffic_fail(cmd,
			     "needs count=N [after=K], count=N hz=F [frames=K] or rate=R [count=N], with F and R above 0");
	if (!traffic_accepted(cmd))
		return;
	if (!g_slist_find(fed_sinks, sink))
		fed_sinks = g_slist_prepend(fed_sinks, sink);
	sink->streams = g_slist_append(sink->streams, g_steal_pointer(&stream));
	traffic_catch_up(sink);
	notify(sink);
}

static void verb_stop(void *opaque, struct traffic_command *cmd)
{
	if (!traffic_accepted(cmd))
		return;
	for (GSList *link = fed_sinks; link; link = link->next) {
		struct traffic_sink *sink = link->data;

		traffic_catch_up(sink);
		g_clear_slist(&sink->streams, g_free);
		notify(sink);
	}
	g_clear_slist(&fed_sinks, NULL);
}

static void register_stop(void)
{
	traffic_register("stop", verb_stop, NULL);
}

type_init(register_stop)
