/*
 * A failure as a value. Modules describe it once, with its cause and remedy, and the command
 * decides whether it is fatal and where it is shown.
 */
#ifndef XPERF_UTIL_ERROR_H
#define XPERF_UTIL_ERROR_H

#include <stdbool.h>

#include "util/alloc.h"

enum error_kind {
	ERROR_NONE,
	ERROR_FAILED,
	ERROR_USAGE,
	ERROR_INTERRUPTED,
	ERROR_NO_XCODE, /* xctrace is missing or will not run at all */
	ERROR_BUSY, /* another recording holds the counters */
	ERROR_ATTACH, /* xctrace would not attach to the process */
	ERROR_REFUSED, /* xctrace did not record what was asked; another route may work */
};

struct error {
	enum error_kind kind;
	char text[1024];
};

/* The arguments may include `error->text`. */
void error_format(struct error *error, enum error_kind kind, const char *format, ...)
	PRINTF_LIKE(3, 4);

/* For `return FAIL(error, ...)`: a macro, so that analysers see that it is false. */
#define FAIL(...) (error_format(__VA_ARGS__), false)

#endif
