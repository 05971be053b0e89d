#include "print/script.h"

#include "cmd/commands.h"
#include "profile/input.h"

struct script_options {
	const char *input, *toc;
	struct strings field_lists;
	struct script_style style;
};

#define FIELD(name) offsetof(struct script_options, name)

static const struct option_row options[] = {
	{ 'i', "input", OPTION_TEXT, FIELD(input), "FILE",
	  "a data file (" INPUT_DEFAULT "), XML export or .trace" },
	{ 0, "toc", OPTION_TEXT, FIELD(toc), "FILE", "the export's table of contents" },
	{ 'F', "fields", OPTION_LIST, FIELD(field_lists), "FIELDS",
	  "print these, or +more and -fewer" },
	{ 'G', "hide-call-graph", OPTION_FLAG, FIELD(style.hides_call_chains), NULL,
	  "print one line for each sample" },
	{ 0, "ns", OPTION_FLAG, FIELD(style.has_nanoseconds), NULL,
	  "print times with nine decimals" },
	{ 'f', "force", OPTION_IGNORED, 0, NULL, "ignored: a file's owner is never checked" },
	{ 0 },
};

static bool parse(char **argv, struct script_options *chosen, struct error *error)
{
	bool ok = options_parse_all(&cmd_script, argv, chosen, error);

	for (size_t i = 0; ok && i < chosen->field_lists.count; i++)
		ok = script_parse_fields(chosen->field_lists.at[i], &chosen->style.fields, error);
	return ok;
}

/* It says nothing unless it fails: JMH writes both streams to one file, and a line could split. */
static int run(char **argv)
{
	struct script_options chosen = { .input = INPUT_DEFAULT, .style.fields = FIELDS_DEFAULT };
	struct input input = { 0 };
	struct error error;
	bool ok = parse(argv, &chosen, &error) &&
		  input_load(&input, chosen.input, chosen.toc, &error);

	if (ok && !input.is_data_file)
		profile_select(&input.trace.table, &(struct selection){ .column = -1 });
	if (ok)
		script_print(stdout, &input.profile, &chosen.style);
	input_free(&input);
	strings_free(&chosen.field_lists);
	return ok ? 0 : commands_fail(&error);
}

const struct command cmd_script = { "script", "[OPTION]...",
				    "Print the samples of a recording or an xctrace export",
				    options, run };
