/* A list that owns its strings. Once it has one, `at` ends in NULL, as an argv does. */
#ifndef XPERF_UTIL_STRINGS_H
#define XPERF_UTIL_STRINGS_H

#include <stdbool.h>

#include "util/alloc.h"

struct strings {
	char **at;
	size_t count, capacity;
};

/* Takes over an allocated string. */
void strings_take(struct strings *list, char *text);
void strings_add(struct strings *list, const char *text);
/* Adds each of a NULL-terminated array. */
void strings_add_all(struct strings *list, const char *const *texts);
bool strings_contain(const struct strings *list, const char *text);
/* Joins a NULL-terminated array, which may itself be NULL. The caller frees the result. */
char *strings_join(char *const *texts, const char *separator);
void strings_free(struct strings *list);

bool string_starts(const char *text, const char *prefix);
/* What follows the last slash. */
const char *string_basename(const char *path);

#endif
