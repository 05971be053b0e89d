/*
 * Follows a process and its descendants by polling. macOS adds a child's times to its parent's but
 * not its cycles, and has no way to learn of a new child at once, so short ones are missed.
 */
#ifndef XPERF_RUN_TREE_H
#define XPERF_RUN_TREE_H

#include <sys/resource.h>
#include <sys/types.h>

#include "run/timeline.h"

struct tree;

/* Without `inherit` the descendants are known, but not counted. */
struct tree *tree_new(pid_t root, bool inherit);
void tree_free(struct tree *tree);

/* Tells whether a process came or went. */
bool tree_poll(struct tree *tree);
/* The totals as of the last poll. They never decrease. */
struct usage tree_usage(struct tree *tree);
/* Ends the timeline, given what wait4() said of the root just after a last poll. */
void tree_finish(struct tree *tree, const struct rusage *reaped, struct timeline *timeline);
/* Signals all that were alive at the last poll, and tells whether there were any. */
bool tree_signal(const struct tree *tree, int signal);

#endif
