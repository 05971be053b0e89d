/*
 * The measured program is our own child, so its streams, environment, terminal and exit status
 * are right by construction. It starts held, to let xctrace attach before it runs.
 */
#ifndef XPERF_RUN_WORKLOAD_H
#define XPERF_RUN_WORKLOAD_H

#include <sys/resource.h>
#include <sys/types.h>

#include "util/error.h"

#define WORKLOAD_OWN_STREAM (-1)

struct workload {
	char *const *argv;
	int stdin_fd, stdout_fd; /* or WORKLOAD_OWN_STREAM */
};

/* The program's path, or NULL. The caller frees it. */
char *workload_find(const char *name, struct error *error);
bool workload_spawn(const struct workload *workload, pid_t *pid, struct error *error);
void workload_release(pid_t pid);
/* Leaves it unreaped, so that the kernel still has its totals. */
bool workload_has_exited(pid_t pid);
/* Returns its status, as from waitpid. */
int workload_reap(pid_t pid, struct rusage *usage);
/* For one that is still held: its open pipes would hang JMH. */
void workload_kill(pid_t pid);
/* Whether the terminal has sent this signal to the workload as well as to us. */
bool workload_shares_signal(int signal);

#endif
