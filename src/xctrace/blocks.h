/*
 * Streams an export as blocks of tokens, in order. Parsing XML takes most of the time and needs
 * no earlier row, so blocks of rows are parsed on several cores.
 */
#ifndef XPERF_XCTRACE_BLOCKS_H
#define XPERF_XCTRACE_BLOCKS_H

#include <stdio.h>

#include "util/error.h"
#include "xctrace/tokens.h"

/* Returns false to stop. `line` is where the block begins, and `bytes` where it ends. */
typedef bool blocks_consumer(void *context, const struct tokens *tokens, uint64_t line,
			     uint64_t bytes);

/* Fails if the consumer does, or with the error set if the stream is no XML document. */
bool blocks_read(FILE *stream, const char *name, blocks_consumer *consume, void *context,
		 struct error *error);

#endif
