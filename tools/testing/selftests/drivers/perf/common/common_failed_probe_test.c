// SPDX-License-Identifier: GPL-2.0
/* Fail each allocation of a probe in turn, or with STEP=N each Nth. Needs KERNEL=debug. */
#include <err.h>
#include <fcntl.h>

#include "lib/each_bank.h"
#include "lib/kernel_state.h"

BEFORE_TESTS(need_pmu("any"));

#define PLATFORM	"/sys/bus/platform"
#define FAILSLAB	"/sys/kernel/debug/failslab"

/* Let only @device bind, and only when it is asked to. */
static int load_for(const struct pmu_origin *origin)
{
	return file_write("none", PLATFORM "/devices/%s/driver_override", origin->device) ?:
	       shell("modprobe %s", origin->module) ?:
	       file_write("\n", PLATFORM "/devices/%s/driver_override", origin->device);
}

/* Returns false if the probe makes fewer than @nth allocations. */
static bool probe_failing(const struct pmu_origin *origin, int nth)
{
	int control = open("/proc/self/fail-nth", O_RDWR);
	int probe = open(PLATFORM "/drivers_probe", O_WRONLY);
	char left[16] = "";

	if (dprintf(control, "%d", nth) < 0)
		err(1, "fail-nth");
	/* What matters is whether the PMU appears. */
	dprintf(probe, "%s", origin->device);
	if (pread(control, left, sizeof(left) - 1, 0) < 0 || dprintf(control, "0") < 0)
		err(1, "fail-nth");
	close(probe);
	close(control);
	return !atoi(left);
}

static bool is_bound(const struct pmu_origin *origin)
{
	return file_text(PLATFORM "/devices/%s/driver/module/refcnt", origin->device);
}

/* No device that is not bound yet can bind, unless @driver is "". */
static int override_all(const char *driver)
{
	return shell("echo %s | tee " PLATFORM "/devices/*/driver_override >/dev/null", driver);
}

BANK_TEST(each_allocation_fails_in_turn)
{
	struct pmu_origin origin;
	int step = atoi(getenv("STEP") ?: "1"), nth = 0, refused = 0;
	bool failed;

	if (bank != banks && !strcmp(bank->pmu, bank[-1].pmu))
		return;

	/* A request for a memory region turns ENOMEM into EBUSY. */
	expect_in_log("ENOMEM|[( ]-12|driver_sysfs_add failed");
	expect_in_log("error -16: can.t request region|probe with driver .* failed with error -16");
	ASSERT_EQ(0, file_write("N", FAILSLAB "/ignore-gfp-wait"));
	ASSERT_EQ(0, file_write("0", FAILSLAB "/verbose"));

	origin = pmu_origin(bank->pmu);
	ASSERT_EQ(0, override_all("none"));
	ASSERT_EQ(0, module_remove(origin.module));
	ASSERT_EQ(0, load_for(&origin));

	do {
		nth += step;
		failed = probe_failing(&origin, nth);
		if (!is_bound(&origin)) {
			ASSERT_TRUE(failed);
			ASSERT_FALSE(bank_refresh(bank));
			refused++;
			continue;
		}
		/* A probe that got over the failure must be as good as any. */
		ASSERT_TRUE(bank_refresh(bank));
		ASSERT_TRUE(bank_counts(bank))
			TH_LOG("after allocation %d failed", nth);
		ASSERT_EQ(0, module_remove(origin.module));
		ASSERT_EQ(0, load_for(&origin));
	} while (failed);

	TH_LOG("%s: %d allocations failed, of which %d ended the probe", bank->pmu, nth / step - 1,
	       refused);
	ASSERT_GT(refused, 0);
	ASSERT_EQ(0, override_all(""));
	load_drivers("ours");
}

TEST_HARNESS_MAIN
