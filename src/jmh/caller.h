/* Tells from a command line whether JMH is calling, and why. */
#ifndef XPERF_JMH_CALLER_H
#define XPERF_JMH_CALLER_H

#include <stdbool.h>

/*
 * JMH checks perf on `echo 1`: 46 times for each perfnorm, and again inside every fork, while we
 * are recording that fork. So a probe must be quick, and must never start xctrace.
 */
bool caller_is_probe(char *const *workload);
/* JMH 1.37's perfasm asks `stat` about the events that it will give to `record`. */
bool caller_is_perfasm_probe(char *const *stat_argv);
/* The port that a benchmark's JVM reports to, or NULL if the workload is no such fork. */
const char *caller_fork_port(char *const *workload);

#endif
