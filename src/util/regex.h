/* PCRE2, on bytes. A pattern that does not compile is a bug in this program. */
#ifndef XPERF_UTIL_REGEX_H
#define XPERF_UTIL_REGEX_H

#include <stdbool.h>
#include <stddef.h>

struct regex;

struct regex *regex_new(const char *pattern);
/* For a pattern from the user: NULL if it does not compile. */
struct regex *regex_try(const char *pattern);
void regex_free(struct regex *regex);

/* Finds the first match. `text` must outlive the calls below, which describe that match. */
bool regex_find(struct regex *regex, const char *text, size_t length);
/* Where the match ends. */
const char *regex_rest(const struct regex *regex);
/* A group, in place. One that took no part is empty. */
const char *regex_span(const struct regex *regex, unsigned group, size_t *length);
/* A copy of a group, which the caller frees. */
char *regex_group(const struct regex *regex, unsigned group);

/* For patterns that are used once. The caller frees the strings. */
bool regex_test(const char *pattern, const char *text);
/* The first group of the first match, or NULL. */
char *regex_extract(const char *pattern, const char *text);
char *regex_replace(const char *pattern, const char *text, const char *replacement);
/* A pattern that matches just this text. */
char *regex_quote(const char *text);

#endif
