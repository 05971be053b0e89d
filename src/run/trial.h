/* Tries one route on a loop of about a second, whose instructions and branches are known. */
#ifndef XPERF_RUN_TRIAL_H
#define XPERF_RUN_TRIAL_H

#include "platform/loop.h"
#include "run/route.h"

#define TRIAL_TURNS UINT64_C(1000000000)
/* The doctor option that makes this program the loop. */
#define TRIAL_OPTION "loop"

struct trial {
	enum trigger_kind kind;
	struct route route;
	struct outcome outcome;
	struct error failure; /* ERROR_NONE if the route works */
	bool has_symbols;
};

/* Fills in the rest from `kind` and `route`. The caller frees the outcome. */
void trial_run(struct trial *trial, const struct setup *setup);
/* The workload: waits for the end of stdin, which means that xctrace is ready, then loops. */
void trial_be_workload(void);

#endif
