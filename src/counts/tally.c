#include "counts/tally.h"

#include <stdlib.h>

static uint64_t *sums_at(const struct tally *tally, size_t point)
{
	return tally->sums + point * (tally->columns.count + 2) + 2;
}

static void add_row(uint64_t *sums, const struct tally *tally, const struct table *table,
		    const struct row *row)
{
	const uint64_t *values;

	if (!table_counters(table, row, &values)) /* a blocked thread */
		return;
	sums[TALLY_ROWS]++;
	sums[TALLY_WEIGHT] += row->weight;
	for (size_t column = 0; column < tally->columns.count; column++)
		sums[column] += values[column];
}

void tally_build(struct tally *tally, const struct outcome *outcome, const struct kpep *kpep)
{
	const struct timeline *timeline = &outcome->timeline;
	const struct trace *trace = &outcome->trace;
	const struct table *table = &trace->table;
	const struct kpep_event *trigger = trace_trigger(trace, kpep);
	size_t next = 0;

	*tally = (struct tally){
		.columns = trace->columns,
		.trigger = trigger ? lineup_find(&trace->columns, trigger) : -1,
		.unit = table->unit,
		.sums = xcalloc(timeline->points.count * (trace->columns.count + 2),
				sizeof(uint64_t)),
	};
	for (size_t point = 1; point < timeline->points.count; point++) {
		uint64_t *sums = sums_at(tally, point);
		int64_t end = point == timeline->points.count - 1 ?
				      INT64_MAX :
				      (int64_t)timeline_time(timeline, point) - outcome->trace_zero;

		for (int column = TALLY_ROWS; column < (int)tally->columns.count; column++)
			sums[column] = sums_at(tally, point - 1)[column];
		for (; next < table->rows.count && (int64_t)table->rows.at[next].time <= end;
		     next++)
			add_row(sums, tally, table, &table->rows.at[next]);
	}
}

void tally_free(struct tally *tally)
{
	free(tally->sums);
}

uint64_t tally_sum(const struct tally *tally, int column, struct window window)
{
	return sums_at(tally, window.last)[column] - sums_at(tally, window.first)[column];
}
