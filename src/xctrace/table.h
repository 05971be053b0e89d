/*
 * One table of samples, in memory. Rows share threads, stacks and counter values by index, as the
 * export shares them by reference. Index 0 of each array is "none".
 */
#ifndef XPERF_XCTRACE_TABLE_H
#define XPERF_XCTRACE_TABLE_H

#include <stdbool.h>
#include <stdint.h>

#include "util/alloc.h"
#include "util/intern.h"

#define TABLE_UNKNOWN (-1) /* a pid or a core */

enum arch { ARCH_UNKNOWN, ARCH_ARM, ARCH_X86 };

struct image {
	const char *path;
	uint64_t base;
	enum arch arch;
};

struct frame {
	uint64_t address;
	const char *symbol; /* NULL if unknown */
	uint32_t image;
};

struct stack {
	uint64_t pc; /* the exact address of the leaf */
	uint32_t first, depth; /* its part of `chain`, leaf first; never empty */
};

struct thread {
	uint64_t tid;
	const char *name, *process; /* empty if unknown */
	int pid;
};

struct row {
	uint64_t time;
	uint64_t weight;
	uint32_t thread, stack;
	uint32_t counters; /* in `numbers`: how many there are, then the values */
	int16_t core;
	bool is_running;
};

enum weight_unit { WEIGHT_NONE, WEIGHT_NS, WEIGHT_CYCLES, WEIGHT_EVENTS };

struct table {
	const char *schema;
	unsigned run;
	enum weight_unit unit;
	struct intern *names; /* owns every string above */
	VECTOR(struct row) rows;
	VECTOR(struct thread) threads;
	VECTOR(struct stack) stacks;
	VECTOR(uint32_t) chain; /* of frames */
	VECTOR(struct frame) frames;
	VECTOR(struct image) images;
	VECTOR(uint64_t) numbers;
};

void table_init(struct table *table);
/* Also takes a table that is all zeros. */
void table_free(struct table *table);
void table_sort(struct table *table);

/* Drop the rows of other processes. Xcode 26 adds them even when one process is recorded. */
void table_keep_process(struct table *table, int pid);
/* For an unknown target: those other processes never have a stack. */
void table_keep_processes_with_stacks(struct table *table);

/* The number of counters in a row, which may be 0. */
static inline size_t table_counters(const struct table *table, const struct row *row,
				    const uint64_t **values)
{
	*values = table->numbers.at + row->counters + 1;
	return table->numbers.at[row->counters];
}

/* Of one counter, which every row that has counters must hold. */
uint64_t table_sum(const struct table *table, size_t column);
/* The first row that does not hold `count` counters, or NULL. */
const struct row *table_find_misfit(const struct table *table, size_t count);

static inline const struct frame *table_frame(const struct table *table, const struct stack *stack,
					      size_t level)
{
	return &table->frames.at[table->chain.at[stack->first + level]];
}

#endif
