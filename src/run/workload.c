#include "run/workload.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/platform.h"
#include "util/file.h"

static bool fail_to_run(const char *name, int cause, struct error *error)
{
	return FAIL(error, ERROR_FAILED, "cannot run '%s': %s; %s", name, strerror(cause),
		    cause == ENOENT ? "check the name and PATH" :
				      "check that it is an executable file");
}

char *workload_find(const char *name, struct error *error)
{
	char *path = file_find_program(name);

	if (!path)
		fail_to_run(name, errno, error);
	return path;
}

/* The child inherits what we have while it is spawned. Returns the stream that was there. */
static int lend_stream(int stream, int replacement)
{
	if (replacement == WORKLOAD_OWN_STREAM)
		return WORKLOAD_OWN_STREAM;
	int saved = fcntl(stream, F_DUPFD_CLOEXEC, 3);
	dup2(replacement, stream);
	return saved;
}

static void restore_stream(int stream, int saved)
{
	if (saved != WORKLOAD_OWN_STREAM) {
		dup2(saved, stream);
		close(saved);
	}
}

bool workload_spawn(const struct workload *workload, pid_t *pid, struct error *error)
{
	char *path = workload_find(workload->argv[0], error);

	if (!path)
		return false;
	int own_stdin = lend_stream(STDIN_FILENO, workload->stdin_fd);
	int own_stdout = lend_stream(STDOUT_FILENO, workload->stdout_fd);
	int cause = platform_spawn_held(path, workload->argv, pid);
	restore_stream(STDIN_FILENO, own_stdin);
	restore_stream(STDOUT_FILENO, own_stdout);
	free(path);
	return !cause || fail_to_run(workload->argv[0], cause, error);
}

void workload_release(pid_t pid)
{
	kill(pid, SIGCONT);
}

/* Some versions of macOS are said to report a stopped child here too. */
bool workload_has_exited(pid_t pid)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOWAIT | WNOHANG) == 0 && info.si_pid &&
	       (info.si_code == CLD_EXITED || info.si_code == CLD_KILLED ||
		info.si_code == CLD_DUMPED);
}

int workload_reap(pid_t pid, struct rusage *usage)
{
	int status = 0;

	wait4(pid, &status, 0, usage);
	return status;
}

void workload_kill(pid_t pid)
{
	kill(pid, SIGKILL);
	workload_reap(pid, NULL);
}

bool workload_shares_signal(int signal)
{
	int terminal = signal == SIGINT ? open("/dev/tty", O_RDONLY | O_CLOEXEC) : -1;

	if (terminal < 0)
		return false;
	bool is_foreground = tcgetpgrp(terminal) == getpgrp();
	close(terminal);
	return is_foreground;
}
