/* The layout of `perf script` 6.1. */
#ifndef XPERF_PRINT_SCRIPT_H
#define XPERF_PRINT_SCRIPT_H

#include <stdio.h>

#include "profile/profile.h"
#include "util/error.h"

/* They are printed in this order, whatever order they were asked for in. */
enum field {
	FIELD_COMM = 1 << 0,
	FIELD_PID = 1 << 1,
	FIELD_TID = 1 << 2,
	FIELD_CPU = 1 << 3,
	FIELD_TIME = 1 << 4,
	FIELD_PERIOD = 1 << 5,
	FIELD_EVENT = 1 << 6,
	FIELD_IP = 1 << 7,
	FIELD_SYM = 1 << 8,
	FIELD_DSO = 1 << 9,
};

#define FIELDS_DEFAULT \
	(FIELD_COMM | FIELD_TID | FIELD_TIME | FIELD_PERIOD | FIELD_EVENT | FIELD_IP | FIELD_SYM | \
	 FIELD_DSO)

struct script_style {
	unsigned fields;
	bool has_nanoseconds;
	bool hides_call_chains;
};

/* Applies a list such as "time,ip", which replaces the fields, or "+pid,-period". */
bool script_parse_fields(const char *list, unsigned *fields, struct error *error);
void script_print(FILE *out, const struct profile *profile, const struct script_style *style);

#endif
