#include "print/script.h"

#include <stdlib.h>
#include <string.h>

#include "util/strings.h"

static const struct {
	const char *name;
	unsigned field;
} names[] = {
	{ "comm", FIELD_COMM },
	{ "pid", FIELD_PID },
	{ "tid", FIELD_TID },
	{ "cpu", FIELD_CPU },
	{ "time", FIELD_TIME },
	{ "period", FIELD_PERIOD },
	{ "event", FIELD_EVENT },
	{ "ip", FIELD_IP },
	{ "sym", FIELD_SYM },
	{ "dso", FIELD_DSO },
	/* Common in recipes, but empty: an export does not say where a function begins. */
	{ "symoff", 0 },
	{ "trace", 0 },
};

static bool apply_field(const char *item, unsigned *fields, struct error *error)
{
	const char *name = item + (*item == '+' || *item == '-');

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (strcmp(names[i].name, name) == 0) {
			*fields = *item == '-' ? *fields & ~names[i].field :
						 *fields | names[i].field;
			return true;
		}
	}
	return FAIL(error, ERROR_USAGE,
		    "there is no field '%s'; choose from comm, pid, tid, cpu, time, period, event, "
		    "ip, sym and dso",
		    name);
}

bool script_parse_fields(const char *list, unsigned *fields, struct error *error)
{
	bool is_change = *list == '+' || *list == '-';
	char *items = xstrdup(list);
	bool ok = true;

	if (!is_change)
		*fields = 0;
	for (char *rest = items; ok && rest;) {
		const char *item = strsep(&rest, ",");

		if (*item && is_change != (*item == '+' || *item == '-'))
			ok = FAIL(error, ERROR_USAGE, "in '%s', give every field a + or -, or none",
				  list);
		else
			ok = apply_field(item, fields, error);
	}
	free(items);
	return ok;
}
