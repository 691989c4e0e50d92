// SPDX-License-Identifier: GPL-2.0
/* What users can ask for: formats, their decoding, and the named events. */

#include <linux/bitfield.h>
#include <linux/sprintf.h>

#include "rpi_axi.h"

enum { COUNTER, BUS, MONITOR, FILTER, FILTER_EN, DEVICE };

const struct uncore_format rpi_axi_formats[] = {
	[COUNTER]   = { "counter", 0, GENMASK(3, 0) },
	[BUS]       = { "bus", 0, GENMASK(8, 4) },
	[MONITOR]   = { "monitor", 0, BIT(9), "config:9-9" },
	[FILTER]    = { "filter", 0, GENMASK(15, 10) },
	/* This makes filter=0 mean master 0, instead of all masters. */
	[FILTER_EN] = { "filter_en", 0, BIT(16) },
	/*
	 * The master of a device's event, plus 1. It needs a field of its own, as perf
	 * would OR a user's filter= into that of the event, and so select a third master.
	 */
	[DEVICE]    = { "device", 0, GENMASK(23, 17) },
	{ }
};

static unsigned int field_of(const struct perf_event_attr *attr, unsigned int format)
{
	return uncore_field(attr, &rpi_axi_formats[format]);
}

/* Add the event's master, if it has one, to the control word in @request. */
static int decode_master(const struct rpi_axi_layout *layout, const struct rpi_axi_bus *bus,
			 const struct perf_event_attr *attr, struct uncore_request *request)
{
	unsigned int shift = __ffs(layout->master_field);
	unsigned int filter = field_of(attr, FILTER), device = field_of(attr, DEVICE);
	unsigned int master = device ? device - 1 : filter;
	bool has_filter = filter || field_of(attr, FILTER_EN);

	if (!has_filter && !device)
		return 0;

	if (has_filter && filter != master)
		return uncore_refuse(request, -EINVAL,
				     "filter=%u, but this event is for master %u; use the bus's event",
				     filter, master);
	if (bus->has_own_ids)
		return uncore_refuse(request, -EINVAL,
				     "filter=%u, but the bus %s has one master, whose IDs mean nothing; use no filter",
				     master, bus->name);
	if (master > layout->master_field >> shift)
		return uncore_refuse(request, -EINVAL,
				     "%s=%u selects master %u, but this chip has masters 0 to %u",
				     device ? "device" : "filter", device ?: filter, master,
				     layout->master_field >> shift);

	request->code |= RPI_AXI_CTRL_FILTER | layout->match_bits | master << shift;
	return 0;
}

int rpi_axi_decode(struct uncore_pmu_desc *pmu, const struct perf_event_attr *attr,
		   struct uncore_request *request)
{
	struct rpi_axi *axi = to_rpi_axi(pmu);
	unsigned int monitor = field_of(attr, MONITOR);
	unsigned int counter = field_of(attr, COUNTER);
	unsigned int bus = field_of(attr, BUS);
	const struct rpi_axi_layout *layout = &axi->chip->layouts[monitor];

	if (!READ_ONCE(axi->monitors[monitor]->is_reachable))
		return uncore_refuse(request, -EINVAL,
				     "monitor=1 is the VPU's, which the firmware does not serve; the kernel log says why");
	if (bus >= layout->nr_buses)
		return uncore_refuse(request, -EINVAL, "bus=%u, but monitor %u has buses 0 to %u",
				     bus, monitor, layout->nr_buses - 1);
	if (counter >= axi->chip->nr_types)
		return uncore_refuse(request, -EINVAL,
				     "counter=%u, but this chip has counters 0 to %u",
				     counter, axi->chip->nr_types - 1);

	request->bank = &axi->monitors[monitor]->bank;
	request->slots = RPI_AXI_ALL_WATCHERS;
	request->counter = counter;
	request->code = RPI_AXI_CTRL_ENABLE | FIELD_PREP(RPI_AXI_CTRL_BUS, bus);
	return decode_master(layout, &layout->buses[bus], attr, request);
}

/*
 * An event's name is that of a bus or a device, and then one of these. A device
 * gets only the counters to which a filter is known to apply.
 */
static const struct suffix {
	const char *text;
	enum rpi_axi_counter counter;
	bool for_devices;
	bool in_bytes;
} suffixes[] = {
	{ "atwait",	RPI_AXI_ATWAIT },
	{ "atrans",	RPI_AXI_ATRANS, .for_devices = true },
	{ "amax",	RPI_AXI_AMAX },
	{ "wwait",	RPI_AXI_WWAIT },
	{ "wtrans",	RPI_AXI_WTRANS, .for_devices = true },
	{ "wbytes",	RPI_AXI_WTRANS, .for_devices = true, .in_bytes = true },
	{ "wmax",	RPI_AXI_WMAX },
	{ "rwait",	RPI_AXI_RWAIT },
	{ "rtrans",	RPI_AXI_RTRANS, .for_devices = true },
	{ "rbytes",	RPI_AXI_RTRANS, .for_devices = true, .in_bytes = true },
	{ "rmax",	RPI_AXI_RMAX },
	{ "rpend",	RPI_AXI_RPEND },
	{ "ratrans",	RPI_AXI_RATRANS, .for_devices = true },
};

static int add_event(struct rpi_axi *axi, unsigned int monitor, unsigned int bus,
		     const struct rpi_axi_device *device, const struct suffix *suffix)
{
	const struct rpi_axi_bus *info = &axi->chip->layouts[monitor].buses[bus];
	struct uncore_pmu_desc *pmu = &axi->pmu;
	char name[32], master[16] = "";
	int err;

	if (suffix->counter >= axi->chip->nr_types || (device && !suffix->for_devices) ||
	    (suffix->in_bytes && !info->beat_bytes))
		return 0;

	snprintf(name, sizeof(name), "%s_%s", device ? device->name : info->name, suffix->text);

	/* Some tools take these values as hexadecimal, whether or not they have the prefix. */
	if (device && device->master != RPI_AXI_ANY_MASTER)
		snprintf(master, sizeof(master), ",device=0x%x", device->master + 1);
	err = uncore_pmu_add_event(pmu, name, "", "monitor=0x%x,bus=0x%x,counter=0x%x%s",
				   monitor, bus, suffix->counter, master);
	if (err)
		return err;

	if (suffix->in_bytes)
		return uncore_pmu_add_event(pmu, name, ".scale", "%u", info->beat_bytes) ?:
		       uncore_pmu_add_event(pmu, name, ".unit", "Bytes");
	if (axi->chip->types[suffix->counter].kind != UNCORE_SUM)
		return uncore_pmu_add_event(pmu, name, ".snapshot", "1");
	return 0;
}

static int add_events(struct rpi_axi *axi, unsigned int monitor, unsigned int bus,
		      const struct rpi_axi_device *device)
{
	int err = 0;

	for (int i = 0; !err && i < ARRAY_SIZE(suffixes); i++)
		err = add_event(axi, monitor, bus, device, &suffixes[i]);
	return err;
}

/* Accept events for a monitor, and list their names. */
int rpi_axi_publish(struct rpi_axi *axi, unsigned int monitor)
{
	const struct rpi_axi_device *device = axi->chip->devices;
	int err = 0;

	WRITE_ONCE(axi->monitors[monitor]->is_reachable, true);
	for (int bus = 0; !err && bus < axi->chip->layouts[monitor].nr_buses; bus++)
		err = add_events(axi, monitor, bus, NULL);
	for (; !err && monitor == RPI_AXI_SYSTEM && device->name; device++)
		err = add_events(axi, monitor, device->bus, device);
	return err;
}
