/* SPDX-License-Identifier: GPL-2.0 */
/* The Raspberry Pi model. See Documentation/dev-tools/uncore-pmu/rpi-model.rst. */
#ifndef HW_UNCORE_RPI_H
#define HW_UNCORE_RPI_H

#include "qemu/timer.h"
#include "system/memory.h"
#include "hw/uncore/traffic.h"

#define BLOCK_SIZE	0x100
#define NR_WATCHERS	3
#define MAX_BUSES	16
#define MAX_MASTERS	64

enum { MONITOR_SYSTEM, MONITOR_VPU, NR_MONITORS };

/* In register order */
enum counter {
	ATRANS, ATWAIT, AMAX, WTRANS, WTWAIT, WMAX, RTRANS, RTWAIT, RMAX, RPEND, READ_ATRANS,
	NR_COUNTERS
};

enum family { BCM2835, BCM2711, BCM2712_C0, BCM2712_D0 };
enum generation { GENERATION_OLD, GENERATION_FIXED, NR_GENERATIONS };
enum tag_limit { TAGS_ALL, TAGS_FIRST, TAGS_FAIL, TAGS_SHORT };

/* What the firmware does with a tag */
enum fault { FAULT_NONE, FAULT_STATUS, FAULT_DEAD, FAULT_REFUSED, FAULT_UNKNOWN, FAULT_SILENT };

struct monitor_layout {
	unsigned int buses;
	uint32_t ctrl_stores;
	uint32_t ctrl_reset;
	uint32_t id_field;
	uint32_t mask_field;	/* without one, all bits of the ID are compared */
	unsigned int subid_bits;
};

/* How one generation of firmware answers for an address */
struct address_map {
	enum fault right;
	enum fault shipped;	/* if that is not the right one */
	enum fault other;
};

struct chip {
	enum family family;
	unsigned int masters;
	uint32_t system_address;
	uint32_t mailbox_address;
	uint32_t vpu_address;
	uint32_t shipped_vpu_address;
	struct monitor_layout monitors[NR_MONITORS];
	struct address_map firmware[NR_GENERATIONS];
};

extern const struct chip rpi_chips[];
extern const char *const rpi_chip_names[];

/* Behaviour that nobody has measured */
struct choices {
	bool narrow_waits;
	bool header_slips;
	bool levels_wrap;
	bool junk_above;
	bool empty_zero;
	bool reset_clears_ctrl;
	bool reset_once;
	bool stop_zeroes;
	bool watch_en_stores;
	bool watch_en_optional;
	bool vpu_mask_zero;
	bool filter_trans_only;
	bool ctrl_junk;
	bool park_leaks;
	uint8_t read_burst_bit;
};

struct watcher {
	uint32_t ctrl;
	uint32_t debug;
	uint32_t counted_with;	/* CTRL when it last ran; 0 after a reset */
	uint64_t counts[NR_COUNTERS];
};

struct monitor {
	struct traffic_sink sink;
	const char *name;
	const struct chip *chip;
	const struct monitor_layout *layout;
	const struct choices *choices;
	uint32_t ctrl_reset;	/* CTRL after a power cut */
	uint32_t gen_ctrl;
	struct watcher watchers[NR_WATCHERS];
	struct {
		uint32_t reads;
		uint8_t subid;
	} pending[MAX_BUSES][MAX_MASTERS];
	bool injecting;
	uint32_t junk;
};

void rpi_monitor_init(struct monitor *mon, int index, const struct chip *chip,
		      const struct choices *choices);
uint32_t rpi_monitor_read(struct monitor *mon, unsigned int offset);
void rpi_monitor_write(struct monitor *mon, unsigned int offset, uint32_t value);
bool rpi_monitor_is_debug(const struct monitor *mon, unsigned int offset);
void rpi_monitor_lose_registers(struct monitor *mon);
void rpi_monitor_make_dirty(struct monitor *mon);
void rpi_monitor_inject(struct monitor *mon, struct traffic_command *cmd);
void rpi_monitor_describe(struct monitor *mon, struct traffic_command *cmd);

/* The firmware's end of the mailbox's property channel */
struct mailbox {
	void (*called)(struct mailbox *mailbox, hwaddr buffer);
	MemoryRegion channels;
	MemoryRegion property;
	qemu_irq answered;
	uint64_t ram;
	uint32_t message;
};

void rpi_mailbox_attach(struct mailbox *mailbox, Object *owner, hwaddr address);
void rpi_mailbox_answer(struct mailbox *mailbox);

struct firmware {
	struct mailbox mailbox;
	struct monitor *vpu;

	enum generation generation;
	enum tag_limit tags;
	uint32_t latency_us;
	uint8_t serve_at;
	uint32_t word_ns;
	uint32_t max_get;
	bool refusal_fails;
	bool multi_set;
	bool debug_refused;
	bool set_unanswered;

	enum fault fault;
	uint64_t good_calls_left;
	uint64_t bad_calls_left;
	bool fault_applies_writes;

	struct call *call;
	QEMUTimer timer;
};

extern const char *const rpi_generation_names[];
extern const char *const rpi_tag_limit_names[];
extern const char *const rpi_fault_names[];

void rpi_firmware_init(struct firmware *fw, struct monitor *vpu);

#endif
