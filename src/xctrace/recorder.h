/* One `xctrace record`, attached to a process. Its start never blocks: the caller polls. */
#ifndef XPERF_XCTRACE_RECORDER_H
#define XPERF_XCTRACE_RECORDER_H

#include <sys/types.h>

#include "xctrace/locate.h"
#include "xctrace/recipe.h"

struct recorder_spec {
	const struct xctrace *xctrace;
	const struct recipe *recipe;
	const char *folder; /* for the template and xctrace's own temporary files */
	const char *bundle; /* the .trace to create */
};

enum recorder_state { RECORDER_STARTING, RECORDER_READY, RECORDER_FAILED };

struct recorder;

struct recorder *recorder_start(const struct recorder_spec *spec, pid_t target,
				struct error *error);
/* Sets the error when it returns RECORDER_FAILED. */
enum recorder_state recorder_poll(struct recorder *recorder, struct error *error);
/* Once the target has exited: waits for a bundle that covers the whole of its run. */
bool recorder_finish(struct recorder *recorder, struct error *error);
/* Stops an xctrace that is still running. */
void recorder_free(struct recorder *recorder);

#endif
