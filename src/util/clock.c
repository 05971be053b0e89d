#include "util/clock.h"

#include <time.h>

static uint64_t read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

uint64_t clock_now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

uint64_t clock_program_start(void)
{
	static uint64_t start;

	if (!start)
		start = clock_now();
	return start;
}

int64_t clock_wall_offset(void)
{
	return (int64_t)clock_now() - (int64_t)read_clock(CLOCK_REALTIME);
}

uint64_t clock_from_timeval(struct timeval time)
{
	return (uint64_t)time.tv_sec * NS_PER_S + (uint64_t)time.tv_usec * NS_PER_US;
}
