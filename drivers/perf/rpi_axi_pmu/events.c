// SPDX-License-Identifier: GPL-2.0
/* What users can ask for: formats, their decoding, and the named events. */

#include <linux/sprintf.h>

#include "rpi_axi.h"

enum { COUNTER, BUS, MONITOR, FILTER, FILTER_EN, DEVICE };

const struct uncore_format rpi_axi_formats[] = {
	[COUNTER]   = { "counter", 0, GENMASK(3, 0) },
	[BUS]       = { "bus", 0, GENMASK(8, 4) },
	[MONITOR]   = { "monitor", 0, BIT(9), "config:9-9" },
	[FILTER]    = { "filter", 0, GENMASK(15, 10) },
	/* Makes filter=0 mean master 0, and not all masters */
	[FILTER_EN] = { "filter_en", 0, BIT(16) },
	/* A named event's master plus 1. perf would OR a user's filter= into the same field. */
	[DEVICE]    = { "device", 0, GENMASK(23, 17) },
	{ }
};

int rpi_axi_decode(struct uncore_pmu_desc *pmu, const struct perf_event_attr *attr,
		   struct uncore_request *request)
{
	struct rpi_axi *axi = to_rpi_axi(pmu);
	unsigned int counter = uncore_field(attr, &rpi_axi_formats[COUNTER]);
	unsigned int bus = uncore_field(attr, &rpi_axi_formats[BUS]);
	unsigned int monitor = uncore_field(attr, &rpi_axi_formats[MONITOR]);
	unsigned int device = uncore_field(attr, &rpi_axi_formats[DEVICE]);
	unsigned int master = uncore_field(attr, &rpi_axi_formats[FILTER]);
	bool filtered = master || uncore_field(attr, &rpi_axi_formats[FILTER_EN]);
	const struct rpi_axi_layout *layout = &axi->chip->layouts[monitor];

	if (!READ_ONCE(axi->monitors[monitor]->works))
		return uncore_refuse(request, -EINVAL,
				     "monitor=1 is the VPU's, which the firmware does not serve; the kernel log says why");
	if (bus >= layout->nr_buses)
		return uncore_refuse(request, -EINVAL, "bus=%u, but monitor %u has buses 0 to %u",
				     bus, monitor, layout->nr_buses - 1);
	if (counter >= axi->chip->nr_types)
		return uncore_refuse(request, -EINVAL, "counter=%u, but this chip has 0 to %u",
				     counter, axi->chip->nr_types - 1);

	if (device) {
		if (filtered && master != device - 1)
			return uncore_refuse(request, -EINVAL,
					     "filter=%u, but this event is for master %u; use the bus's event",
					     master, device - 1);
		master = device - 1;
		filtered = true;
	}

	request->code = RPI_AXI_CTRL_ENABLE | bus;
	if (filtered) {
		u32 id = master << __ffs(layout->master_field);

		if (layout->buses[bus].own_ids)
			return uncore_refuse(request, -EINVAL,
					     "filter=%u, but bus %u has one master, whose IDs mean nothing; use no filter",
					     master, bus);
		if (id & ~layout->master_field)
			return uncore_refuse(request, -EINVAL,
					     "filter=%u, but this chip has masters 0 to %u", master,
					     layout->master_field >> __ffs(layout->master_field));
		request->code |= RPI_AXI_CTRL_FILTER | layout->match_bits | id;
	}

	request->bank = &axi->monitors[monitor]->bank;
	request->slots = GENMASK(RPI_AXI_WATCHERS - 1, 0);
	request->counter = counter;
	return 0;
}

/* Devices get only the counters that a master filter is known to apply to. */
static const struct suffix {
	const char *text;
	enum rpi_axi_counter counter;
	bool for_devices;
	bool in_bytes;
} suffixes[] = {
	{ "atwait",	RPI_AXI_ATWAIT },
	{ "atrans",	RPI_AXI_ATRANS, true },
	{ "amax",	RPI_AXI_AMAX },
	{ "wwait",	RPI_AXI_WWAIT },
	{ "wtrans",	RPI_AXI_WTRANS, true },
	{ "wbytes",	RPI_AXI_WTRANS, true, true },
	{ "wmax",	RPI_AXI_WMAX },
	{ "rwait",	RPI_AXI_RWAIT },
	{ "rtrans",	RPI_AXI_RTRANS, true },
	{ "rbytes",	RPI_AXI_RTRANS, true, true },
	{ "rmax",	RPI_AXI_RMAX },
	{ "rpend",	RPI_AXI_RPEND },
	{ "ratrans",	RPI_AXI_RATRANS, true },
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
	if (device && device->master != RPI_AXI_ANY_MASTER)
		snprintf(master, sizeof(master), ",device=%d", device->master + 1);
	err = uncore_pmu_add_event(pmu, name, "", "monitor=%u,bus=%u,counter=%u%s",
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

/* Let users count on a monitor that has been reset. */
int rpi_axi_publish(struct rpi_axi *axi, unsigned int monitor)
{
	const struct rpi_axi_device *device = axi->chip->devices;
	int err = 0;

	WRITE_ONCE(axi->monitors[monitor]->works, true);
	for (int bus = 0; !err && bus < axi->chip->layouts[monitor].nr_buses; bus++)
		err = add_events(axi, monitor, bus, NULL);
	for (; !err && monitor == RPI_AXI_SYSTEM && device->name; device++)
		err = add_events(axi, monitor, device->bus, device);
	return err;
}
