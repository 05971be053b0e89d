#include "cmd/stat.h"

#include <stdlib.h>
#include <string.h>

#include "cmd/commands.h"
#include "cmd/measure.h"
#include "events/sampling.h"
#include "jmh/caller.h"

#define FIELD(name) offsetof(struct stat_options, name)

static const struct option_row options[] = {
	{ 'e', "event", OPTION_LIST, FIELD(event_lists), "EVENTS",
	  "count these events; see 'list'" },
	{ 'd', "detailed", OPTION_COUNT, FIELD(detail), NULL,
	  "add cache events; up to three times" },
	{ 'I', "interval-print", OPTION_NUMBER, FIELD(interval_ms), "MS",
	  "print the counts of each interval", 0, INT_MAX },
	{ 'D', "delay", OPTION_NUMBER, FIELD(delay_ms), "MS", "start counting after this long", 0,
	  INT_MAX },
	{ 'i', "no-inherit", OPTION_FLAG, FIELD(no_inherit), NULL, "leave child processes out" },
	STAT_OUTPUT_OPTIONS(struct stat_options),
	{ 0 },
};

const struct command cmd_stat = { "stat", "[OPTION]... PROGRAM [ARGUMENT]...",
				  "Run a program and count its events", options, measure_run };

static const char default_events[] = "task-clock,context-switches,cpu-migrations,page-faults,"
				     "cycles,instructions,branches,branch-misses";
static const char *const detailed_events[] = {
	"L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
	("L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,"
	 "iTLB-loads,iTLB-load-misses"),
	"L1-dcache-prefetches,L1-dcache-prefetch-misses",
};

/* perfnorm adds up rows of one name, so for a fork a repeated event is printed once. */
static void drop_repeats(struct events *events)
{
	struct strings seen = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < events->count; i++) {
		if (strings_contain(&seen, events->at[i].name)) {
			free(events->at[i].name);
		} else {
			strings_add(&seen, events->at[i].name);
			events->at[kept++] = events->at[i];
		}
	}
	events->count = kept;
	strings_free(&seen);
}

static bool parse_events(struct stat_job *stat, const struct call *call, struct error *error)
{
	const struct strings *lists = &stat->options.event_lists;
	const struct kpep *kpep = call->setup.kpep;
	bool ok = lists->count || events_parse(&stat->events, default_events, kpep, error);

	for (size_t i = 0; ok && i < lists->count; i++)
		ok = events_parse(&stat->events, lists->at[i], kpep, error);
	for (size_t i = 0; ok && i < stat->options.detail && i < ARRAY_SIZE(detailed_events); i++)
		ok = events_parse(&stat->events, detailed_events[i], kpep, error);
	if (call->is_fork)
		drop_repeats(&stat->events);
	return ok && (!stat->is_perfasm_probe || sampling_check_count(&stat->events, error));
}

/* With no PMU, `record` still samples cycles by the timer, so perfasm must not be put off. */
static void answer_perfasm(struct event *event, const struct call *call)
{
	struct xctrace xctrace = { 0 };
	struct error ignored;

	if (event->source == SOURCE_UNSUPPORTED && sampling_suits_timer(event) &&
	    xctrace_locate(&xctrace, &call->setup.machine, &ignored)) {
		event->source = SOURCE_SAMPLED;
		event->why = NULL;
	}
	xctrace_free(&xctrace);
}

static bool stat_demand(struct job *job, const struct call *call, struct demand *demand,
			struct error *error)
{
	struct stat_job *stat = (struct stat_job *)job;

	if (!stat->events.count && !parse_events(stat, call, error))
		return false;
	for (size_t i = 0; i < stat->events.count; i++) {
		struct event *event = &stat->events.at[i];

		event_resolve(event, &call->abilities);
		if (event_needs_xctrace(event)) {
			demand->wants_counts = true;
			VECTOR_PUSH(demand->plan.events, event);
		}
		if (stat->is_perfasm_probe)
			answer_perfasm(event, call);
	}
	demand->leaves_out_children |= stat->options.no_inherit;
	demand->prints_times_for_jmh |= stat->options.interval_ms && stat->options.output.separator;
	return true;
}

static bool stat_open(struct job *job, const struct call *call, struct error *error)
{
	struct stat_job *stat = (struct stat_job *)job;

	return stat_output_open(&stat->options.output, call->is_fork, &stat->printer, error);
}

static bool stat_finish(struct job *job, const struct call *call, struct outcome *outcome,
			const struct tally *tally, struct error *error)
{
	struct stat_job *stat = (struct stat_job *)job;
	struct strings warnings = { 0 };

	stat_tables_finish(stat, call, outcome, tally, &warnings);
	bool ok = stat_output_close(&stat->options.output, &stat->printer, error);
	stat_notes_print(stat, call, tally, &warnings);
	strings_free(&warnings);
	return ok;
}

static void stat_free(struct job *job)
{
	struct stat_job *stat = (struct stat_job *)job;
	struct error ignored;

	stat_output_close(&stat->options.output, &stat->printer, &ignored);
	events_free(&stat->events);
	strings_free(&stat->options.event_lists);
	free(stat->cuts.at);
	free(stat);
}

struct job *stat_job_parse(char **argv, struct error *error)
{
	static const struct job_type type = { stat_demand, stat_open, stat_tables_cut, stat_finish,
					      stat_free };
	struct stat_job *stat = xcalloc(1, sizeof(*stat));

	stat->options.output.fd = STAT_NO_FD;
	stat->is_perfasm_probe = caller_is_perfasm_probe(argv);
	stat->job = (struct job){ &type, options_parse(&cmd_stat, argv, &stat->options, error) };
	if (stat->job.workload && stat_output_check(&stat->options.output, error))
		return &stat->job;
	stat_free(&stat->job);
	return NULL;
}
