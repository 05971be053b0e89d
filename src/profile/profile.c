#include "profile/profile.h"

#include <stdlib.h>

/* Kept per thread: threads that take turns would otherwise lose all of one's samples. */
struct backlog {
	uint64_t ns;
	uint64_t period;
};

static uint64_t period_of(const struct table *table, const struct row *row, int column)
{
	const uint64_t *values;

	if (column < 0)
		return table->unit == WEIGHT_NONE ? 1 : row->weight;
	return table_counters(table, row, &values) ? values[column] : 0;
}

/* Rounds to the nearest sample, so that short threads are not all lost. */
static bool is_due(struct backlog *backlog, uint64_t weight, uint64_t period_ns)
{
	uint64_t before = (backlog->ns + period_ns / 2) / period_ns;

	backlog->ns += weight;
	return (backlog->ns + period_ns / 2) / period_ns > before;
}

void profile_select(struct table *table, const struct selection *selection)
{
	struct backlog *backlogs = xcalloc(table->threads.count, sizeof(*backlogs));
	size_t kept = 0;

	for (size_t i = 0; i < table->rows.count; i++) {
		struct row row = table->rows.at[i];
		struct backlog *backlog = &backlogs[row.thread];
		int64_t time = (int64_t)row.time + selection->shift;

		if (!row.stack || !row.is_running)
			continue;
		backlog->period += period_of(table, &row, selection->column);
		if (selection->period_ns && !is_due(backlog, row.weight, selection->period_ns))
			continue;
		row.time = time > 0 ? (uint64_t)time : 0;
		row.weight = backlog->period;
		backlog->period = 0;
		table->rows.at[kept++] = row;
	}
	table->rows.count = kept;
	free(backlogs);
}
