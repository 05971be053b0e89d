#include <stdlib.h>
#include <string.h>

#include "cmd/commands.h"
#include "cmd/stat.h"
#include "profile/input.h"

struct report_options {
	const char *input, *toc;
	struct strings name_lists;
	struct stat_output_options output;
};

#define FIELD(name) offsetof(struct report_options, name)

static const struct option_row options[] = {
	{ 'i', "input", OPTION_TEXT, FIELD(input), "FILE",
	  "an XML export, a .trace or a data file" },
	{ 0, "toc", OPTION_TEXT, FIELD(toc), "FILE", "the export's table of contents" },
	{ 'e', "event", OPTION_LIST, FIELD(name_lists), "NAMES",
	  "without one, its counters' names" },
	STAT_OUTPUT_OPTIONS(struct report_options),
	{ 0 },
};

static size_t count_counters(const struct table *table)
{
	const uint64_t *values;
	size_t count = 0;

	for (size_t i = 0; !count && i < table->rows.count; i++)
		count = table_counters(table, &table->rows.at[i], &values);
	return count;
}

/* The names are labels: the chip that knew them may be another machine's. */
static void add_label(struct events *events, const char *name, size_t length)
{
	struct event event = { .name = xstrndup(name, length) };

	event.generic = generic_find(event.name);
	if (!event.generic)
		event.generic = generic_find_exact(event.name);
	VECTOR_PUSH(*events, event);
}

static void name_counters(const struct report_options *chosen, const struct trace *trace,
			  struct events *events)
{
	char *names = strings_join(chosen->name_lists.at, ",");

	for (const char *next = names; *next; next += *next == ',') {
		add_label(events, next, strcspn(next, ","));
		next += strcspn(next, ",");
	}
	free(names);
	for (size_t i = 0; trace->entry && i < trace->entry->events.count; i++) {
		const char *name = trace->entry->events.at[i];

		add_label(events, intern_name(trace->table.names, name, strlen(name)),
			  strlen(name));
	}
	for (size_t i = 0, count = events->count ? 0 : count_counters(&trace->table); i < count;
	     i++) {
		char *name = xasprintf("counter-%zu", i + 1);

		add_label(events, name, strlen(name));
		free(name);
	}
}

static uint64_t sum_weights(const struct table *table)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < table->rows.count; i++)
		sum += table->rows.at[i].is_running ? table->rows.at[i].weight : 0;
	return sum;
}

static bool check_names(const struct report_options *chosen, const struct input *input,
			const struct events *events, struct error *error)
{
	const struct table *table = &input->trace.table;
	const struct row *misfit = table_find_misfit(table, events->count);
	const uint64_t *values;

	if (chosen->name_lists.count &&
	    (input->trace.entry || (table->rows.count && !count_counters(table))))
		return FAIL(error, ERROR_USAGE, "%s has no counters that lack a name; drop the -e",
			    chosen->input);
	if (misfit)
		return FAIL(error, ERROR_FAILED,
			    "%s has a row of %zu counters, but there are %zu names; give one for "
			    "each, with -e or the same recording's --toc",
			    chosen->input, table_counters(table, misfit, &values), events->count);
	return true;
}

/* A table without counters has one thing to add up: its samples' weights. */
static void fill_sheet(const struct input *input, struct events *events, struct sheet *sheet)
{
	const struct table *table = &input->trace.table;
	bool has_counters = events->count > 0;
	uint64_t weight = sum_weights(table);

	if (!has_counters)
		add_label(events, input->profile.event, strlen(input->profile.event));
	for (size_t i = 0; i < events->count; i++) {
		struct count count = { COUNT_MISSING };

		if (has_counters ? count_counters(table) : weight)
			count = (struct count){
				COUNT_KNOWN, (double)(has_counters ? table_sum(table, i) : weight),
				1, table->unit == WEIGHT_NS ? weight : 0
			};
		VECTOR_PUSH(sheet->rows, (struct sheet_row){ &events->at[i], count });
	}
	sheet->elapsed = input->trace.toc.duration;
	if (!sheet->elapsed && table->rows.count)
		sheet->elapsed = table->rows.at[table->rows.count - 1].time -
				 table->rows.at[0].time;
	sheet_complete(sheet);
}

static bool report(const struct report_options *chosen, const struct input *input,
		   struct error *error)
{
	struct events events = { 0 };
	struct sheet sheet = { 0 };
	struct stat_printer printer;

	name_counters(chosen, &input->trace, &events);
	bool ok = check_names(chosen, input, &events, error) &&
		  stat_output_open(&chosen->output, false, &printer, error);
	if (ok) {
		fill_sheet(input, &events, &sheet);
		printer.layout->total(&printer, chosen->input, &sheet,
				      &(struct stat_times){ sheet.elapsed });
		ok = stat_output_close(&chosen->output, &printer, error);
	}
	if (ok)
		stat_output_note(
			&chosen->output, &printer,
			"these are plain sums of samples; on bursty work they can be 30% low");
	free(sheet.rows.at);
	events_free(&events);
	return ok;
}

static int run(char **argv)
{
	struct report_options chosen = { .input = INPUT_DEFAULT, .output.fd = STAT_NO_FD };
	struct input input = { 0 };
	struct error error;
	bool ok = options_parse_all(&cmd_stat_report, argv, &chosen, &error) &&
		  stat_output_check(&chosen.output, &error) &&
		  input_load(&input, chosen.input, chosen.toc, &error) &&
		  report(&chosen, &input, &error);

	input_free(&input);
	strings_free(&chosen.name_lists);
	return ok ? 0 : commands_fail(&error);
}

const struct command cmd_stat_report = { "stat report", "[OPTION]...",
					 "Add up the counters of an xctrace export", options, run };
