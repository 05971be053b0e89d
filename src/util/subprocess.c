#include "util/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/file.h"
#include "util/message.h"
#include "util/number.h"
#include "util/settings.h"
#include "util/signals.h"

#define ASK_TIMEOUT (60 * NS_PER_S)
#define KEPT_AT_EACH_END ((size_t)64 << 10)

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS declares it nowhere */

static FILE *open_capture(void)
{
	FILE *file = tmpfile();

	if (file)
		fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
	return file;
}

static void copy_environment(struct strings *copy, const char *tmpdir)
{
	for (char **entry = environ; *entry; entry++)
		if (!tmpdir || !string_starts(*entry, "TMPDIR="))
			strings_add(copy, *entry);
	if (tmpdir)
		strings_take(copy, xasprintf("TMPDIR=%s/", tmpdir));
}

static int spawn(struct subprocess *child, char *const *argv, char *const *environment)
{
	posix_spawn_file_actions_t streams;
	posix_spawnattr_t attributes;
	sigset_t signals;

	posix_spawn_file_actions_init(&streams);
	posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	posix_spawn_file_actions_adddup2(&streams, fileno(child->out), STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&streams, fileno(child->err), STDERR_FILENO);
	posix_spawnattr_init(&attributes);
	sigemptyset(&signals);
	posix_spawnattr_setsigmask(&attributes, &signals);
	sigfillset(&signals);
	posix_spawnattr_setsigdefault(&attributes, &signals);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
						      POSIX_SPAWN_SETSIGDEF);
	int cause = posix_spawnp(&child->pid, argv[0], &streams, &attributes, argv, environment);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&streams);
	return cause;
}

bool subprocess_start(struct subprocess *child, char *const *argv, const char *tmpdir,
		      struct error *error)
{
	struct strings environment = { 0 };
	char *command = strings_join(argv, " ");

	message_log("run: %s", command);
	free(command);
	*child = (struct subprocess){ .name = string_basename(argv[0]) };
	child->out = open_capture();
	child->err = open_capture();
	if (!child->out || !child->err)
		return file_fail_write("a temporary file", error);

	copy_environment(&environment, tmpdir);
	int cause = spawn(child, argv, environment.at);
	strings_free(&environment);
	if (cause) {
		child->pid = 0;
		return FAIL(error, ERROR_FAILED, "cannot run %s: %s", argv[0], strerror(cause));
	}
	return true;
}

static void reap(struct subprocess *child, int options)
{
	int status = 0;

	if (!child->pid || waitpid(child->pid, &status, options) == 0)
		return;
	child->pid = 0;
	child->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	child->status = child->signal ? 128 + child->signal : WEXITSTATUS(status);
}

bool subprocess_has_ended(struct subprocess *child)
{
	reap(child, WNOHANG);
	return !child->pid;
}

void subprocess_kill(struct subprocess *child)
{
	if (child->pid)
		kill(-child->pid, SIGKILL);
	reap(child, 0);
}

bool subprocess_finish(struct subprocess *child, uint64_t timeout, struct error *error)
{
	uint64_t deadline = clock_now() + timeout;

	while (!subprocess_has_ended(child)) {
		if (signals_pending() || clock_now() >= deadline) {
			subprocess_kill(child);
			return signals_check(error) &&
			       FAIL(error, ERROR_FAILED,
				    "%s did not finish within %d s and was killed; set "
				    "XPERF_TIMEOUT to allow it more seconds",
				    child->name, (int)(timeout / NS_PER_S));
		}
		signals_wait(deadline);
	}
	return true;
}

/* With pread, because the helper shares the file's offset. */
static char *read_ends(FILE *file)
{
	struct stat info;
	size_t size = file && fstat(fileno(file), &info) == 0 ? (size_t)info.st_size : 0;
	size_t head = number_min(size, KEPT_AT_EACH_END);
	size_t tail = number_min(size - head, KEPT_AT_EACH_END);
	char *text = xcalloc(head + tail + 1, 1);

	if (size && (pread(fileno(file), text, head, 0) < 0 ||
		     pread(fileno(file), text + head, tail, (off_t)(size - tail)) < 0))
		text[0] = '\0';
	return text;
}

char *subprocess_output(const struct subprocess *child)
{
	char *out = read_ends(child->out);
	char *err = read_ends(child->err);
	char *both = xasprintf("%s%s", out, err);

	free(out);
	free(err);
	return both;
}

void subprocess_close(struct subprocess *child)
{
	subprocess_kill(child);
	if (child->out && child->err) {
		char *output = subprocess_output(child);

		message_log("%s ended with status %d%s%s", child->name, child->status,
			    *output ? " and printed:\n" : "", output);
		free(output);
	}
	if (child->out)
		fclose(child->out);
	if (child->err)
		fclose(child->err);
	child->out = child->err = NULL;
}

char *subprocess_ask(char *const *argv, bool *succeeded, struct error *error)
{
	struct subprocess child;
	bool ended = subprocess_start(&child, argv, NULL, error) &&
		     subprocess_finish(&child, settings_timeout(ASK_TIMEOUT), error);
	char *output = ended ? subprocess_output(&child) : NULL;

	*succeeded = ended && child.status == 0;
	subprocess_close(&child);
	return output;
}
