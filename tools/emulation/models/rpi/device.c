// SPDX-License-Identifier: GPL-2.0
/* The device "rpi-axi": its properties, its commands, and what the Arm can address. */
#include "qemu/osdep.h"
#include "hw/core/qdev-properties.h"
#include "qapi/error.h"
#include "system/address-spaces.h"
#include "rpi.h"

struct rpi_axi {
	DeviceState parent;
	char *soc;
	char *chip;
	char *generation;
	char *tags;
	char *fault;
	uint64_t address;
	bool dirty;
	struct choices choices;

	struct monitor monitors[NR_MONITORS];
	struct firmware firmware;
	MemoryRegion system;
	MemoryRegion vpu;
	MemoryRegion shipped_vpu;
};

static bool word_access(struct monitor *mon, enum traffic_access kind, hwaddr offset,
			unsigned int size)
{
	traffic_access(&mon->sink, kind);
	if (size == 4)
		return true;
	traffic_complain("System monitor: a %u-byte access at %#" HWADDR_PRIx, size, offset);
	return false;
}

static uint64_t system_read(void *mon, hwaddr offset, unsigned int size)
{
	return word_access(mon, TRAFFIC_READ, offset, size) ? rpi_monitor_read(mon, offset) : 0;
}

static void system_write(void *mon, hwaddr offset, uint64_t value, unsigned int size)
{
	if (word_access(mon, TRAFFIC_WRITE, offset, size))
		rpi_monitor_write(mon, offset, value);
}

static const MemoryRegionOps system_ops = {
	.read = system_read,
	.write = system_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
	.valid = { .min_access_size = 1, .max_access_size = 8 },
	.impl = { .min_access_size = 1, .max_access_size = 8 },
};

static uint64_t vpu_read(void *opaque, hwaddr offset, unsigned int size)
{
	traffic_complain("VPU monitor: the Arm cannot reach it by MMIO");
	return 0;
}

static void vpu_write(void *opaque, hwaddr offset, uint64_t value, unsigned int size)
{
	vpu_read(opaque, offset, size);
}

static const MemoryRegionOps vpu_ops = {
	.read = vpu_read,
	.write = vpu_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
};

static struct monitor *take_monitor(struct rpi_axi *axi, struct traffic_command *cmd)
{
	return &axi->monitors[traffic_number(cmd, "monitor", MONITOR_SYSTEM, MONITOR_VPU)];
}

static void verb_axi(void *axi, struct traffic_command *cmd)
{
	rpi_monitor_inject(take_monitor(axi, cmd), cmd);
}

static void verb_watchers(void *axi, struct traffic_command *cmd)
{
	struct monitor *mon = take_monitor(axi, cmd);

	if (traffic_accepted(cmd))
		rpi_monitor_describe(mon, cmd);
}

static void verb_reset(void *opaque, struct traffic_command *cmd)
{
	uint64_t only = traffic_number(cmd, "monitor", NR_MONITORS, MONITOR_VPU);
	struct rpi_axi *axi = opaque;

	if (!traffic_accepted(cmd))
		return;
	for (int i = 0; i < NR_MONITORS; i++)
		if (only == i || only == NR_MONITORS)
			rpi_monitor_lose_registers(&axi->monitors[i]);
}

static void make_dirty(struct rpi_axi *axi)
{
	for (int i = 0; i < NR_MONITORS; i++)
		rpi_monitor_make_dirty(&axi->monitors[i]);
}

static void verb_dirty(void *axi, struct traffic_command *cmd)
{
	if (traffic_accepted(cmd))
		make_dirty(axi);
}

static int choose(const char *property, const char *word, const char *const *names)
{
	for (int i = 0; names[i]; i++)
		if (!g_strcmp0(word, names[i]))
			return i;
	error_setg(&error_fatal, "rpi-axi.%s needs one of %s", property,
		   g_strjoinv(", ", (char **)names));
	return 0;
}

static void map_block(struct rpi_axi *axi, MemoryRegion *region, const MemoryRegionOps *ops,
		      hwaddr address)
{
	memory_region_init_io(region, OBJECT(axi), ops, &axi->monitors[MONITOR_SYSTEM], "monitor",
			      BLOCK_SIZE);
	memory_region_add_subregion_overlap(get_system_memory(), address, region, 2);
}

static void axi_realize(DeviceState *dev, Error **errp)
{
	struct rpi_axi *axi = container_of(dev, struct rpi_axi, parent);
	const struct chip *soc = &rpi_chips[choose("soc", axi->soc, rpi_chip_names)];
	const struct chip *chip = &rpi_chips[choose("chip", axi->chip ?: axi->soc, rpi_chip_names)];
	hwaddr to_arm = axi->address - soc->system_address;
	struct firmware *fw = &axi->firmware;

	if (fw->serve_at > 100 || axi->choices.read_burst_bit > 31) {
		error_setg(errp, "serve-at needs 0 to 100, and read-burst-bit 0 to 31");
		return;
	}
	for (int i = 0; i < NR_MONITORS; i++)
		rpi_monitor_init(&axi->monitors[i], i, chip, &axi->choices);
	if (axi->dirty)
		make_dirty(axi);

	fw->generation = choose("generation", axi->generation ?: "fixed", rpi_generation_names);
	fw->tags = choose("tags", axi->tags ?: "all", rpi_tag_limit_names);
	fw->fault = choose("fault", axi->fault ?: "none", rpi_fault_names);
	rpi_firmware_init(fw, &axi->monitors[MONITOR_VPU]);
	rpi_mailbox_attach(&fw->mailbox, OBJECT(axi), to_arm + soc->mailbox_address);

	map_block(axi, &axi->system, &system_ops, axi->address);
	map_block(axi, &axi->vpu, &vpu_ops, to_arm + soc->vpu_address);
	map_block(axi, &axi->shipped_vpu, &vpu_ops, to_arm + soc->shipped_vpu_address);

	traffic_register("axi", verb_axi, axi);
	traffic_register("axi-reset", verb_reset, axi);
	traffic_register("watchers", verb_watchers, axi);
	traffic_register("dirty", verb_dirty, axi);
}

#define SWITCH(name, member)	DEFINE_PROP_BOOL(name, struct rpi_axi, member, false)

static const Property axi_properties[] = {
	/* The board's: its chip, and the System monitor's physical address */
	DEFINE_PROP_STRING("soc", struct rpi_axi, soc),
	DEFINE_PROP_UINT64("address", struct rpi_axi, address, 0),

	DEFINE_PROP_STRING("chip", struct rpi_axi, chip),
	SWITCH("dirty", dirty),
	DEFINE_PROP_STRING("generation", struct rpi_axi, generation),
	DEFINE_PROP_STRING("fault", struct rpi_axi, fault),
	DEFINE_PROP_STRING("tags", struct rpi_axi, tags),
	DEFINE_PROP_UINT32("latency-us", struct rpi_axi, firmware.latency_us, 200),
	DEFINE_PROP_UINT8("serve-at", struct rpi_axi, firmware.serve_at, 50),
	DEFINE_PROP_UINT32("word-ns", struct rpi_axi, firmware.word_ns, 0),
	DEFINE_PROP_UINT32("max-get", struct rpi_axi, firmware.max_get, 44),
	DEFINE_PROP_UINT8("read-burst-bit", struct rpi_axi, choices.read_burst_bit, 0),

	SWITCH("narrow-waits", choices.narrow_waits),
	SWITCH("header-slips", choices.header_slips),
	SWITCH("levels-wrap", choices.levels_wrap),
	SWITCH("junk-above", choices.junk_above),
	SWITCH("empty-zero", choices.empty_zero),
	SWITCH("reset-clears-ctrl", choices.reset_clears_ctrl),
	SWITCH("reset-once", choices.reset_once),
	SWITCH("stop-zeroes", choices.stop_zeroes),
	SWITCH("watch-en-stores", choices.watch_en_stores),
	SWITCH("watch-en-optional", choices.watch_en_optional),
	SWITCH("vpu-mask-zero", choices.vpu_mask_zero),
	SWITCH("filter-trans-only", choices.filter_trans_only),
	SWITCH("ctrl-junk", choices.ctrl_junk),
	SWITCH("park-leaks", choices.park_leaks),
	SWITCH("refusal-fails", firmware.refusal_fails),
	SWITCH("multi-set", firmware.multi_set),
	SWITCH("debug-refused", firmware.debug_refused),
	SWITCH("set-unanswered", firmware.set_unanswered),
};

static void axi_class_init(ObjectClass *class, const void *data)
{
	DEVICE_CLASS(class)->realize = axi_realize;
	device_class_set_props(DEVICE_CLASS(class), axi_properties);
}

static const TypeInfo axi_types[] = {
	{
		.name = "rpi-axi",
		.parent = TYPE_DEVICE,
		.instance_size = sizeof(struct rpi_axi),
		.class_init = axi_class_init,
	},
};

DEFINE_TYPES(axi_types)
