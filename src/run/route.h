/* A way of driving xctrace. Which ways work differs between Macs, and is remembered. */
#ifndef XPERF_RUN_ROUTE_H
#define XPERF_RUN_ROUTE_H

#include "run/setup.h"

enum trigger_kind { TRIGGER_TIMER, TRIGGER_OVERFLOW };

enum breadth {
	BREADTH_ALL, /* an event on every counter */
	BREADTH_EIGHT, /* eight events, in case the two fixed ones count against a limit */
	BREADTH_FIXED, /* cycles and instructions only */
};

struct route {
	enum shape shape;
	enum breadth breadth;
	enum start start;
};

/* Such as "modern/all/held". The caller frees it. */
char *route_name(struct route route);
/* The most events in one recording, for struct plan_request. */
size_t route_limit(struct route route);
/* Lowers the abilities to what the route can count. */
void route_restrict(struct route route, struct abilities *abilities);

/* Leaves the route alone if none is known. An xctrace that is not identified matches any build. */
bool route_recall(const struct setup *setup, enum trigger_kind kind, struct route *route);
bool route_remember(const struct setup *setup, enum trigger_kind kind, struct route route,
		    struct error *error);

#endif
