#include "doctor/routes.h"

#include <stdlib.h>

#include "counts/count.h"
#include "run/selfcheck.h"
#include "util/signals.h"

#define TOLERANCE_PERCENT 3.0

static const struct {
	const char *event;
	uint64_t per_turn;
} known[] = {
	{ "instructions", LOOP_INSTRUCTIONS_PER_TURN },
	{ "branches", LOOP_BRANCHES_PER_TURN },
};

struct examination {
	const struct setup *setup;
	struct bundle *bundle;
	struct findings *findings;
	struct count counts[ARRAY_SIZE(known)]; /* from the first trial that had each */
};

static const char *subject_of(enum trigger_kind kind)
{
	return kind == TRIGGER_TIMER ? "timer route" : "overflow route";
}

/* By the same steps as `stat`. */
static void count_known(struct examination *examination, const struct trial *trial)
{
	const struct setup *setup = examination->setup;
	const struct timeline *timeline = &trial->outcome.timeline;
	struct abilities abilities = setup_abilities(setup);
	struct tally tally;
	struct sources sources = { timeline, &tally, setup->kpep, abilities.has_counters };

	route_restrict(trial->route, &abilities);
	tally_build(&tally, &trial->outcome, setup->kpep);
	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		struct event event = { .generic = generic_find(known[i].event) };

		event_resolve(&event, &abilities);
		if (examination->counts[i].state != COUNT_KNOWN)
			examination->counts[i] = count_event(&event, &sources,
							     timeline_whole(timeline));
	}
	tally_free(&tally);
}

static void on_trial(void *context, const struct trial *trial)
{
	struct examination *examination = context;
	char *name = route_name(trial->route);
	bool works = trial->failure.kind == ERROR_NONE;

	if (works)
		findings_add(examination->findings, FINDING_OK, subject_of(trial->kind),
			     "%s works: %zu rows%s", name, trial->outcome.trace.table.rows.count,
			     trial->has_symbols ? "" : ", but no symbols");
	else
		findings_add(examination->findings, FINDING_WARNING, subject_of(trial->kind),
			     "%s does not work: %s", name, trial->failure.text);
	if (works && trial->kind == TRIGGER_TIMER)
		count_known(examination, trial);
	if (examination->bundle)
		bundle_add_trial(examination->bundle, trial);
	free(name);
}

/* Tells whether some route works. */
static bool check_kind(struct examination *examination, enum trigger_kind kind)
{
	struct selfcheck check = { kind, true, on_trial, examination };
	struct abilities abilities = setup_abilities(examination->setup);
	struct route route;
	struct error error;

	if (!selfcheck_run(examination->setup, &check, &route, &error)) {
		findings_add(examination->findings, FINDING_FAILURE, subject_of(kind), "%s",
			     error.text);
		return false;
	}
	char *name = route_name(route);
	route_restrict(route, &abilities);
	if (abilities.pmu == PMU_ALL)
		findings_add(examination->findings, FINDING_OK, subject_of(kind), "%s is in use",
			     name);
	else
		findings_add(examination->findings, FINDING_FAILURE, subject_of(kind),
			     "%s is in use: %s", name, abilities.why);
	free(name);
	return true;
}

/* Anywhere but on a Mac, xctrace is a stand-in and does not count the loop itself. */
static void report_accuracy(const struct examination *examination, size_t index)
{
	const struct count *count = &examination->counts[index];
	double expected = (double)(TRIAL_TURNS * known[index].per_turn);
	double percent = 100 * (count->value - expected) / expected;
	bool is_close = percent >= -TOLERANCE_PERCENT && percent <= TOLERANCE_PERCENT;
	enum severity if_far = examination->setup->machine.is_mac ? FINDING_FAILURE :
								    FINDING_WARNING;

	if (count->state != COUNT_KNOWN)
		findings_add(examination->findings, FINDING_WARNING, known[index].event,
			     "not counted in the known loop; see above");
	else
		findings_add(
			examination->findings, is_close ? FINDING_OK : if_far, known[index].event,
			"%.0f counted, %.0f known, error %+.2f%%%s", count->value, expected,
			percent,
			is_close ? "" :
				   "; do not trust the counts here, and report this with --bundle");
}

void routes_check(const struct setup *setup, struct bundle *bundle, struct findings *findings)
{
	struct examination examination = { setup, bundle, findings };

	if (!check_kind(&examination, TRIGGER_TIMER))
		return;
	if (setup->kpep && !signals_last())
		check_kind(&examination, TRIGGER_OVERFLOW);
	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		report_accuracy(&examination, i);
}
