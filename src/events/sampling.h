/* How to take samples of an event. */
#ifndef XPERF_EVENTS_SAMPLING_H
#define XPERF_EVENTS_SAMPLING_H

#include "events/event.h"

struct sampling {
	/*
	 * Counter overflow of this event, or NULL for the timer. The timer is right for cycles,
	 * which perf's -F converges to; weighted by misses it would put them in the wrong place.
	 */
	const struct kpep_event *trigger;
	/* With the timer: the counter of cycles that can go with each sample, or NULL. */
	const struct kpep_event *cycles;
	uint64_t usual_period; /* for the trigger */
};

/* xctrace has one trigger. */
bool sampling_check_count(const struct events *events, struct error *error);
/* Whether the timer serves the event, unless a period is given for cycles. */
bool sampling_suits_timer(const struct event *event);
bool sampling_resolve(struct sampling *sampling, const struct event *event, bool has_period,
		      const struct abilities *abilities, struct error *error);

#endif
