/* The rows of one table of `stat`: each count with its unit and perf's derived metrics. */
#ifndef XPERF_COUNTS_SHEET_H
#define XPERF_COUNTS_SHEET_H

#include "counts/count.h"

enum metric_style { METRIC_NONE, METRIC_RATE, METRIC_RATIO, METRIC_PERCENT, METRIC_FINE_PERCENT };

struct metric {
	enum metric_style style;
	double value;
	const char *unit;
};

struct sheet_row {
	const struct event *event;
	struct count count;

	/* Set by sheet_complete(). */
	double value; /* in `unit` */
	const char *unit;
	int decimals;
	uint64_t seen_ns;
	double percent; /* of the work that was seen; at most 100 */
	struct metric metric, second_metric;
};

struct sheet {
	VECTOR(struct sheet_row) rows;
	uint64_t elapsed; /* 0 if unknown */
	/*
	 * JMH's -prof perf takes its IPC from the last lines with "cycles" and "instructions" that
	 * have a metric. So those two always get one, and their single-mode forms then do not.
	 */
	bool is_for_jmh;
};

void sheet_complete(struct sheet *sheet);

#endif
