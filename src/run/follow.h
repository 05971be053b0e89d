/* The loop that runs from the workload's release to its exit. */
#ifndef XPERF_RUN_FOLLOW_H
#define XPERF_RUN_FOLLOW_H

#include <sys/types.h>

#include "run/timeline.h"

struct follower {
	bool inherit; /* count the workload's descendants too */
	bool is_detailed; /* keep a point every few milliseconds, to calibrate samples with */
	/* After each new point. Returns the time by which it wants the next, or CLOCK_NEVER. */
	uint64_t (*on_point)(void *context, const struct timeline *timeline);
	/* After each poll. */
	void (*on_poll)(void *context);
	void *context;
};

struct ending {
	int status; /* as from waitpid */
	uint64_t user_ns, system_ns;
};

/* Releases a held workload and reaps it. A signal to us is passed on, and ends its whole tree. */
struct ending follow_workload(pid_t pid, const struct follower *follower,
			      struct timeline *timeline);

#endif
