/*
 * What the elements inside a row mean. Each closes to one number: its value, or an index into the
 * table. The reader resolves references to the same numbers, so cells never see an id.
 */
#ifndef XPERF_XCTRACE_CELLS_H
#define XPERF_XCTRACE_CELLS_H

#include "util/regex.h"
#include "xctrace/table.h"
#include "xctrace/tokens.h"

/* An element that is still open. */
struct cell {
	enum tag tag;
	const char *name;
	uint64_t number; /* its address, tid or pid */
	uint64_t part; /* its image, process or inner stack */
	size_t first_frame; /* where its frames begin in `pending` */
};

struct cells {
	struct table *table;
	VECTOR(uint32_t) pending; /* frames of the stack being read */
	bool is_unbiased;
	struct regex *thread_label, *process_label, *stack_label;
};

void cells_init(struct cells *cells, struct table *table);
void cells_free(struct cells *cells);

/* These two fail if what should be a number is not. */
bool cells_open(struct cells *cells, struct cell *cell, const struct span *attributes);
bool cells_close(struct cells *cells, const struct cell *cell, struct span text, uint64_t *value);
void cells_adopt(struct cells *cells, struct cell *parent, enum tag tag, uint64_t value);

/* The thread of a row, given its thread and process cells. Either may be 0. */
uint32_t cells_join(struct cells *cells, uint32_t thread, uint32_t process);

#endif
