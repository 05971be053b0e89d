/* xctrace fails silently, so a route is used only after it has been seen to work. */
#ifndef XPERF_RUN_SELFCHECK_H
#define XPERF_RUN_SELFCHECK_H

#include "run/trial.h"

struct selfcheck {
	enum trigger_kind kind;
	bool is_thorough; /* go on to try the other shapes, for a report */
	void (*on_trial)(void *context, const struct trial *trial); /* may be NULL */
	void *context;
};

/* Walks the routes until one works, and remembers it. xctrace must be identified. */
bool selfcheck_run(const struct setup *setup, const struct selfcheck *check, struct route *route,
		   struct error *error);

/*
 * The route that the user set, the remembered one, or else what a self-check finds. With
 * `is_probe` xctrace is never run, and a route that is not yet known is assumed to work.
 */
bool selfcheck_choose(struct setup *setup, enum trigger_kind kind, bool is_probe,
		      struct route *route, struct error *error);

#endif
