/* Reads what `xctrace export --xpath` writes, as a stream. */
#ifndef XPERF_XCTRACE_READER_H
#define XPERF_XCTRACE_READER_H

#include <stdio.h>

#include "util/error.h"
#include "xctrace/table.h"

/* The tables that it reads, best first, ending in NULL. */
extern const char *const reader_schemas[];

/* `name` is for messages. Call table_free() whatever the result. */
bool reader_read(struct table *table, FILE *stream, const char *name, struct error *error);

#endif
