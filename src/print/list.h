/* The layout of `perf list`, with what stands behind each name on this machine. */
#ifndef XPERF_PRINT_LIST_H
#define XPERF_PRINT_LIST_H

#include <stdio.h>

#include "events/event.h"
#include "events/filter.h"

struct list_style {
	bool is_verbose; /* adds mappings, descriptions and the names that are not supported */
	const struct filter *filter;
};

/* Returns the number of events printed. */
size_t list_print(FILE *out, const struct abilities *abilities, const struct list_style *style);

#endif
