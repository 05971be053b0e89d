/* Chooses events by a kind such as "hw", a shell pattern or a regular expression, in any case. */
#ifndef XPERF_EVENTS_FILTER_H
#define XPERF_EVENTS_FILTER_H

#include "events/generic.h"
#include "util/strings.h"

struct filter;

/* No patterns at all match every event. They must outlive the filter. */
struct filter *filter_new(const struct strings *patterns, struct error *error);
void filter_free(struct filter *filter);
/* The alias may be NULL. */
bool filter_wants(const struct filter *filter, const char *name, const char *alias,
		  enum event_kind kind);

#endif
