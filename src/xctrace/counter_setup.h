/* The CPU Counters instrument's settings, in each form that Xcode has had. Callers free them. */
#ifndef XPERF_XCTRACE_COUNTER_SETUP_H
#define XPERF_XCTRACE_COUNTER_SETUP_H

#include "xctrace/recipe.h"

#define COUNTERS_INSTRUMENT "CPU Counters"

/* What Instruments calls an event. */
const char *counter_setup_name(const struct kpep_event *event);
/* Xcode 13 to 16: the events as one archive. */
char *counter_setup_archive(const struct lineup *events, size_t *length);
/* Xcode 26: a JSON object. */
char *counter_setup_json(const struct recipe *recipe);
/*
 * Xcode 27: a file for --recording-options. xctrace refuses an incomplete one, so the members of
 * `defaults` (from --show-recording-options) that we do not set are kept. NULL if it is not that.
 */
char *counter_setup_options(const struct recipe *recipe, const char *defaults);

#endif
