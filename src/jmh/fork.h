/* What the forks of one benchmark share. The host's pid and the port identify the benchmark. */
#ifndef XPERF_JMH_FORK_H
#define XPERF_JMH_FORK_H

#include "jmh/spelling.h"
#include "util/error.h"

struct fork {
	struct host host;
	size_t turn; /* how many forks came before */
	struct spelling spelling;
};

/* Counts this fork. It can fail to, but fills `fork` in even then. */
bool fork_join(struct fork *fork, char *const *argv, bool needs_spelling, struct error *error);

#endif
