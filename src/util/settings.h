/* Settings travel in the environment, because JMH_PERF can hold nothing but a path. */
#ifndef XPERF_UTIL_SETTINGS_H
#define XPERF_UTIL_SETTINGS_H

#include <stdint.h>

#include "util/error.h"

/* A variable's value, or NULL if it is unset or empty. */
const char *settings_get(const char *name);
/* Checks XPERF_TIMEOUT and opens XPERF_LOG. */
bool settings_apply(struct error *error);
/* How long to wait for another program: XPERF_TIMEOUT, or else `usual`. */
uint64_t settings_timeout(uint64_t usual);

#endif
