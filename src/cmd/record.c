#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cmd/commands.h"
#include "cmd/job.h"
#include "cmd/measure.h"
#include "events/sampling.h"
#include "profile/input.h"
#include "profile/output.h"
#include "util/clock.h"
#include "util/message.h"
#include "util/number.h"
#include "util/regex.h"

#define MAX_HZ (NS_PER_S / RECIPE_FAST_PERIOD_NS)
/* With this many timer periods of CPU time, having no sample is a fault and not chance. */
#define SURE_PERIODS 50

struct record_options {
	struct strings event_lists;
	const char *frequency;
	uint64_t period;
	const char *output;
	bool has_call_chains;
	const char *unwinder;
	bool is_quiet;
};

#define FIELD(name) offsetof(struct record_options, name)

static const struct option_row options[] = {
	{ 'e', "event", OPTION_LIST, FIELD(event_lists), "EVENT", "sample on this event (cycles)" },
	{ 'F', "freq", OPTION_TEXT, FIELD(frequency), "HZ", "samples a second (1000), or max" },
	{ 'c', "count", OPTION_NUMBER, FIELD(period), "N", "instead, one sample in N events", 1,
	  UINT32_MAX },
	{ 'o', "output", OPTION_TEXT, FIELD(output), "FILE",
	  "write here (" INPUT_DEFAULT "); - is stdout" },
	{ 'g', NULL, OPTION_FLAG, FIELD(has_call_chains), NULL, "keep call chains" },
	{ 0, "call-graph", OPTION_TEXT, FIELD(unwinder), "METHOD",
	  "the same, whatever the method" },
	{ 'q', "quiet", OPTION_FLAG, FIELD(is_quiet), NULL, "print errors only" },
	{ 0 },
};

const struct command cmd_record = { "record", "[OPTION]... PROGRAM [ARGUMENT]...",
				    "Run a program and sample where it spends its time", options,
				    measure_run };

struct record_job {
	struct job job;
	struct record_options options;
	uint64_t hz;
	struct events events;
	struct sampling sampling;
	uint64_t period; /* in nanoseconds, or in the trigger's events */
};

static void notice(const struct record_job *record, char *text)
{
	if (!record->options.is_quiet)
		message_print(stderr, "%s", text);
	free(text);
}

static bool check_options(struct record_job *record, struct error *error)
{
	struct record_options *chosen = &record->options;

	if (chosen->frequency && chosen->period)
		return FAIL(error, ERROR_USAGE, "cannot use both --freq and --count; give one");
	if (chosen->unwinder && !regex_test("^(fp|dwarf|lbr|no)(,\\d+)?$", chosen->unwinder))
		return FAIL(error, ERROR_USAGE, "--call-graph takes fp, dwarf, lbr or no, not '%s'",
			    chosen->unwinder);
	if (chosen->unwinder)
		chosen->has_call_chains = strcmp(chosen->unwinder, "no") != 0;
	record->hz = chosen->frequency ? MAX_HZ : NS_PER_S / RECIPE_USUAL_PERIOD_NS;
	return !chosen->frequency || strcmp(chosen->frequency, "max") == 0 ||
	       number_parse(chosen->frequency + strspn(chosen->frequency, " "), 1, UINT64_MAX,
			    &record->hz) ||
	       FAIL(error, ERROR_USAGE,
		    "--freq takes a number of samples a second, or max, not '%s'",
		    chosen->frequency);
}

static bool parse_event(struct record_job *record, const struct kpep *kpep, struct error *error)
{
	char *list = strings_join(record->options.event_lists.at, ",");
	bool ok = events_parse(&record->events, record->options.event_lists.count ? list : "cycles",
			       kpep, error) &&
		  sampling_check_count(&record->events, error);

	free(list);
	return ok;
}

static uint64_t asked_timer_period(const struct record_job *record)
{
	return record->options.period ? record->options.period : NS_PER_S / record->hz;
}

static bool record_demand(struct job *job, const struct call *call, struct demand *demand,
			  struct error *error)
{
	struct record_job *record = (struct record_job *)job;
	const struct sampling *sampling = &record->sampling;
	uint64_t given = record->options.period;

	if (demand->wants_samples)
		return FAIL(error, ERROR_USAGE,
			    "a Mac makes one recording at a time; drop one 'record'");
	if (!record->events.count && !parse_event(record, call->setup.kpep, error))
		return false;
	event_resolve(record->events.at, &call->abilities);
	if (!sampling_resolve(&record->sampling, record->events.at, given, &call->abilities, error))
		return false;
	if (sampling->trigger)
		record->period = given ? given : sampling->usual_period;
	else
		record->period = number_max(asked_timer_period(record), RECIPE_FAST_PERIOD_NS) /
				 NS_PER_US * NS_PER_US;
	demand->wants_samples = true;
	demand->trigger = sampling->trigger;
	demand->period = record->period;
	/* Without the trigger among the events, the samples are reported to have no stacks. */
	demand->plan.required = sampling->trigger ? sampling->trigger : sampling->cycles;
	demand->takes_stdout = strcmp(record->options.output, OUTPUT_STDOUT) == 0;
	return true;
}

static bool record_open(struct job *job, const struct call *call, struct error *error)
{
	const struct record_job *record = (struct record_job *)job;

	if (record->sampling.trigger && record->options.frequency)
		notice(record, xasprintf("xctrace cannot aim at a frequency for %s, so it samples "
					 "one in %" PRIu64 "; -c changes that",
					 record->events.at->name, record->period));
	if (!record->sampling.trigger && asked_timer_period(record) < RECIPE_FAST_PERIOD_NS)
		notice(record, xasprintf("sampling at the highest rate, %" PRIu64 " Hz", MAX_HZ));
	return output_check(record->options.output, error);
}

static bool check_samples(const struct record_job *record, const struct outcome *outcome,
			  struct error *error)
{
	const struct table *table = &outcome->trace.table;
	struct usage used = timeline_growth(&outcome->timeline, timeline_whole(&outcome->timeline));

	if (used.root_ns < used.of[QUANTITY_CPU_TIME] / 2 &&
	    used.of[QUANTITY_CPU_TIME] > SURE_PERIODS * NS_PER_MS)
		notice(record,
		       xstrdup("xctrace samples one process, but its children did most of the "
			       "work; run the program that does it directly, or with exec"));
	if (record->sampling.trigger)
		return true;
	if (outcome->trace.entry->trigger)
		return FAIL(error, ERROR_FAILED,
			    "XPERF_TEMPLATE samples on %s, not on the timer; ask for that with -e "
			    "and -c",
			    outcome->trace.entry->trigger);
	return table->rows.count || used.root_ns < SURE_PERIODS * record->period ||
	       FAIL(error, ERROR_FAILED,
		    "xctrace took no samples of a busy program; run 'xperf-shim doctor'");
}

/* Xcode's own Time Profiler and a saved template keep their rates. */
static void warn_of_slow_timer(const struct record_job *record, const struct table *table)
{
	uint64_t taken = table->rows.count ? table->rows.at[table->rows.count - 1].weight : 0;

	if (table->unit == WEIGHT_NS && taken > record->period)
		notice(record,
		       xasprintf("xctrace sampled at only %" PRIu64 " Hz", NS_PER_S / taken));
}

/* Turns the trace into samples, and returns the name of what their periods count. */
static const char *select_samples(const struct record_job *record, const struct call *call,
				  struct outcome *outcome)
{
	const struct event *event = record->events.at;
	const struct kpep_event *cycles = record->sampling.cycles;
	bool wants_cycles = !record->sampling.trigger && event->quantity == QUANTITY_CYCLES;
	uint64_t zero = call->is_fork ? clock_program_start() :
					timeline_time(&outcome->timeline, 0);
	struct selection selection = {
		.shift = outcome->trace_zero - (int64_t)zero,
		.period_ns = outcome->trace.table.unit == WEIGHT_NS ? record->period : 0,
		.column = wants_cycles && cycles ? lineup_find(&outcome->trace.columns, cycles) :
						   -1,
	};

	warn_of_slow_timer(record, &outcome->trace.table);
	profile_select(&outcome->trace.table, &selection);
	if (!wants_cycles || selection.column >= 0)
		return event->name;
	notice(record,
	       xasprintf("these are samples of time, not of cycles: %s",
			 call->abilities.pmu == PMU_NONE ? call->abilities.why :
							   "the template has no such counter"));
	/* perfasm ignores lines of any other event than it asked for. */
	return call->is_fork ? event->name : "cpu-clock";
}

static bool save(const struct record_job *record, const struct profile *profile,
		 struct error *error)
{
	uint64_t size;

	if (!output_save(record->options.output, profile, &size, error))
		return false;
	if (!record->options.is_quiet)
		fprintf(stderr, "[ perf record: Captured and wrote %.3f MB %s (%zu samples) ]\n",
			(double)size / (1 << 20), record->options.output,
			profile->table->rows.count);
	return true;
}

/* All that can fail is done here: JMH shows what `record` says, but hides what `script` does. */
static bool record_finish(struct job *job, const struct call *call, struct outcome *outcome,
			  const struct tally *tally, struct error *error)
{
	const struct record_job *record = (struct record_job *)job;
	struct profile profile = { &outcome->trace.table, record->events.at->name,
				   record->options.has_call_chains, call->is_fork };

	if (call->is_probe) {
		table_init(profile.table);
		return save(record, &profile, error);
	}
	if (!outcome->has_trace) /* the caller says why */
		return true;
	profile.event = select_samples(record, call, outcome);
	return check_samples(record, outcome, error) && save(record, &profile, error);
}

static void record_free(struct job *job)
{
	struct record_job *record = (struct record_job *)job;

	events_free(&record->events);
	strings_free(&record->options.event_lists);
	free(record);
}

struct job *record_job_parse(char **argv, struct error *error)
{
	static const struct job_type type = { record_demand, record_open, NULL, record_finish,
					      record_free };
	struct record_job *record = xcalloc(1, sizeof(*record));

	record->options.output = INPUT_DEFAULT;
	record->job = (struct job){ &type,
				    options_parse(&cmd_record, argv, &record->options, error) };
	if (record->job.workload && check_options(record, error))
		return &record->job;
	record_free(&record->job);
	return NULL;
}
