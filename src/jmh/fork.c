#include "jmh/fork.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "jmh/caller.h"
#include "util/cache.h"

#define PREFIX "jmh-"

/* A later host might get the same pid and port, and must begin with the first turn. */
static void forget_ended_hosts(void)
{
	struct strings paths = { 0 };

	cache_list(PREFIX "[1-9]*", &paths);
	for (size_t i = 0; i < paths.count; i++) {
		long pid = strtol(string_basename(paths.at[i]) + strlen(PREFIX), NULL, 10);

		if (kill((pid_t)pid, 0) != 0 && errno == ESRCH)
			unlink(paths.at[i]);
	}
	strings_free(&paths);
}

/* The entry is the number of forks so far, a blank, and the spelling. */
static bool recall(struct fork *fork, const char *entry)
{
	char *text = cache_read(entry);
	char *rest = text;

	fork->turn = text ? strtoul(text, &rest, 10) : 0;
	bool found = fork->turn > 0 && rest[0] == ' ' && rest[1];
	if (found)
		snprintf(fork->spelling.text, sizeof(fork->spelling.text), "%s", rest + 1);
	free(text);
	return found;
}

bool fork_join(struct fork *fork, char *const *argv, bool needs_spelling, struct error *error)
{
	*fork = (struct fork){ .host = host_find(), .spelling = { SPELLING_POINT } };
	char *entry = xasprintf(PREFIX "%d-%lu", (int)fork->host.pid,
				strtoul(caller_fork_port(argv), NULL, 10));

	forget_ended_hosts();
	if (!recall(fork, entry) && needs_spelling)
		fork->spelling = spelling_ask(&fork->host, argv);
	char *text = xasprintf("%zu %s", fork->turn + 1, fork->spelling.text);
	bool ok = cache_write(entry, text, error);
	free(text);
	free(entry);
	return ok;
}
