/* The sampled rows, summed up to each point of the timeline. */
#ifndef XPERF_COUNTS_TALLY_H
#define XPERF_COUNTS_TALLY_H

#include "run/session.h"

struct tally {
	struct lineup columns;
	int trigger; /* the column that overflows, or -1 */
	enum weight_unit unit;
	uint64_t *sums;
};

/* Beside the counters' columns, which count from 0. */
enum { TALLY_ROWS = -2, TALLY_WEIGHT = -1 };

void tally_build(struct tally *tally, const struct outcome *outcome, const struct kpep *kpep);
void tally_free(struct tally *tally);
uint64_t tally_sum(const struct tally *tally, int column, struct window window);

#endif
