#include "util/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/number.h"

/* SIGQUIT asks a JVM for its threads, and a failed write must not skip the clean-up. */
static const int caught[] = { SIGINT, SIGTERM, SIGHUP, SIGCHLD, SIGQUIT, SIGPIPE, SIGXFSZ };
static struct sigaction original[ARRAY_SIZE(caught)];

static volatile sig_atomic_t pending;
static volatile sig_atomic_t last;
/* macOS has no ppoll, so the handler wakes a sleeper through a pipe. */
static int wake_pipe[2] = { -1, -1 };

static void on_signal(int number)
{
	int saved = errno;

	if (number == SIGINT || number == SIGTERM || number == SIGHUP)
		pending = last = number;
	if (write(wake_pipe[1], "", 1) < 0) /* full, so the sleeper wakes anyway */
		errno = saved;
}

void signals_catch(void)
{
	struct sigaction action = { .sa_handler = on_signal,
				    .sa_flags = SA_RESTART | SA_NOCLDSTOP };

	if (wake_pipe[0] < 0 && pipe(wake_pipe) == 0) {
		for (int end = 0; end < 2; end++) {
			fcntl(wake_pipe[end], F_SETFD, FD_CLOEXEC);
			fcntl(wake_pipe[end], F_SETFL, O_NONBLOCK);
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(caught); i++) {
		sigaction(caught[i], NULL, &original[i]);
		/* nohup is respected, but scripts stop a background perf with SIGINT. */
		if (original[i].sa_handler != SIG_IGN || caught[i] == SIGINT ||
		    caught[i] == SIGCHLD)
			sigaction(caught[i], &action, NULL);
	}
}

void signals_release(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(caught); i++)
		sigaction(caught[i], &original[i], NULL);
}

void signals_wait(uint64_t deadline)
{
	struct pollfd wake = { .fd = wake_pipe[0], .events = POLLIN };
	uint64_t now = clock_now();
	uint64_t left = deadline > now ? number_min(deadline - now, NS_PER_S) : 0;
	char drained[64];

	if (poll(&wake, 1, (int)((left + NS_PER_MS - 1) / NS_PER_MS)) != 0)
		while (read(wake.fd, drained, sizeof(drained)) > 0)
			continue;
}

int signals_pending(void)
{
	return pending;
}

int signals_take(void)
{
	int number = pending;

	if (number)
		pending = 0;
	return number;
}

int signals_last(void)
{
	return last;
}

bool signals_check_ever(struct error *error)
{
	return !last || FAIL(error, ERROR_INTERRUPTED, "stopped by a signal (%s)", strsignal(last));
}

bool signals_check(struct error *error)
{
	return !pending || signals_check_ever(error);
}
