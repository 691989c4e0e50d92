// SPDX-License-Identifier: GPL-2.0
/* Every event and filter of a Raspberry Pi counts its own traffic, and nothing else. */

#include <glob.h>

#include "kselftest_harness.h"
#include "lib/vpu.h"

BEFORE_TESTS(need_pmu("rpi"); stay_on_owner_cpu());

/* Above any event's own amount, so that it shows in a peak too; but within RPEND's 8 bits */
constexpr int NOISE = 200;

static const int transfers[] = { ATRANS, WTRANS, RTRANS, RATRANS };

static int nr_transfers(void)
{
	return rpi_chip()->nr_counters > RATRANS ? 4 : 3;
}

static int amount(int counter)
{
	return 100 + 7 * counter;
}

static void load(int monitor, int bus, int master, bool own)
{
	for (int counter = 0; counter < rpi_chip()->nr_counters; counter++)
		rpi_burst(monitor, bus, master, counter, own ? amount(counter) : NOISE);
}

static void load_all_buses(int own_monitor, int own_bus, int master)
{
	for (int monitor = 0; monitor < RPI_MONITORS; monitor++)
		for (int bus = 0; bus < rpi_chip()->nr_buses[monitor]; bus++)
			load(monitor, bus, master, monitor == own_monitor && bus == own_bus);
}

static void expect_count(struct __test_metadata *_metadata, int fd, const char *stem, int counter)
{
	struct reading reading = final_reading(fd);

	EXPECT_EQ(amount(counter), reading.count)
		TH_LOG("%s_%s", stem, rpi_suffixes[counter]);
	EXPECT_EQ(reading.enabled, reading.running);
	close(fd);
}

/* The layout of the posted driver, which users have in their scripts as config= */
static uint64_t posted_config(int monitor, int bus, int counter)
{
	return monitor << 9 | bus << 4 | counter;
}

static uint64_t config_of(const char *stem, int counter)
{
	struct perf_event_attr attr;

	event_parse(&attr, RPI_PMU "/%s_%s/", stem, rpi_suffixes[counter]);
	return attr.config;
}

static void check_bus(struct __test_metadata *_metadata, int monitor, int bus)
{
	const char *stem = rpi_chip()->buses[monitor][bus];
	int fds[RATRANS + 1];

	for (int counter = 0; counter < rpi_chip()->nr_counters; counter++) {
		const char *suffix = rpi_suffixes[counter];

		ASSERT_EQ(posted_config(monitor, bus, counter), config_of(stem, counter));
		fds[counter] = rpi_open("%s_%s", stem, suffix);

		/* An emulated CPU that stayed busy would make the start late. */
		sleep_ms(2);
	}
	settle();
	load_all_buses(monitor, bus, bus);
	for (int counter = 0; counter < rpi_chip()->nr_counters; counter++)
		expect_count(_metadata, fds[counter], stem, counter);
	traffic("stop");
}

TEST(system_buses)
{
	for (int bus = 0; bus < rpi_chip()->nr_buses[RPI_SYSTEM]; bus++)
		check_bus(_metadata, RPI_SYSTEM, bus);
}

TEST(vpu_buses)
{
	for (int bus = 0; bus < rpi_chip()->nr_buses[RPI_VPU]; bus++)
		check_bus(_metadata, RPI_VPU, bus);
}

TEST(devices)
{
	for (const struct rpi_device *device = rpi_chip()->devices; device->name; device++) {
		bool has_master = device->master != RPI_OWN_IDS;
		int bus = rpi_bus(device->bus), fds[4];

		for (int i = 0; i < nr_transfers(); i++) {
			EXPECT_EQ(posted_config(RPI_SYSTEM, bus, transfers[i]) |
				  (has_master ? device->master + 1 : 0) << 17,
				  config_of(device->name, transfers[i]));
			fds[i] = rpi_open("%s_%s", device->name, rpi_suffixes[transfers[i]]);
		}
		load_all_buses(RPI_SYSTEM, bus, has_master ? device->master : 23);
		for (int master = 0; master < rpi_chip()->nr_masters; master++)
			if (has_master && master != device->master)
				load(RPI_SYSTEM, bus, master, false);
		for (int i = 0; i < nr_transfers(); i++)
			expect_count(_metadata, fds[i], device->name, transfers[i]);
		traffic("stop");
	}
}

static void check_bytes(struct __test_metadata *_metadata, const char *stem, char way)
{
	char beats[64];

	snprintf(beats, sizeof(beats), "%s", file_text(RPI_EVENTS "/%s_%ctrans", stem, way));
	EXPECT_STREQ(beats, file_text(RPI_EVENTS "/%s_%cbytes", stem, way) ?: stem);
	EXPECT_STREQ("16", file_text(RPI_EVENTS "/%s_%cbytes.scale", stem, way) ?: stem);
	EXPECT_STREQ("Bytes", file_text(RPI_EVENTS "/%s_%cbytes.unit", stem, way) ?: stem);
}

/* Performance Co-Pilot, for one, takes every value as hexadecimal. */
TEST(values_are_hexadecimal)
{
	glob_t files;

	ASSERT_EQ(0, glob(RPI_EVENTS "/*", 0, nullptr, &files));
	for (int i = 0; i < files.gl_pathc; i++) {
		const char *text = file_text("%s", files.gl_pathv[i]);

		for (const char *at = text; (at = strchr(at, '=')); at++)
			ASSERT_EQ(0, strncmp(at, "=0x", 3))
				TH_LOG("%s: %s", files.gl_pathv[i], text);
	}
}

TEST(no_other_events_but_bytes_where_a_beat_was_measured)
{
	const char *measured = rpi_is("bcm2711") ? "arm_uc" : "sd_dma";
	int expected = rpi_chip()->nr_posted_events, with_scale = 0, listed = 0, scales = 0;
	const char *stems[8];
	glob_t files;

	if (rpi_bus(measured) >= 0)
		stems[with_scale++] = measured;
	for (const struct rpi_device *device = rpi_chip()->devices; device->name; device++) {
		expected += nr_transfers();
		if (!strcmp(device->bus, measured))
			stems[with_scale++] = device->name;
	}
	for (int i = 0; i < with_scale; i++) {
		check_bytes(_metadata, stems[i], 'r');
		check_bytes(_metadata, stems[i], 'w');
	}

	ASSERT_EQ(0, glob(RPI_EVENTS "/*", 0, nullptr, &files));
	for (int i = 0; i < files.gl_pathc; i++) {
		listed += !strchr(files.gl_pathv[i], '.');
		scales += !!strstr(files.gl_pathv[i], ".scale");
	}
	EXPECT_EQ(expected + 2 * with_scale, listed);
	EXPECT_EQ(2 * with_scale, scales);
}

static void check_masters(struct __test_metadata *_metadata, int monitor)
{
	const int bus = 1, masters = rpi_chip()->nr_masters;
	int all = rpi_open("monitor=%d,bus=%d,counter=%d,filter=0", monitor, bus, RTRANS);
	uint64_t total = 0;

	for (int wanted = 0; wanted < masters; wanted++) {
		int fd = rpi_open("monitor=%d,bus=%d,counter=%d,filter=%d%s", monitor, bus, RTRANS,
				  wanted, wanted ? "" : ",filter_en=1");

		settle();
		for (int master = 0; master < masters; master++) {
			traffic("axi monitor=%d bus=%d master=%d subid=%d counter=rtrans count=%d",
				monitor, bus, master, wanted % 8, 1000 + master);
			total += 1000 + master;
		}
		EXPECT_EQ(1000 + wanted, final_reading(fd).count);
		close(fd);
	}
	EXPECT_EQ(total, final_reading(all).count);
}

TEST(system_masters)
{
	check_masters(_metadata, RPI_SYSTEM);
}

TEST(vpu_masters)
{
	check_masters(_metadata, RPI_VPU);
}

TEST(identifier_and_posted_formats)
{
	const char *path = PMU_DEVICES "/" RPI_PMU;

	EXPECT_STREQ(rpi_chip()->identifier, file_text("%s/identifier", path) ?: "");
	EXPECT_STREQ("config:0-3", file_text("%s/format/counter", path) ?: "");
	EXPECT_STREQ("config:4-8", file_text("%s/format/bus", path) ?: "");
	EXPECT_STREQ("config:9-9", file_text("%s/format/monitor", path) ?: "");
	EXPECT_STREQ("config:10-15", file_text("%s/format/filter", path) ?: "");
}

TEST_HARNESS_MAIN
