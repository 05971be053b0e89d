/* Decides, once for the whole run, what can be trusted, and says why not. */
#ifndef XPERF_COUNTS_VERDICT_H
#define XPERF_COUNTS_VERDICT_H

#include "counts/count.h"

/*
 * Drops the tally from `sources` if no count should be made of it. JMH reads one interval's
 * <not counted> as zero, so that is never left to single intervals. Adds any warnings to `notes`.
 */
void verdict_check_rows(struct sources *sources, struct window run, struct strings *notes);
/* Whether this event should be <not counted> throughout. */
bool verdict_rejects(const struct event *event, const struct sources *sources, struct window run,
		     struct strings *notes);

#endif
