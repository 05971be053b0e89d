#include "run/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/signals.h"

#define MIN_ROWS 100
#define OVERFLOW_PERIOD 3000017 /* cycles: about a millisecond */
/* A plain sum of rows outside these shares of the kernel's count is some other quantity. */
#define MIN_RECOVERED 0.2
#define MAX_RECOVERED 1.5

void trial_be_workload(void)
{
	char byte;

	while (read(STDIN_FILENO, &byte, 1) > 0)
		continue;
	loop_run(TRIAL_TURNS);
}

/* As many events as a real run would ask for, since xctrace may refuse only a full set. */
static void choose_events(struct recipe *recipe, const struct trial *trial,
			  const struct setup *setup)
{
	struct abilities abilities = setup_abilities(setup);
	struct plan_request request = { setup->kpep, recipe->trigger, route_limit(trial->route) };
	struct event *events = xcalloc(generic_event_count, sizeof(*events));

	route_restrict(trial->route, &abilities);
	for (size_t i = 0; i < generic_event_count; i++) {
		events[i].generic = &generic_events[i];
		event_resolve(&events[i], &abilities);
		if (event_needs_xctrace(&events[i]))
			VECTOR_PUSH(request.events, &events[i]);
	}
	plan_make(&request, 0, &recipe->events);
	free(request.events.at);
	free(events);
}

static struct recipe make_recipe(const struct trial *trial, const struct setup *setup)
{
	struct recipe recipe = { .shape = trial->route.shape,
				 .kpep = setup->kpep,
				 .period = RECIPE_USUAL_PERIOD_NS };

	if (trial->kind == TRIGGER_OVERFLOW) {
		recipe.trigger = generic_native(generic_find("cycles"), setup->kpep);
		if (!recipe.trigger)
			recipe.trigger = generic_native(generic_find("branches"), setup->kpep);
		recipe.period = OVERFLOW_PERIOD;
	}
	if (shape_has_counters(recipe.shape))
		choose_events(&recipe, trial, setup);
	return recipe;
}

static bool check_stacks(struct trial *trial, struct error *error)
{
	const struct table *table = &trial->outcome.trace.table;
	size_t samples = 0;

	for (size_t i = 0; i < table->rows.count; i++)
		samples += table->rows.at[i].stack && table->rows.at[i].is_running;
	for (size_t i = 0; i < table->frames.count; i++)
		trial->has_symbols |= table->frames.at[i].symbol != NULL;
	return samples >= MIN_ROWS ||
	       FAIL(error, ERROR_REFUSED, "xctrace recorded %zu samples of a one-second loop",
		    samples);
}

static bool check_counts(const struct trial *trial, const struct setup *setup, struct error *error)
{
	const struct trace *trace = &trial->outcome.trace;
	const struct timeline *timeline = &trial->outcome.timeline;
	uint64_t counted =
		timeline_growth(timeline, timeline_whole(timeline)).of[QUANTITY_INSTRUCTIONS];
	const struct kpep_event *must_count[] = {
		setup->kpep->instructions, generic_native(generic_find("branches"), setup->kpep)
	};

	for (size_t i = 0; i < ARRAY_SIZE(must_count); i++) {
		int column = must_count[i] ? lineup_find(&trace->columns, must_count[i]) : -1;

		if (column < 0)
			continue;
		double sum = (double)table_sum(&trace->table, (size_t)column);
		if (sum == 0)
			return FAIL(error, ERROR_REFUSED, "xctrace counted no %s in a loop",
				    must_count[i]->name);
		double recovered = counted ? sum / (double)counted : 1;
		if (must_count[i]->is_fixed &&
		    (recovered < MIN_RECOVERED || recovered > MAX_RECOVERED))
			return FAIL(error, ERROR_REFUSED,
				    "xctrace's instructions are %.0f%% of the kernel's",
				    100 * recovered);
	}
	return true;
}

static bool check_outcome(struct trial *trial, const struct setup *setup, struct error *error)
{
	const struct outcome *outcome = &trial->outcome;

	if (!signals_check_ever(error))
		return false;
	if (!outcome->has_trace)
		return FAIL(error, outcome->failure.kind, "%s", outcome->failure.text);
	if (outcome->ending.status != 0)
		return FAIL(error, ERROR_REFUSED, "the loop died while xctrace recorded it");
	return check_stacks(trial, error) &&
	       (!shape_has_counters(trial->route.shape) || check_counts(trial, setup, error));
}

static void close_gate(void *context)
{
	int *gate = context;

	if (*gate >= 0)
		close(*gate);
	*gate = -1;
}

static bool record_loop(struct trial *trial, const struct setup *setup, char *const *argv,
			struct error *error)
{
	struct recipe recipe = make_recipe(trial, setup);
	int gate[2];

	if (pipe(gate) != 0)
		return FAIL(error, ERROR_FAILED, "cannot make a pipe: %s", strerror(errno));
	fcntl(gate[0], F_SETFD, FD_CLOEXEC);
	fcntl(gate[1], F_SETFD, FD_CLOEXEC);
	struct session session = {
		.workload = { argv, gate[0], WORKLOAD_OWN_STREAM },
		.xctrace = &setup->xctrace,
		.recipe = &recipe,
		.start = trial->route.start,
		.on_ready = close_gate,
		.context = &gate[1],
	};
	bool ok = session_run(&session, &trial->outcome, error);
	close_gate(&gate[0]);
	close_gate(&gate[1]);
	return ok;
}

void trial_run(struct trial *trial, const struct setup *setup)
{
	struct strings argv = { 0 };
	char self[PATH_MAX] = PACKAGE_NAME;
	struct error error;

	platform_executable(getpid(), self);
	strings_add_all(&argv, (const char *[]){ self, "doctor", "--" TRIAL_OPTION, NULL });
	if (!record_loop(trial, setup, argv.at, &error) || !check_outcome(trial, setup, &error))
		trial->failure = error;
	strings_free(&argv);
}
