// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "faults.h"
#include "kernel_state.h"
#include "rig.h"

/* Not every kernel has these, and a short stall wakes none of them. */
static void silence_watchdogs(void)
{
	file_write("0", "/proc/sys/kernel/watchdog");
	file_write("0", "/proc/sys/kernel/hung_task_timeout_secs");
	file_write("1", "/sys/module/rcupdate/parameters/rcu_cpu_stall_suppress");
	file_write("0", "/sys/module/workqueue/parameters/watchdog_thresh");
}

void stall_with_lead(uint64_t ms, int lead_us)
{
	static bool are_silent;

	if (!are_silent)
		silence_watchdogs();
	are_silent = true;
	traffic("stall ms=%llu lead-us=%d", (unsigned long long)ms, lead_us);
}

void stall_ms(uint64_t ms)
{
	stall_with_lead(ms, 0);
}

struct sleeper {
	void (*action)(void *data);
	void *data;
	atomic_bool is_ready;
	atomic_bool is_decided;
};

/*
 * No task runs during a suspend. But the kernel thaws them before it calls the
 * last notifiers, and a real-time task then takes the CPU from the one that
 * asked for the suspend. Being frozen is what ends the wait here.
 */
static void *act_when_thawed(void *argument)
{
	struct sched_param priority = { .sched_priority = 1 };
	struct sleeper *sleeper = argument;
	int nothing = epoll_create1(0);
	struct epoll_event unused;

	if (pthread_setschedparam(pthread_self(), SCHED_FIFO, &priority))
		errx(1, "cannot become a real-time thread");
	sleeper->is_ready = true;
	if (epoll_wait(nothing, &unused, 1, -1) != -1 || errno != EINTR)
		err(1, "epoll_wait");
	if (!atomic_exchange(&sleeper->is_decided, true))
		sleeper->action(sleeper->data);
	close(nothing);
	return nullptr;
}

static void must_write(const char *text, const char *path)
{
	int result = file_write(text, "%s", path);

	if (result)
		errx(1, "writing %s to %s: %s", text, path, strerror(-result));
}

bool suspend_machine(const char *state, const char *level, void (*meanwhile)(void *data),
		     void *data)
{
	struct sleeper sleeper = { meanwhile, data };
	pthread_t thread;
	bool has_acted;

	/* The kernel would spin for that long, which is slow to emulate. */
	must_write("0", "/sys/module/suspend/parameters/pm_test_delay");
	must_write(level, "/sys/power/pm_test");

	/* The new thread inherits the one CPU that stays online. */
	pin_to_cpu(atoi(file_text("/sys/devices/system/cpu/online")));
	if (pthread_create(&thread, nullptr, act_when_thawed, &sleeper))
		errx(1, "cannot start a thread");
	while (!sleeper.is_ready)
		sleep_us(100);

	must_write(state, "/sys/power/state");

	/* The scheduler now and then runs this task first. The action must not come late then. */
	has_acted = !clock_is_virtual() || atomic_exchange(&sleeper.is_decided, true);
	pthread_join(thread, nullptr);
	return has_acted;
}
