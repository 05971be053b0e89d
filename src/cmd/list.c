#include "print/list.h"

#include "cmd/commands.h"
#include "run/setup.h"
#include "util/message.h"

static const struct option_row options[] = {
	{ 'v', "verbose", OPTION_FLAG, offsetof(struct list_style, is_verbose), NULL,
	  "show each mapping, and if it is exact" },
	{ 0 },
};

/* No program follows, so options may come after a pattern too. */
static bool parse(char **argv, struct list_style *style, struct strings *patterns,
		  struct error *error)
{
	while ((argv = options_parse(&cmd_list, argv, style, error)) && *argv)
		strings_add(patterns, *argv);
	return argv != NULL;
}

static bool list(const struct setup *setup, const struct strings *patterns, struct list_style style,
		 struct error *error)
{
	struct abilities abilities = setup_abilities(setup);
	struct filter *filter = filter_new(patterns, error);

	if (!filter)
		return false;
	style.filter = filter;
	size_t printed = list_print(stdout, &abilities, &style);
	fflush(stdout);
	if (!setup->kpep)
		message_print(stderr, "%s", setup->no_pmu.text);
	else if (!printed)
		message_print(stderr, "no event here matches; -v shows the unsupported ones too");
	filter_free(filter);
	return true;
}

static int run(char **argv)
{
	struct list_style style = { 0 };
	struct strings patterns = { 0 };
	struct setup setup = { 0 };
	struct error error;
	bool ok = parse(argv, &style, &patterns, &error) && setup_load(&setup, &error) &&
		  list(&setup, &patterns, style, &error);

	setup_free(&setup);
	strings_free(&patterns);
	return ok ? 0 : commands_fail(&error);
}

const struct command cmd_list = { "list", "[OPTION]... [hw|cache|sw|native|PATTERN]...",
				  "List the events that this machine can count", options, run };
