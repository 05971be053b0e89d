/* Runs a workload for `stat` or `record`, and for any other such command nested in it. */
#ifndef XPERF_CMD_MEASURE_H
#define XPERF_CMD_MEASURE_H

/* Returns the exit status. */
int measure_run(char **argv);

#endif
