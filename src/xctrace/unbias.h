/* xctrace's profile tables do not hold true addresses. */
#ifndef XPERF_XCTRACE_UNBIAS_H
#define XPERF_XCTRACE_UNBIAS_H

#include "xctrace/table.h"

/*
 * Sets each stack's `pc` and corrects the return addresses. `is_biased` is false for raw samples
 * and for Xcode 12, whose leaves are exact.
 */
void unbias_table(struct table *table, bool is_biased);

#endif
