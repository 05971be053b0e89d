/* One table per command gives both its parser and its help. */
#ifndef XPERF_CMD_OPTIONS_H
#define XPERF_CMD_OPTIONS_H

#include <stddef.h>
#include <stdint.h>

#include "util/error.h"

enum option_type {
	OPTION_FLAG, /* bool */
	OPTION_COUNT, /* unsigned: how often it was given */
	OPTION_TEXT, /* const char * */
	OPTION_LIST, /* struct strings: each time it was given */
	OPTION_NUMBER, /* uint64_t, from `min` to `max` */
	OPTION_IGNORED,
};

/* A table ends with a row that has neither a letter nor a name. */
struct option_row {
	char letter; /* or 0 */
	const char *name; /* or NULL */
	enum option_type type;
	size_t offset; /* in the command's own struct */
	const char *placeholder; /* NULL if it takes no value */
	const char *help; /* NULL hides it */
	uint64_t min, max;
};

struct command {
	const char *name;
	const char *operands;
	const char *summary;
	const struct option_row *options;
	/* argv[0] is the command's name. Returns the exit status. */
	int (*run)(char **argv);
};

/*
 * Returns what follows the options, or NULL. They end at the first word that is not one, since
 * JMH puts no "--" before the workload. Prints the help and exits for -h.
 */
char **options_parse(const struct command *command, char **argv, void *values, struct error *error);
/* For a command that takes options only. */
bool options_parse_all(const struct command *command, char **argv, void *values,
		       struct error *error);
void options_print_help(const struct command *command);

#endif
