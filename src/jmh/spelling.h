/*
 * perfnorm parses each interval's time in its host's locale. A German JVM reads 12.345 as twelve
 * thousand, a French one as twelve, and both then report nonsense or nothing. A decimal comma
 * would end the field. But every locale has an exponent, and 12345E-3 needs no separator.
 */
#ifndef XPERF_JMH_SPELLING_H
#define XPERF_JMH_SPELLING_H

#include <stdint.h>

#include "jmh/host.h"

#define SPELLING_POINT "point" /* perf's own */
#define SPELLING_WHOLE "whole" /* for a JVM whose charset lacks its locale's exponent */

/* One of the two above, or what the locale writes for "E-". */
struct spelling {
	char text[32];
};

/* Asks a JVM, since the answer differs between JDKs and the system's locale is its to read. */
struct spelling spelling_ask(const struct host *host, char *const *fork_argv);
bool spelling_is(const struct spelling *spelling, const char *text);
/* The caller frees the text. */
char *spelling_stamp(const struct spelling *spelling, uint64_t ns);

#endif
