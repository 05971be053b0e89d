#include "cmd/stat.h"

#include <stdlib.h>

#include "counts/verdict.h"
#include "util/clock.h"

/* perfnorm drops the last rows of each event in its window. */
#define ROWS_DROPPED_BY_JMH 2

struct tables {
	struct stat_job *stat;
	const struct call *call;
	struct sources sources;
	const bool *is_rejected; /* by event; NULL if none is */
};

static bool uses_whole_seconds(const struct stat_job *stat, const struct call *call)
{
	return stat->options.output.separator && spelling_is(&call->fork.spelling, SPELLING_WHOLE);
}

static struct sheet make_sheet(const struct tables *tables, struct window window, uint64_t elapsed)
{
	const struct events *events = &tables->stat->events;
	struct sheet sheet = { .elapsed = elapsed, .is_for_jmh = tables->call->is_fork };

	for (size_t i = 0; i < events->count; i++) {
		struct count count = { COUNT_MISSING };

		if (!tables->is_rejected || !tables->is_rejected[i])
			count = count_event(&events->at[i], &tables->sources, window);
		/* perfnorm would take a missing row at the edge of its window for a shorter window.
		 */
		if (count.state == COUNT_IDLE && tables->call->is_fork && tables->stat->interval)
			count.state = COUNT_KNOWN;
		VECTOR_PUSH(sheet.rows, (struct sheet_row){ &events->at[i], count });
	}
	sheet_complete(&sheet);
	return sheet;
}

static void print_interval(const struct tables *tables, struct window window, uint64_t end)
{
	struct stat_job *stat = tables->stat;
	/* As in perf, even a short last interval is divided by the full length. */
	struct sheet sheet = make_sheet(tables, window, stat->interval);
	bool is_for_perfnorm = tables->call->is_fork && stat->options.output.separator;
	char *stamp = is_for_perfnorm ?
			      spelling_stamp(&tables->call->fork.spelling, end - stat->zero) :
			      stat_stamp(end - stat->zero);

	stat->printer.layout->interval(&stat->printer, stamp, &sheet);
	free(stamp);
	free(sheet.rows.at);
}

static void print_intervals(const struct tables *tables)
{
	struct stat_job *stat = tables->stat;
	const struct timeline *timeline = tables->sources.timeline;
	bool is_whole = uses_whole_seconds(stat, tables->call);

	for (; stat->intervals_printed + 1 < stat->cuts.count; stat->intervals_printed++) {
		const size_t *cut = &stat->cuts.at[stat->intervals_printed];
		uint64_t end = timeline_time(timeline, cut[1]);

		if (is_whole && cut[1] == timeline_whole(timeline).last)
			continue; /* its time is not a whole second */
		print_interval(tables, (struct window){ cut[0], cut[1] }, end);
		/* Whole seconds are too few to lose two, so JMH gets empty rows to drop. */
		for (int i = 0; is_whole && i < ROWS_DROPPED_BY_JMH; i++)
			print_interval(tables, (struct window){ cut[1], cut[1] }, end);
	}
	fflush(stat->printer.out);
}

static struct tables make_tables(struct stat_job *stat, const struct call *call,
				 const struct timeline *timeline, const struct tally *tally)
{
	return (struct tables){
		stat, call, { timeline, tally, call->setup.kpep, call->setup.machine.has_counters }
	};
}

/* JMH times its window from when it started us, which includes xctrace's start-up. */
static void begin_counting(struct stat_job *stat, const struct call *call, uint64_t now)
{
	if (stat->options.delay_ms)
		fputs("Events enabled\n", stderr);
	stat->zero = call->is_fork ? clock_program_start() : now;
	stat->interval = stat->options.interval_ms * NS_PER_MS;
	if (stat->interval && uses_whole_seconds(stat, call))
		stat->interval = NS_PER_S;
}

uint64_t stat_tables_cut(struct job *job, const struct call *call, const struct timeline *timeline)
{
	struct stat_job *stat = (struct stat_job *)job;
	size_t point = timeline_whole(timeline).last;
	uint64_t now = timeline_time(timeline, point);

	/* The delay counts from the release: JMH means it to cover the JVM's warm-up. */
	if (point == 0)
		stat->due = now + stat->options.delay_ms * NS_PER_MS;
	if (point == 0 && stat->options.delay_ms)
		fputs("Events disabled\n", stderr);
	if (now < stat->due && !timeline->has_ended)
		return stat->due;

	if (!stat->cuts.count)
		begin_counting(stat, call, now);
	VECTOR_PUSH(stat->cuts, point);
	stat->due = stat->interval ? now + stat->interval - (now - stat->zero) % stat->interval :
				     CLOCK_NEVER;
	/* Sampled counts exist only once the recording is exported, so until then all must wait. */
	if (stat->interval && !call->is_recorded && !call->is_fork) {
		struct tables tables = make_tables(stat, call, timeline, NULL);

		print_intervals(&tables);
	}
	return stat->due;
}

static void print_total(const struct tables *tables, struct window run, const struct ending *ending)
{
	struct stat_job *stat = tables->stat;
	uint64_t elapsed = timeline_growth(tables->sources.timeline, run).of[QUANTITY_WALL_TIME];
	struct stat_times times = { elapsed, true, ending->user_ns, ending->system_ns };
	struct sheet sheet = make_sheet(tables, run, elapsed);
	char *title = strings_join(tables->call->workload, " ");

	stat->printer.layout->total(&stat->printer, title, &sheet, &times);
	free(title);
	free(sheet.rows.at);
}

void stat_tables_finish(struct stat_job *stat, const struct call *call,
			const struct outcome *outcome, const struct tally *tally,
			struct strings *warnings)
{
	struct tables tables = make_tables(stat, call, &outcome->timeline,
					   events_need_xctrace(&stat->events) ? tally : NULL);
	struct window run = { stat->cuts.at[0], timeline_whole(&outcome->timeline).last };
	bool *is_rejected = xcalloc(stat->events.count, sizeof(bool));

	verdict_check_rows(&tables.sources, run, warnings);
	for (size_t i = 0; i < stat->events.count; i++)
		is_rejected[i] = verdict_rejects(&stat->events.at[i], &tables.sources, run,
						 warnings);
	tables.is_rejected = is_rejected;
	if (stat->interval)
		print_intervals(&tables);
	else
		print_total(&tables, run, &outcome->ending);
	if (stat->interval && uses_whole_seconds(stat, call) && call->fork.turn == 0)
		strings_add(warnings,
			    "in its locale and charset JMH's JVM can read only whole seconds, so "
			    "measure for 3 s or more, or start it with -Dfile.encoding=UTF-8");
	free(is_rejected);
}
