/* A recording's table of contents, from `xctrace export --toc`. */
#ifndef XPERF_XCTRACE_TOC_H
#define XPERF_XCTRACE_TOC_H

#include <stdint.h>

#include "util/error.h"
#include "util/strings.h"

#define TOC_ALL_PROCESSES (-1)

struct toc_table {
	char *schema;
	struct strings events; /* the table itself does not name its counters */
	char *trigger; /* the event that overflows; NULL for the timer */
};

struct toc {
	int pid; /* the target's */
	int64_t start; /* of the table's clock, since the Unix epoch; 0 if unknown */
	uint64_t duration; /* 0 if unknown */
	VECTOR(struct toc_table) tables;
};

/* Reads one run's part. Call toc_free() whatever the result. */
bool toc_read(struct toc *toc, const char *path, unsigned run, struct error *error);
void toc_free(struct toc *toc);
const struct toc_table *toc_find(const struct toc *toc, const char *schema);
size_t toc_count(const struct toc *toc, const char *schema);

#endif
