// SPDX-License-Identifier: GPL-2.0
/* Every driver can be unloaded and loaded again, whatever state the hardware is in. */
#include <sys/wait.h>

#include "lib/each_bank.h"
#include "lib/kernel_state.h"

BEFORE_TESTS(need_pmu("any"));

constexpr int NR_LOADS = 20;

BANK_TEST(an_open_event_keeps_its_driver)
{
	struct pmu_origin origin = pmu_origin(bank->pmu);
	int fd = plain_start(bank, 0, NO_LEADER);

	plain_inject(bank, 0, "count", 100);
	ASSERT_EQ(-EWOULDBLOCK, module_remove(origin.module));
	ASSERT_EQ(-ENOENT, file_write(origin.device, "/sys/bus/platform/drivers/%s/unbind",
				      origin.driver));
	plain_inject(bank, 0, "count", 20);
	ASSERT_TRUE(has_all(bank, full_reading(bank, fd), 120));
	close(fd);
}

/* An unpatched perf core lets the unload begin, so it must not end before @fd is closed. */
static void unload_waits_for(struct __test_metadata *_metadata, const char *module, int fd,
			     int cpu)
{
	pid_t child = fork();
	int status;

	if (!child) {
		close(fd);
		_exit(!!module_remove(module));
	}
	/* The event outlasts its CPU too. */
	sleep_ms(1000);
	ASSERT_EQ(0, cpu_set_online(cpu, false));
	sleep_ms(1000);
	ASSERT_EQ(0, cpu_set_online(cpu, true));
	ASSERT_EQ(0, waitpid(child, &status, WNOHANG));
	close(fd);
	ASSERT_EQ(child, waitpid(child, &status, 0));
	ASSERT_EQ(0, status);
	load_drivers("ours");
}

BANK_TEST(a_software_leader_that_outlives_its_member_keeps_the_driver)
{
	int leader = software_leader_open(pmu_cpu(bank->pmu), 0);
	struct pmu_origin origin = pmu_origin(bank->pmu);

	ASSERT_EQ(0, close(plain_open(bank, 0, leader)));
	if (!kernel_is_patched())
		return unload_waits_for(_metadata, origin.module, leader, pmu_cpu(bank->pmu));

	ASSERT_EQ(-EWOULDBLOCK, module_remove(origin.module));
	close(leader);
}

BANK_TEST(nothing_is_inherited_from_earlier_software)
{
	int fds[bank->slots];

	if (bank == banks) {
		load_drivers("none");
		for (int i = 0; i < nr_banks; i++)
			family->make_dirty(&banks[i]);
		load_drivers("ours");
	}

	for (int n = 0; n < bank->slots; n++) {
		fds[n] = plain_open(bank, n, NO_LEADER);
		ASSERT_GE(fds[n], 0);
	}
	sleep_ms(10);
	for (int n = 0; n < bank->slots; n++) {
		ASSERT_EQ(0, event_count(fds[n]));
		plain_inject(bank, n, "count", 1000 + n);
	}
	for (int n = 0; n < bank->slots; n++) {
		ASSERT_TRUE(has_all(bank, full_reading(bank, fds[n]), 1000 + n));
		close(fds[n]);
	}
}

/* perf's rotation timer is still armed then, and older kernels free it with the PMU. */
TEST_F_TIMEOUT(each_bank, unload_right_after_a_multiplexed_run, BANK_TEST_TIMEOUT)
{
	struct pmu_origin origin = pmu_origin(banks->pmu);
	int fds[banks->slots + 1];

	/* The timer has to outlast the unload, however long that takes here. */
	ASSERT_EQ(0, file_write("500", PMU_DEVICES "/%s/perf_event_mux_interval_ms", banks->pmu));
	for (int n = 0; n <= banks->slots; n++)
		fds[n] = plain_start(banks, n, NO_LEADER);
	sleep_ms(600);
	ASSERT_TRUE(is_marked(event_read(fds[banks->slots])));
	for (int n = 0; n <= banks->slots; n++)
		close(fds[n]);

	ASSERT_EQ(0, module_remove(origin.module));
	load_drivers("ours");
	sleep_ms(1000);
	for (self->bank = banks; self->bank < banks + nr_banks; self->bank++)
		ASSERT_TRUE(bank_counts(self->bank));
}

/* The unload comes straight after a close, while a worker may still be busy with it. */
TEST_F_TIMEOUT(each_bank, load_count_unload, BANK_TEST_TIMEOUT)
{
	for (int load = 0; load < NR_LOADS; load++) {
		load_drivers("ours");
		for (self->bank = banks; self->bank < banks + nr_banks; self->bank++)
			ASSERT_TRUE(bank_counts(self->bank));
		ASSERT_EQ(0, module_remove(pmu_origin(banks->pmu).module));
	}
	load_drivers("ours");
}

TEST_HARNESS_MAIN
