/* An event's count over part of a run, from the kernel's accounting and the sampled rows. */
#ifndef XPERF_COUNTS_COUNT_H
#define XPERF_COUNTS_COUNT_H

#include "counts/tally.h"

/* Below these a sampled count is a guess. */
#define COUNT_MIN_ROWS 20
#define COUNT_MIN_COVERAGE 0.05

enum count_state {
	COUNT_UNSUPPORTED,
	COUNT_MISSING, /* it was not measured */
	COUNT_IDLE, /* the workload did not run */
	COUNT_KNOWN,
};

struct count {
	enum count_state state;
	double value;
	double coverage; /* the share of the work that was seen; sampling can exceed 1 */
	uint64_t cpu_ns; /* of all that work */
};

struct sources {
	const struct timeline *timeline;
	const struct tally *tally; /* NULL if there are no rows, or none to be trusted */
	const struct kpep *kpep;
	bool has_counters; /* the kernel counts cycles and instructions */
};

struct count count_event(const struct event *event, const struct sources *sources,
			 struct window window);
/* Whether the rows are scaled by the kernel's counts, rather than used as they are. */
bool count_is_calibrated(const struct sources *sources);
/* The share of the work that is in the rows. */
double count_coverage(const struct sources *sources, struct window window);

#endif
