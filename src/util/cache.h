/* Small state that outlives a run: one line per entry, in XPERF_CACHE or the user's caches. */
#ifndef XPERF_UTIL_CACHE_H
#define XPERF_UTIL_CACHE_H

#include "util/error.h"
#include "util/strings.h"

/* NULL if there is no such entry. The caller frees the text. */
char *cache_read(const char *name);
/* Replaces an entry atomically, as probes may be reading it. */
bool cache_write(const char *name, const char *text, struct error *error);
/* Adds the paths of the entries that match a shell pattern. */
void cache_list(const char *pattern, struct strings *paths);

#endif
