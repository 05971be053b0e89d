/* Puts a data file in its place: whole or not at all, and never at the cost of an earlier one. */
#ifndef XPERF_PROFILE_OUTPUT_H
#define XPERF_PROFILE_OUTPUT_H

#include "profile/datafile.h"

#define OUTPUT_STDOUT "-"

/* For before the workload runs, so that a bad path does not cost a recording. */
bool output_check(const char *path, struct error *error);
/* As in perf, the mode is 600, and a file that is not empty is renamed to PATH.old. */
bool output_save(const char *path, const struct profile *profile, uint64_t *size,
		 struct error *error);

#endif
