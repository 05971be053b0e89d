#include "cmd/stat.h"

#include <stdlib.h>

#include "util/message.h"

static void explain_unsupported(const struct events *events, struct strings *notes)
{
	for (size_t i = 0; i < events->count; i++)
		if (events->at[i].why)
			strings_add(notes, events->at[i].why);
}

static char *name_left_out(const struct events *events, const struct tally *tally)
{
	struct strings names = { 0 };

	for (size_t i = 0; i < events->count; i++) {
		const struct event *event = &events->at[i];

		if (event_needs_xctrace(event) && lineup_find(&tally->columns, event->native) < 0)
			strings_add(&names, event->name);
	}
	char *joined = strings_join(names.at, " ");
	strings_free(&names);
	return joined;
}

static void explain_left_out(const struct events *events, const struct call *call,
			     const struct tally *tally, struct strings *notes)
{
	char *names = name_left_out(events, tally);

	if (*names && call->recipe.shape == SHAPE_SAVED)
		strings_take(notes,
			     xasprintf("XPERF_TEMPLATE does not record %s; add to it, or unset it",
				       names));
	else if (*names && call->is_fork && call->turns > 1)
		strings_take(notes,
			     xasprintf("the events take turns over %zu forks; this one lacks %s",
				       call->turns, names));
	else if (*names)
		strings_take(notes, xasprintf("the chip has no counter left for %s; count those in "
					      "a run of their own",
					      names));
	free(names);
	for (size_t i = 0; i < events->count; i++)
		if (events->at[i].spare && events->at[i].native == events->at[i].spare)
			strings_take(notes,
				     xasprintf("so that all events fit, %s is %s, which includes "
					       "wrong paths",
					       events->at[i].name, events->at[i].native->name));
}

static void print_once(const struct stat_job *stat, const struct strings *notes, bool on_stdout)
{
	struct strings printed = { 0 };

	for (size_t i = 0; i < notes->count; i++) {
		if (strings_contain(&printed, notes->at[i]))
			continue;
		strings_add(&printed, notes->at[i]);
		if (on_stdout)
			message_print(stdout, "%s", notes->at[i]);
		else
			stat_output_note(&stat->options.output, &stat->printer, notes->at[i]);
	}
	strings_free(&printed);
}

/*
 * -prof perf shows what follows the table, but perfnorm hides stderr and leaves out whatever it
 * did not get. So there the notes go to JMH's console, once for each benchmark.
 */
void stat_notes_print(const struct stat_job *stat, const struct call *call,
		      const struct tally *tally, const struct strings *warnings)
{
	bool is_perfnorm = call->is_fork && stat->options.output.separator;
	bool tells_jmh = is_perfnorm && call->fork.host.is_jvm && call->fork.turn == 0;
	struct strings notes = { 0 };

	explain_unsupported(&stat->events, &notes);
	if (tells_jmh && call->setup.machine.is_mac && call->abilities.pmu != PMU_ALL)
		strings_add(&notes, call->abilities.why);
	if (call->is_probe && stat->options.output.fd == STAT_NO_FD &&
	    events_need_xctrace(&stat->events))
		strings_add(
			&notes,
			"'echo 1' is taken for one of JMH's probes, so xctrace was not started");
	if (tally)
		explain_left_out(&stat->events, call, tally, &notes);
	print_once(stat, &notes, tells_jmh);
	print_once(stat, warnings, is_perfnorm);
	strings_free(&notes);
}
