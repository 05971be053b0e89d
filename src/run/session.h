/* One run of a workload, with or without a recording. */
#ifndef XPERF_RUN_SESSION_H
#define XPERF_RUN_SESSION_H

#include "run/follow.h"
#include "run/workload.h"
#include "xctrace/trace.h"

enum start {
	START_HELD, /* attach, then release: nothing is missed */
	START_RUNNING, /* release, then attach: the order that is known to work */
	START_EITHER, /* held, unless xctrace refuses to attach */
};

struct session {
	struct workload workload;
	bool inherit;
	const struct xctrace *xctrace;
	const struct recipe *recipe; /* NULL for the kernel's accounting alone */
	enum start start;
	const char *keep; /* a folder for the .trace bundle, or NULL */

	/* Both may be NULL. See struct follower for the first. */
	uint64_t (*on_point)(void *context, const struct timeline *timeline);
	/* Once, when the workload is running and xctrace is either recording or has failed. */
	void (*on_ready)(void *context);
	void *context;
};

struct outcome {
	struct timeline timeline;
	struct ending ending;
	struct error failure; /* of the recording, after the workload began */
	bool has_trace;
	struct trace trace;
	int64_t trace_zero; /* when the rows' clock began */
	char *folder; /* the template and the exports */
};

/* Fails if the workload never ran. Call outcome_free() whatever the result. */
bool session_run(const struct session *session, struct outcome *outcome, struct error *error);
void outcome_free(struct outcome *outcome);

#endif
