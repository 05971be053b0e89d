#include "xctrace/table.h"

#include <stdlib.h>
#include <string.h>

void table_init(struct table *table)
{
	*table = (struct table){ .names = intern_new(), .run = 1 };
	VECTOR_PUSH(table->threads, (struct thread){ 0, "", "", TABLE_UNKNOWN });
	VECTOR_PUSH(table->stacks, (struct stack){ 0 });
	VECTOR_PUSH(table->frames, (struct frame){ 0 });
	VECTOR_PUSH(table->images, (struct image){ 0 });
	VECTOR_PUSH(table->numbers, 0);
}

void table_free(struct table *table)
{
	intern_free(table->names);
	free(table->rows.at);
	free(table->threads.at);
	free(table->stacks.at);
	free(table->chain.at);
	free(table->frames.at);
	free(table->images.at);
	free(table->numbers.at);
	*table = (struct table){ 0 };
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left;
	const struct row *b = right;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return (a->thread > b->thread) - (a->thread < b->thread);
}

/* Every known export is in order, but no large one from several cores has been seen. */
void table_sort(struct table *table)
{
	for (size_t i = 1; i < table->rows.count; i++) {
		if (table->rows.at[i].time < table->rows.at[i - 1].time) {
			qsort(table->rows.at, table->rows.count, sizeof(struct row), compare_rows);
			return;
		}
	}
}

static int compare_pids(const void *a, const void *b)
{
	return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

static void keep_processes(struct table *table, const int *sorted_pids, size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; count && i < table->rows.count; i++) {
		const struct row *row = &table->rows.at[i];

		if (bsearch(&table->threads.at[row->thread].pid, sorted_pids, count, sizeof(int),
			    compare_pids))
			table->rows.at[kept++] = *row;
	}
	table->rows.count = kept;
}

void table_keep_process(struct table *table, int pid)
{
	keep_processes(table, &pid, 1);
}

void table_keep_processes_with_stacks(struct table *table)
{
	bool *has_stack = xcalloc(table->threads.count, sizeof(bool));
	int *pids = xcalloc(table->threads.count, sizeof(int));
	size_t count = 0;

	for (size_t i = 0; i < table->rows.count; i++)
		has_stack[table->rows.at[i].thread] |= table->rows.at[i].stack != 0;
	for (size_t i = 0; i < table->threads.count; i++)
		if (has_stack[i])
			pids[count++] = table->threads.at[i].pid;
	qsort(pids, count, sizeof(int), compare_pids);
	keep_processes(table, pids, count);
	free(pids);
	free(has_stack);
}

const struct row *table_find_misfit(const struct table *table, size_t count)
{
	for (size_t i = 0; i < table->rows.count; i++) {
		const uint64_t *values;
		size_t found = table_counters(table, &table->rows.at[i], &values);
		/* Some templates make xctrace print every value twice. */
		bool is_doubled = found == 2 * count &&
				  memcmp(values, values + count, count * sizeof(*values)) == 0;

		if (found && found != count && !is_doubled)
			return &table->rows.at[i];
	}
	return NULL;
}

uint64_t table_sum(const struct table *table, size_t column)
{
	const uint64_t *values;
	uint64_t sum = 0;

	for (size_t i = 0; i < table->rows.count; i++)
		if (table_counters(table, &table->rows.at[i], &values))
			sum += values[column];
	return sum;
}
