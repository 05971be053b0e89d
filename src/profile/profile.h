/* Samples of one event: a table whose rows all have a stack, and weigh their period. */
#ifndef XPERF_PROFILE_PROFILE_H
#define XPERF_PROFILE_PROFILE_H

#include "xctrace/table.h"

struct profile {
	struct table *table; /* borrowed */
	const char *event;
	bool has_call_chains;
	bool is_for_jmh; /* times count from the start of `record`, not from the workload's */
};

struct selection {
	int64_t shift; /* added to each time */
	uint64_t period_ns; /* thin timer rows to one in this much CPU time; 0 keeps all */
	int column; /* the counter that gives the period, or -1 for the row's weight */
};

/* Turns a table's rows into samples, in place. */
void profile_select(struct table *table, const struct selection *selection);

#endif
