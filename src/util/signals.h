/* Signals become flags, so that every wait can end early and every path can clean up. */
#ifndef XPERF_UTIL_SIGNALS_H
#define XPERF_UTIL_SIGNALS_H

#include <stdint.h>

#include "util/error.h"

void signals_catch(void);
/* Back to the defaults, once there is nothing left to clean up. */
void signals_release(void);

/* Sleeps until the deadline, a child's end or a signal. */
void signals_wait(uint64_t deadline);
/* The SIGINT, SIGTERM or SIGHUP that nobody has acted on yet, or 0. */
int signals_pending(void);
/* Returns the pending signal and marks it as acted on. */
int signals_take(void);
/* The last such signal, acted on or not, or 0. */
int signals_last(void);
/* Fails with ERROR_INTERRUPTED if one is pending. */
bool signals_check(struct error *error);
/* The same if there has been one at all. */
bool signals_check_ever(struct error *error);

#endif
