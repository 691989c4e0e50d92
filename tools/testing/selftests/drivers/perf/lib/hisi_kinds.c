// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "hisi_kinds.h"

static const struct hisi_kind kinds[] = {
	{ "kunpeng920", "hisi_sccl3_l3c0", 8, 48, 0x59, 0x1e08, 0x808 },
	{ "kunpeng920", "hisi_sccl3_hha0", 16, 48, 0x65, 0x1f08, 0x808 },
	{ "kunpeng920", "hisi_sccl3_ddrc0", 8, 32, 0x07, 0x384, 0x6cc },
	{ "kunpeng-v2", "hisi_sccl3_l3c0", 8, 64, 0xff, 0x1e08 },
	{ "kunpeng-v2", "hisi_sccl3_hha0", 8, 64, 0xff, 0x1f08 },
	{ "kunpeng-v2", "hisi_sccl3_ddrc0_0", 8, 48, 0xff, 0xe08, 0x52c },
	{ "kunpeng-v2", "hisi_sccl3_sllc0", 8, 64, 0xff, 0x1d08 },
	{ "kunpeng-v2", "hisi_sccl3_uc0_0", 8, 64, 0xff, 0x1e08 },
	{ "kunpeng-v2", "hisi_sicl0_pa0", 8, 64, 0xff, 0x1d08 },
	{ "kunpeng-v2", "hisi_sicl0_cpa0", 8, 64, 0xff, 0x1d08 },
	{ "kunpeng-v3", "hisi_sccl0_l3c1_0", 8, 64, 0xff, 0x1e08 },
	{ "kunpeng-v3", "hisi_sccl0_ddrc0_0", 8, 48, 0xff, 0xe08, 0x538 },
	{ "kunpeng-v3", "hisi_sccl0_sllc0", 8, 64, 0xff, 0x6e08 },
	{ "kunpeng-v3", "hisi_sccl0_uc0_0", 8, 64, 0xff, 0x1e08 },
	{ "kunpeng-v3", "hisi_sicl2_pa0", 8, 64, 0xff, 0x1d08 },
	{ "kunpeng-v3", "hisi_sicl2_h60pa0", 8, 64, 0xff, 0x1d08 },
	{ "kunpeng-v3", "hisi_scl0_noc0_0", 4, 64, 0x1f, 0x1e88 },
	{ "kunpeng-v3", "hisi_scl0_mn0", 4, 48, 0xff, 0x1e08, 0x808 },
	{ "kunpeng-v3", "hisi_scl0_mn1", 4, 48, 0xff, 0x1e08, 0x808 },
	{ "kunpeng-v3", "hisi_scl2_its0", 4, 48, 0xff, 0x21018 },
	{}
};

bool on_board(const char *board)
{
	return !strcmp(getenv("BOARD"), board);
}

const struct hisi_kind *hisi_next_kind(const struct hisi_kind *kind)
{
	for (const struct hisi_kind *next = kind ? kind + 1 : kinds; next->board; next++)
		if (on_board(next->board))
			return next;
	if (!kind)
		errx(1, "this board has no HiSilicon unit");
	return nullptr;
}

void hisi_burst(const char *pmu, const char *attrs, uint64_t count)
{
	traffic("hisi unit=%s %s count=%llu", pmu, attrs, (unsigned long long)count);
}

int64_t hisi_whole_count(int fd)
{
	struct reading reading = event_read(fd);

	return reading.running == reading.enabled ? reading.count : -1;
}

uint64_t hisi_state(const char *pmu, const char *key)
{
	const char *item = strstr(traffic("hisi-state unit=%s", pmu), key);

	if (!item)
		errx(1, "hisi-state has no %s", key);
	return strtoull(item + strlen(key) + 1, nullptr, 0);
}
