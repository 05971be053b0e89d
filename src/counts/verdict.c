#include "counts/verdict.h"

#include <stdlib.h>

#define LOW_COVERAGE 0.5
/* Unscaled sums fall short by whatever the rows miss. */
#define LOW_UNSCALED_COVERAGE 0.9
#define HIGH_COVERAGE 1.1

static char *find_fault(const struct sources *sources, struct window run)
{
	struct usage growth = timeline_growth(sources->timeline, run);
	uint64_t cpu_ns = growth.of[QUANTITY_CPU_TIME];
	uint64_t rows = tally_sum(sources->tally, TALLY_ROWS, run);
	double coverage = count_coverage(sources, run);

	if (growth.root_ns < cpu_ns / 2)
		return xasprintf("xctrace records one process, which did %.0f%% of the work; run "
				 "the program that does the work directly or with exec, or give -i "
				 "to leave child processes out",
				 100 * (double)growth.root_ns / (double)cpu_ns);
	if (rows < COUNT_MIN_ROWS)
		return xasprintf(
			"xctrace took %d samples, and %d are needed; run the workload for longer",
			(int)rows, COUNT_MIN_ROWS);
	if (coverage < COUNT_MIN_COVERAGE)
		return xasprintf("the samples cover %.1f%% of the work; run the workload for "
				 "longer, or run 'xperf-shim doctor'",
				 100 * coverage);
	return NULL;
}

static void warn_of_coverage(const struct sources *sources, struct window run,
			     struct strings *notes)
{
	double coverage = count_coverage(sources, run);
	bool is_scaled = count_is_calibrated(sources);

	if (coverage > HIGH_COVERAGE)
		strings_take(notes,
			     xasprintf("the samples hold %.0f%% of the work that the kernel saw, "
				       "so sampled events are doubtful; run 'xperf-shim doctor'",
				       100 * coverage));
	else if (coverage < (is_scaled ? LOW_COVERAGE : LOW_UNSCALED_COVERAGE))
		strings_take(
			notes,
			xasprintf("the samples cover only %.0f%% of the work, so sampled events "
				  "are %s",
				  100 * coverage,
				  is_scaled ?
					  "rough estimates" :
					  "too low: this machine has nothing to scale them by"));
}

void verdict_check_rows(struct sources *sources, struct window run, struct strings *notes)
{
	if (!sources->tally || run.first == run.last)
		return;
	char *fault = find_fault(sources, run);
	if (!fault) {
		warn_of_coverage(sources, run, notes);
		return;
	}
	strings_take(notes, xasprintf("sampled events are not counted: %s", fault));
	free(fault);
	sources->tally = NULL;
}

bool verdict_rejects(const struct event *event, const struct sources *sources, struct window run,
		     struct strings *notes)
{
	struct count count = count_event(event, sources, run);

	if (event->source == SOURCE_REMAINDER && count.state == COUNT_KNOWN && count.value < 1) {
		strings_take(notes, xasprintf("%s is not counted: the counters here show no "
					      "difference between user mode and the total",
					      event->name));
		return true;
	}
	if (event->source == SOURCE_ACCOUNTED && count.coverage < LOW_COVERAGE)
		strings_add(notes, "most of the work was done by processes too short-lived to be "
				   "seen, or setuid, so counts with a low percentage are rough or "
				   "missing; measure the program that does the work directly");
	return false;
}
