/*
 * Follows links through an array, in order or at random: the same instructions, other misses.
 *
 *     cc -O2 -o chase examples/chase.c
 *     xperf-shim stat -d ./chase
 *     xperf-shim stat -d ./chase random
 */
#include <stdint.h>
#include <stdio.h>

#define LINKS (1U << 24)

static uint32_t next[LINKS];

int main(int argc, char **argv)
{
	uint32_t multiplier = argc > 1 ? 1664525 : 1; /* either visits every link */
	uint32_t at = 0;

	for (uint32_t i = 0; i < LINKS; i++)
		next[i] = (i * multiplier + 1) % LINKS;
	for (uint32_t step = 1; step < LINKS; step++)
		at = next[at];
	printf("%s ended at link %u\n", argv[0], (unsigned)at);
	return 0;
}
