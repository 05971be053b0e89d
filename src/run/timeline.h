/* The kernel's accounting of a workload, as it grew. */
#ifndef XPERF_RUN_TIMELINE_H
#define XPERF_RUN_TIMELINE_H

#include "events/generic.h"

/* Running totals at one moment, which is of[QUANTITY_WALL_TIME]. */
struct usage {
	uint64_t of[QUANTITY_COUNT];
	/*
	 * The CPU time is that of the whole tree of processes, but a parent inherits nothing else
	 * from a child. These say how much of that time the other totals cover.
	 */
	uint64_t cycles_ns; /* cycles and instructions */
	uint64_t faults_ns; /* faults and switches */
	uint64_t root_ns; /* the first process, which alone xctrace records */
};

struct timeline {
	VECTOR(struct usage) points; /* the first is the workload's release */
	bool has_ended; /* the last is its exit, */
	struct usage final; /* and this is that point with all that polling missed */
};

/* From one point to a later one. */
struct window {
	size_t first, last;
};

static inline uint64_t timeline_time(const struct timeline *timeline, size_t point)
{
	return timeline->points.at[point].of[QUANTITY_WALL_TIME];
}

/* Adds `from` to `to`, or with a sign of -1 takes it away. */
void usage_add(struct usage *to, const struct usage *from, int sign);
struct usage timeline_growth(const struct timeline *timeline, struct window window);
struct window timeline_whole(const struct timeline *timeline);

#endif
