/*
 * Helper programs. Each gets a null stdin, default signal handling and a process group of its
 * own, so that neither JMH's open pipes nor the terminal's Ctrl-C reach it.
 */
#ifndef XPERF_UTIL_SUBPROCESS_H
#define XPERF_UTIL_SUBPROCESS_H

#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#include "util/error.h"

struct subprocess {
	pid_t pid; /* 0 once it is reaped */
	int status; /* 0 for success */
	int signal; /* that killed it, or 0 */
	const char *name;
	FILE *out, *err; /* nameless files: a pipe would block a helper that prints megabytes */
};

/* `tmpdir`, if not NULL, becomes its TMPDIR. Call subprocess_close() whatever the result. */
bool subprocess_start(struct subprocess *child, char *const *argv, const char *tmpdir,
		      struct error *error);
bool subprocess_has_ended(struct subprocess *child);
/* Waits for its end. On a timeout or a signal it is killed, and this fails. */
bool subprocess_finish(struct subprocess *child, uint64_t timeout, struct error *error);
/* Kills its whole group. */
void subprocess_kill(struct subprocess *child);
/* What it has printed so far; of a flood, the start and the end. The caller frees it. */
char *subprocess_output(const struct subprocess *child);
/* Kills it if need be, and logs its output. */
void subprocess_close(struct subprocess *child);

/* Runs a short command and returns all it printed, or NULL if it did not run to its end. */
char *subprocess_ask(char *const *argv, bool *succeeded, struct error *error);

#endif
