/* Fits events to the chip's counters. The kernel does not multiplex, so the rest take turns. */
#ifndef XPERF_EVENTS_PLAN_H
#define XPERF_EVENTS_PLAN_H

#include "events/event.h"

/* Native events for one recording, in an order that Apple's allocator accepts. */
struct lineup {
	const struct kpep_event *at[KPEP_MAX_COUNTERS];
	size_t count;
};

struct plan_request {
	const struct kpep *kpep;
	const struct kpep_event *required; /* in every turn, like the fixed counters; or NULL */
	size_t limit; /* the most events in one recording; 0 for one per counter */
	VECTOR(struct event *) events;
};

/*
 * Fills the line-up of one turn, which wraps around, and returns the number of turns. If all fit
 * in one turn only when an event takes its spare, the spare becomes that event's `native`.
 */
size_t plan_make(const struct plan_request *request, size_t turn, struct lineup *lineup);

/* The position of an event, or -1. */
int lineup_find(const struct lineup *lineup, const struct kpep_event *event);

#endif
