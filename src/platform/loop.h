/* A loop whose instructions are known, since no compiler chooses them. */
#ifndef XPERF_PLATFORM_LOOP_H
#define XPERF_PLATFORM_LOOP_H

#include <stdint.h>

#define LOOP_INSTRUCTIONS_PER_TURN 4
#define LOOP_BRANCHES_PER_TURN 1

/* A turn takes about three cycles, the latency of its multiplication. */
void loop_run(uint64_t turns);

#endif
