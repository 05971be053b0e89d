#include "cmd/options.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/number.h"
#include "util/strings.h"

#define MAX_OPTIONS 24
#define FIRST_LONG_ONLY 256
#define HELP_COLUMN 30

struct getopt_tables {
	char letters[2 * MAX_OPTIONS + 4];
	struct option names[MAX_OPTIONS + 2];
};

static bool is_row(const struct option_row *row)
{
	return row && (row->letter || row->name);
}

static int code_of(const struct command *command, const struct option_row *row)
{
	return row->letter ? row->letter : FIRST_LONG_ONLY + (int)(row - command->options);
}

static struct getopt_tables make_tables(const struct command *command)
{
	struct getopt_tables tables = { "+:h", { { "help", no_argument, NULL, 'h' } } };
	char *letter = strchr(tables.letters, '\0');
	struct option *name = tables.names + 1;

	for (const struct option_row *row = command->options; is_row(row); row++) {
		if (row->letter)
			*letter++ = row->letter;
		if (row->letter && row->placeholder)
			*letter++ = ':';
		if (row->name)
			*name++ = (struct option){ row->name,
						   row->placeholder ? required_argument :
								      no_argument,
						   NULL, code_of(command, row) };
	}
	return tables;
}

static bool store(const struct option_row *row, void *values, struct error *error)
{
	void *value = (char *)values + row->offset;

	if (row->type == OPTION_FLAG)
		*(bool *)value = true;
	else if (row->type == OPTION_COUNT)
		++*(unsigned *)value;
	else if (row->type == OPTION_TEXT)
		*(const char **)value = optarg;
	else if (row->type == OPTION_LIST)
		strings_add(value, optarg);
	else if (row->type == OPTION_NUMBER && !number_parse(optarg, row->min, row->max, value))
		return FAIL(error, ERROR_USAGE,
			    "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
			    row->name, row->min, row->max, optarg);
	return true;
}

static bool take(const struct command *command, int code, const char *word, void *values,
		 struct error *error)
{
	char letter[] = { '-', (char)optopt, '\0' };

	if (code == 'h') {
		options_print_help(command);
		exit(0);
	}
	for (const struct option_row *row = command->options; is_row(row); row++)
		if (code == code_of(command, row))
			return store(row, values, error);
	return FAIL(error, ERROR_USAGE, "%s '%s'; 'xperf-shim %s --help' lists the options",
		    code == ':' ? "a value is missing after" : "unknown option",
		    string_starts(word, "--") ? word : letter, command->name);
}

char **options_parse(const struct command *command, char **argv, void *values, struct error *error)
{
	struct getopt_tables tables = make_tables(command);
	int argc = 0;

	while (argv[argc])
		argc++;
	optind = 0; /* starts afresh, in glibc and BSD alike */
	for (;;) {
		const char *word = argv[optind ? optind : 1];
		int code = getopt_long(argc, argv, tables.letters, tables.names, NULL);

		if (code == -1)
			return argv + optind;
		if (!take(command, code, word, values, error))
			return NULL;
	}
}

bool options_parse_all(const struct command *command, char **argv, void *values,
		       struct error *error)
{
	char **rest = options_parse(command, argv, values, error);

	return rest &&
	       (!*rest || FAIL(error, ERROR_USAGE,
			       "%s takes options only, not '%s'; see 'xperf-shim %s --help'",
			       command->name, *rest, command->name));
}

static void print_row(const struct option_row *row)
{
	int used = row->letter ? printf("  -%c%s", row->letter, row->name ? ", " : "") :
				 printf("      ");

	if (row->name)
		used += printf("--%s", row->name);
	if (row->placeholder)
		used += printf(" %s", row->placeholder);
	printf("%*s%s\n", used < HELP_COLUMN ? HELP_COLUMN - used : 1, "", row->help);
}

void options_print_help(const struct command *command)
{
	printf("Usage: xperf-shim %s %s\n\n%s.\n\n", command->name, command->operands,
	       command->summary);
	for (const struct option_row *row = command->options; is_row(row); row++)
		if (row->help)
			print_row(row);
	print_row(&(struct option_row){ 'h', "help", .help = "show this help" });
}
