/*
 * Each recording leaves an instruments*.ktrace file of up to gigabytes. xctrace gets a private
 * TMPDIR, which takes care of those that land there, but it is reported to ignore that at times.
 * A file in the user's own temporary folder is ours only if it is new and xctrace has it open.
 */
#ifndef XPERF_XCTRACE_LEAKS_H
#define XPERF_XCTRACE_LEAKS_H

#include <sys/types.h>

#include "util/strings.h"

struct leaks {
	struct strings earlier;
	struct strings ours;
};

/* Adds the path of every such file in the user's temporary folder. */
void leaks_list(struct strings *paths);

/* Before xctrace starts. */
void leaks_begin(struct leaks *leaks);
/* While it runs, as the leader of this process group. */
void leaks_claim(struct leaks *leaks, pid_t xctrace);
/* After it has ended: removes ours. */
void leaks_end(struct leaks *leaks);

#endif
