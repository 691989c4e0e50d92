// SPDX-License-Identifier: GPL-2.0
/*
 * The VideoCore firmware's PERIPH_REG tags. A call is planned when it arrives;
 * a timer then makes its register accesses, and later gives the answer.
 */
#include "qemu/osdep.h"
#include "qemu/bswap.h"
#include "system/physmem.h"
#include "rpi.h"

#define TAG_GET_REVISION	0x00000001
#define TAG_GET_PERIPH_REG	0x00030045
#define TAG_SET_PERIPH_REG	0x00038045

#define ANSWERED		0x80000000
#define STATUS_FAILED		0x80000001

#define MAX_WORDS		1024

/* The words of a message, and of a tag */
enum { MESSAGE_BYTES, MESSAGE_STATUS, MESSAGE_TAGS };
enum { TAG_ID, TAG_BYTES, TAG_STATUS, TAG_VALUE, TAG_ADDRESS = TAG_VALUE, TAG_COUNT, TAG_DATA };

const char *const rpi_generation_names[] = { "old", "fixed", NULL };
const char *const rpi_tag_limit_names[] = { "all", "first", "fail", "short", NULL };
const char *const rpi_fault_names[] = {
	"none", "status", "dead", "refused", "unknown", "silent", NULL
};

struct access {
	unsigned int offset;
	uint32_t *result;	/* NULL for a write */
	uint32_t value;
};

struct call {
	hwaddr buffer;
	unsigned int nr_words;
	uint32_t words[MAX_WORDS];
	struct access accesses[MAX_WORDS];
	unsigned int nr_accesses;
	unsigned int nr_done;
	unsigned int nr_register_tags;
	unsigned int nr_registers;
	enum fault fault;
	int64_t answer_ns;
};

static bool in_block(uint32_t address, uint32_t count, uint32_t base)
{
	return address >= base && address - base + 4ULL * count <= BLOCK_SIZE;
}

static enum fault address_fault(const struct firmware *fw, const uint32_t *tag)
{
	const struct chip *chip = fw->vpu->chip;
	const struct address_map *map = &chip->firmware[fw->generation];
	uint32_t address = tag[TAG_ADDRESS], count = tag[TAG_COUNT];
	bool set = tag[TAG_ID] == TAG_SET_PERIPH_REG;

	if (in_block(address, count, chip->vpu_address)) {
		if (set ? count > 1 && !fw->multi_set : count > fw->max_get)
			return map->right ?: FAULT_REFUSED;
		if (fw->debug_refused && rpi_monitor_is_debug(fw->vpu, address - chip->vpu_address))
			return map->right ?: FAULT_REFUSED;
		return map->right;
	}
	if (set)
		traffic_complain("firmware: a SET of %#x, which is not the VPU monitor", address);
	return in_block(address, count, chip->shipped_vpu_address) ? map->shipped : map->other;
}

/* What becomes of the newest tag of a call that has several */
static enum fault list_fault(const struct firmware *fw)
{
	switch (fw->tags) {
	case TAGS_FIRST:
		return FAULT_UNKNOWN;
	case TAGS_FAIL:
		return FAULT_STATUS;
	case TAGS_SHORT:
		return fw->call->nr_registers > fw->max_get ? FAULT_STATUS : FAULT_NONE;
	default:
		return FAULT_NONE;
	}
}

static void plan_accesses(struct firmware *fw, uint32_t *tag)
{
	for (unsigned int i = 0; i < tag[TAG_COUNT]; i++)
		fw->call->accesses[fw->call->nr_accesses++] = (struct access) {
			.offset = tag[TAG_ADDRESS] - fw->vpu->chip->vpu_address + 4 * i,
			.result = tag[TAG_ID] == TAG_GET_PERIPH_REG ? &tag[TAG_DATA + i] : NULL,
			.value = tag[TAG_DATA + i],
		};
}

static void plan_register_tag(struct firmware *fw, uint32_t *tag)
{
	struct call *call = fw->call;
	bool set = tag[TAG_ID] == TAG_SET_PERIPH_REG;
	enum fault fault = address_fault(fw, tag);

	if (call->words[MESSAGE_STATUS] == STATUS_FAILED && !call->fault)
		return;
	call->nr_registers += tag[TAG_COUNT];
	if (call->nr_register_tags > 1)
		fault = list_fault(fw) ?: fault;
	if (!fault && (!call->fault || (set && fw->fault_applies_writes)))
		plan_accesses(fw, tag);

	fault = call->fault ?: fault;
	if (fault == FAULT_STATUS || (fault == FAULT_REFUSED && fw->refusal_fails)) {
		call->words[MESSAGE_STATUS] = STATUS_FAILED;
		return;
	}
	if (fault == FAULT_UNKNOWN)
		return;
	if (fault == FAULT_DEAD && !set)
		memset(&tag[TAG_DATA], 0, 4 * tag[TAG_COUNT]);
	/* Real firmware gives this length in words, against its own rule. */
	if (!set || !fw->set_unanswered)
		tag[TAG_STATUS] = ANSWERED | (2 + tag[TAG_COUNT]);
	if (fault == FAULT_REFUSED)
		tag[TAG_COUNT] = 0;
}

static enum fault take_fault(struct firmware *fw)
{
	if (fw->good_calls_left) {
		fw->good_calls_left--;
		return FAULT_NONE;
	}
	if (!fw->bad_calls_left)
		return FAULT_NONE;
	fw->bad_calls_left--;
	return fw->fault;
}

/* Returns false if the tag is malformed. */
static bool plan_tag(struct firmware *fw, uint32_t *tag)
{
	switch (tag[TAG_ID]) {
	case TAG_GET_REVISION:
		tag[TAG_STATUS] = ANSWERED | 4;
		return true;
	case TAG_GET_PERIPH_REG:
	case TAG_SET_PERIPH_REG:
		if (tag[TAG_BYTES] < 8 || tag[TAG_BYTES] < 8 + 4ULL * tag[TAG_COUNT] ||
		    tag[TAG_ADDRESS] % 4 || tag[TAG_STATUS] & ANSWERED)
			return false;
		if (!fw->call->nr_register_tags++) {
			traffic_access(&fw->vpu->sink, TRAFFIC_MAILBOX);
			fw->call->fault = take_fault(fw);
		}
		plan_register_tag(fw, tag);
		return true;
	default:
		return true;
	}
}

/* Returns false if the message is malformed. */
static bool plan_call(struct firmware *fw)
{
	struct call *call = fw->call;
	uint64_t next;

	if (call->words[MESSAGE_STATUS])
		return false;
	call->words[MESSAGE_STATUS] = ANSWERED;
	for (uint64_t at = MESSAGE_TAGS; at < call->nr_words; at = next) {
		if (!call->words[at + TAG_ID])
			return true;
		if (at + TAG_VALUE >= call->nr_words)
			break;
		next = at + TAG_VALUE + DIV_ROUND_UP((uint64_t)call->words[at + TAG_BYTES], 4);
		if (next >= call->nr_words || !plan_tag(fw, &call->words[at]))
			break;
	}
	return false;
}

static void called(struct mailbox *mailbox, hwaddr buffer)
{
	struct firmware *fw = container_of(mailbox, struct firmware, mailbox);
	int64_t now = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
	int64_t latency = (int64_t)fw->latency_us * SCALE_US;
	struct call *call;
	uint32_t bytes;

	/* Linux sends one call at a time, so it has given up on any earlier one. */
	g_free(fw->call);
	call = g_new0(struct call, 1);
	fw->call = call;

	physical_memory_read(buffer, &bytes, sizeof(bytes));
	call->buffer = buffer;
	call->nr_words = MIN(le32_to_cpu(bytes) / 4, MAX_WORDS);
	physical_memory_read(buffer, call->words, 4 * call->nr_words);
	for (unsigned int i = 0; i < call->nr_words; i++)
		le32_to_cpus(&call->words[i]);

	if (!plan_call(fw)) {
		traffic_complain("firmware: a malformed call");
		call->words[MESSAGE_STATUS] = STATUS_FAILED;
	}
	call->answer_ns = now + latency + (int64_t)call->nr_accesses * fw->word_ns;
	timer_mod(&fw->timer, now + latency * fw->serve_at / 100);
}

static void answer(struct firmware *fw)
{
	g_autofree struct call *call = g_steal_pointer(&fw->call);

	if (call->fault == FAULT_SILENT)
		return;
	for (unsigned int i = 0; i < call->nr_words; i++)
		cpu_to_le32s(&call->words[i]);
	physical_memory_write(call->buffer, call->words, 4 * call->nr_words);
	rpi_mailbox_answer(&fw->mailbox);
}

static void proceed(void *opaque)
{
	struct firmware *fw = opaque;
	struct call *call = fw->call;
	int64_t now = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);

	while (call->nr_done < call->nr_accesses) {
		const struct access *access = &call->accesses[call->nr_done++];

		if (access->result)
			*access->result = rpi_monitor_read(fw->vpu, access->offset);
		else
			rpi_monitor_write(fw->vpu, access->offset, access->value);
		if (fw->word_ns) {
			timer_mod(&fw->timer, now + fw->word_ns);
			return;
		}
	}
	if (now < call->answer_ns)
		timer_mod(&fw->timer, call->answer_ns);
	else
		answer(fw);
}

static void verb_firmware(void *opaque, struct traffic_command *cmd)
{
	struct firmware *fw = opaque;
	uint32_t latency_us = traffic_number(cmd, "latency-us", fw->latency_us, UINT32_MAX);
	uint8_t serve_at = traffic_number(cmd, "serve-at", fw->serve_at, 100);
	int generation = traffic_choice(cmd, "generation", fw->generation, rpi_generation_names);
	int tags = traffic_choice(cmd, "tags", fw->tags, rpi_tag_limit_names);
	int fault = traffic_choice(cmd, "fault", -1, rpi_fault_names);
	uint64_t calls = 0, skip = 0;
	bool applied = false;

	if (fault >= 0) {
		calls = traffic_number(cmd, "calls", UINT64_MAX, UINT64_MAX);
		skip = traffic_number(cmd, "skip", 0, UINT64_MAX);
		applied = traffic_number(cmd, "applied", 0, 1);
	}
	if (!traffic_accepted(cmd))
		return;

	fw->latency_us = latency_us;
	fw->serve_at = serve_at;
	fw->generation = generation;
	fw->tags = tags;
	if (fault >= 0) {
		fw->fault = fault;
		fw->bad_calls_left = calls;
		fw->good_calls_left = skip;
		fw->fault_applies_writes = applied;
	}
}

void rpi_firmware_init(struct firmware *fw, struct monitor *vpu)
{
	fw->vpu = vpu;
	fw->mailbox.called = called;
	fw->bad_calls_left = UINT64_MAX;
	timer_init_ns(&fw->timer, QEMU_CLOCK_VIRTUAL, proceed, fw);
	traffic_register("firmware", verb_firmware, fw);
}
