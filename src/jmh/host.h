/* The JVM that runs JMH itself. It starts the forks, and parses what we print. */
#ifndef XPERF_JMH_HOST_H
#define XPERF_JMH_HOST_H

#include <sys/types.h>

#include "util/strings.h"

struct host {
	pid_t pid;
	bool is_jvm; /* false if no JVM is among our near ancestors; `pid` is then our parent */
};

struct host host_find(void);
/*
 * Adds a `java` command that starts with the host's locale and charset, or nothing if there is
 * no JVM to run.
 */
void host_imitate(const struct host *host, char *const *fork_argv, struct strings *command);

#endif
