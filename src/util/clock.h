/* Every time in the program is in nanoseconds, and on the monotonic clock unless it says not. */
#ifndef XPERF_UTIL_CLOCK_H
#define XPERF_UTIL_CLOCK_H

#include <stdint.h>
#include <sys/time.h>

#define NS_PER_US UINT64_C(1000)
#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S UINT64_C(1000000000)
#define CLOCK_NEVER UINT64_MAX

uint64_t clock_now(void);
/* The time of the first call, which main() makes. */
uint64_t clock_program_start(void);
/* What to add to a time since the Unix epoch to get a monotonic one. */
int64_t clock_wall_offset(void);
uint64_t clock_from_timeval(struct timeval time);

#endif
