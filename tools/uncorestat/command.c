// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"
#include "util.h"

/* As in a shell */
constexpr int EXIT_CANNOT_RUN = 126;
constexpr int EXIT_NOT_FOUND = 127;
constexpr int EXIT_SIGNAL_BASE = 128;

/* Enough for a thousand PMUs with eight events each */
constexpr rlim_t WANTED_FILES = 8192;

static const int awaited_signals[] = { SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM };

static struct rlimit users_limit, our_limit;

void raise_file_limit(void)
{
	getrlimit(RLIMIT_NOFILE, &users_limit);

	/* Only root can raise the hard limit. */
	our_limit = (struct rlimit){ WANTED_FILES, WANTED_FILES };
	if (users_limit.rlim_max >= WANTED_FILES || setrlimit(RLIMIT_NOFILE, &our_limit))
		our_limit = (struct rlimit){ users_limit.rlim_max, users_limit.rlim_max };
	setrlimit(RLIMIT_NOFILE, &our_limit);
}

static pid_t start(char **command, const sigset_t *mask)
{
	posix_spawnattr_t attr;
	pid_t pid;
	int error;

	posix_spawnattr_init(&attr);
	posix_spawnattr_setflags(&attr, POSIX_SPAWN_SETSIGMASK);
	posix_spawnattr_setsigmask(&attr, mask);

	setrlimit(RLIMIT_NOFILE, &users_limit);
	error = posix_spawnp(&pid, command[0], nullptr, &attr, command, environ);
	setrlimit(RLIMIT_NOFILE, &our_limit);
	posix_spawnattr_destroy(&attr);

	errno = error;
	if (error)
		err(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "%s", command[0]);
	return pid;
}

int command_run(char **command)
{
	sigset_t awaited, usual;
	siginfo_t info;
	int status;
	pid_t pid;

	/* If our parent left this ignored, the command would leave no status. */
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&awaited);
	for (size_t i = 0; i < ARRAY_SIZE(awaited_signals); i++)
		sigaddset(&awaited, awaited_signals[i]);
	sigprocmask(SIG_BLOCK, &awaited, &usual);

	/* Ctrl-C reaches the command by itself. A signal from kill(1) has to be passed on. */
	pid = start(command, &usual);
	do {
		if (sigwaitinfo(&awaited, &info) > 0 && info.si_signo != SIGCHLD &&
		    info.si_code != SI_KERNEL)
			kill(pid, info.si_signo);
	} while (waitpid(pid, &status, WNOHANG) != pid);

	sigprocmask(SIG_SETMASK, &usual, nullptr);
	return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL_BASE + WTERMSIG(status);
}
