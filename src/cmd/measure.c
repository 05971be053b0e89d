#include "cmd/measure.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/job.h"
#include "jmh/caller.h"
#include "run/selfcheck.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/message.h"
#include "util/number.h"
#include "util/settings.h"
#include "util/signals.h"

struct measure {
	VECTOR(struct job *) jobs;
	struct call call;
	struct demand demand;
	struct route route;
	struct error no_xcode;
};

/* JMH_PERF may be a script that runs us, and it has already done so for the outer command. */
static bool is_nested_command(char *const *argv)
{
	const char *jmh_perf = settings_get("JMH_PERF");
	char self[PATH_MAX];

	if (!argv[1] || !argv[2] || strcmp(argv[2], "report") == 0 ||
	    (strcmp(argv[1], "stat") != 0 && strcmp(argv[1], "record") != 0))
		return false;
	if (jmh_perf && strcmp(argv[0], jmh_perf) == 0)
		return true;
	char *path = file_find_program(argv[0]);
	bool is_self = path && platform_executable(getpid(), self) && file_is_same(path, self);
	free(path);
	return is_self;
}

static bool parse_jobs(struct measure *measure, char **argv, struct error *error)
{
	struct call *call = &measure->call;

	for (;; argv = call->workload + 1) {
		struct job *job = strcmp(*argv, "stat") == 0 ? stat_job_parse(argv, error) :
							       record_job_parse(argv, error);
		if (!job)
			return false;
		VECTOR_PUSH(measure->jobs, job);
		call->workload = job->workload;
		if (!*call->workload)
			return FAIL(error, ERROR_USAGE,
				    "%s needs a program to run, as in 'xperf-shim %s ./program'",
				    *argv, *argv);
		if (!is_nested_command(call->workload))
			break;
	}
	call->is_probe = caller_is_probe(call->workload);
	call->is_fork = caller_fork_port(call->workload) != NULL;
	return true;
}

static bool gather_demand(struct measure *measure, struct error *error)
{
	free(measure->demand.plan.events.at);
	measure->demand = (struct demand){ .plan.kpep = measure->call.setup.kpep };
	for (size_t i = 0; i < measure->jobs.count; i++) {
		struct job *job = measure->jobs.at[i];

		if (!job->type->demand(job, &measure->call, &measure->demand, error))
			return false;
	}
	return true;
}

static bool wants_xctrace(const struct demand *demand)
{
	return demand->wants_counts || demand->wants_samples;
}

/* Without Xcode, counting goes on with what the kernel knows. */
static bool choose_route(struct measure *measure, bool is_probe, struct error *error)
{
	struct call *call = &measure->call;
	enum trigger_kind kind = measure->demand.trigger ? TRIGGER_OVERFLOW : TRIGGER_TIMER;

	if (selfcheck_choose(&call->setup, kind, is_probe, &measure->route, error)) {
		route_restrict(measure->route, &call->abilities);
	} else if (error->kind == ERROR_NO_XCODE && !measure->demand.wants_samples) {
		measure->no_xcode = *error;
		call->abilities.pmu = PMU_NONE;
		call->abilities.why = measure->no_xcode.text;
	} else {
		return false;
	}
	return gather_demand(measure, error);
}

/* Whatever is wrong with the command line shows before xctrace has taken its seconds. */
static bool open_jobs(struct measure *measure, struct error *error)
{
	struct call *call = &measure->call;

	call->abilities = setup_abilities(&call->setup);
	char *program = gather_demand(measure, error) ? workload_find(call->workload[0], error) :
							NULL;
	bool ok = program != NULL;
	free(program);
	for (size_t i = 0; ok && i < measure->jobs.count; i++)
		ok = measure->jobs.at[i]->type->open(measure->jobs.at[i], call, error);
	return ok;
}

static bool settle_demand(struct measure *measure, struct error *error)
{
	const struct call *call = &measure->call;

	if (wants_xctrace(&measure->demand))
		return choose_route(measure, call->is_probe, error);
	/* perfnorm has dropped the events that its probes were refused; find out why, to say so. */
	if (call->is_fork && call->setup.machine.is_mac && call->setup.kpep)
		return choose_route(measure, true, error);
	return true;
}

/* Counting wants the usual rate at least. Samples that come too fast are thinned afterwards. */
static uint64_t choose_period(const struct measure *measure)
{
	const struct demand *demand = &measure->demand;
	uint64_t period = demand->wants_samples ? demand->period : RECIPE_USUAL_PERIOD_NS;

	if (demand->trigger)
		return period;
	if (measure->route.shape != SHAPE_CLASSIC)
		return period < RECIPE_USUAL_PERIOD_NS ? RECIPE_FAST_PERIOD_NS :
							 RECIPE_USUAL_PERIOD_NS;
	return demand->wants_counts ? number_min(period, RECIPE_USUAL_PERIOD_NS) : period;
}

static void make_recipe(struct measure *measure)
{
	struct call *call = &measure->call;

	call->is_recorded = true;
	call->recipe = (struct recipe){
		.shape = measure->route.shape,
		.saved_template = call->setup.saved_template,
		.kpep = call->setup.kpep,
		.trigger = measure->demand.trigger,
		.period = choose_period(measure),
	};
	measure->demand.plan.limit = route_limit(measure->route);
	if (shape_has_counters(call->recipe.shape))
		call->turns = plan_make(&measure->demand.plan, call->fork.turn,
					&call->recipe.events);
}

static bool prepare(struct measure *measure, struct error *error)
{
	struct call *call = &measure->call;
	struct error unsaved = { ERROR_NONE };

	if (!setup_load(&call->setup, error) || !open_jobs(measure, error) ||
	    !settle_demand(measure, error))
		return false;
	if (call->is_fork)
		fork_join(&call->fork, call->workload, measure->demand.prints_times_for_jmh,
			  &unsaved);
	if (wants_xctrace(&measure->demand) && !call->is_probe)
		make_recipe(measure);
	if (unsaved.kind && call->turns > 1)
		message_print(stdout, "events cannot take turns over the forks: %s", unsaved.text);
	return true;
}

static uint64_t on_point(void *context, const struct timeline *timeline)
{
	struct measure *measure = context;
	uint64_t due = CLOCK_NEVER;

	for (size_t i = 0; i < measure->jobs.count; i++) {
		struct job *job = measure->jobs.at[i];

		if (job->type->on_point)
			due = number_min(due, job->type->on_point(job, &measure->call, timeline));
	}
	return due;
}

/* perf returns 0 for a workload that was killed, which would hide a crashed JVM. */
static int report_ending(const struct call *call, int status)
{
	if (WIFEXITED(status))
		return WEXITSTATUS(status);
	fprintf(stderr, "%s: %s\n", call->workload[0], strsignal(WTERMSIG(status)));
	return 128 + WTERMSIG(status);
}

/* JMH shows a fork's stdout, and throws the benchmark's timings away if the status is not 0. */
static int report_failure(const struct measure *measure, const struct error *failure)
{
	if (!measure->call.is_fork || measure->demand.wants_samples ||
	    failure->kind == ERROR_INTERRUPTED)
		return commands_fail(failure);
	message_print(stdout, "sampled events are not counted in this fork: %s", failure->text);
	return 0;
}

static int finish(struct measure *measure, struct outcome *outcome)
{
	int status = report_ending(&measure->call, outcome->ending.status);
	struct tally tally = { 0 };
	struct error error;
	int own_status = 0;

	if (outcome->has_trace)
		tally_build(&tally, outcome, measure->call.setup.kpep);
	for (size_t i = 0; i < measure->jobs.count; i++) {
		struct job *job = measure->jobs.at[i];

		if (!job->type->finish(job, &measure->call, outcome,
				       outcome->has_trace ? &tally : NULL, &error))
			own_status = commands_fail(&error);
	}
	tally_free(&tally);
	if (outcome->failure.kind && !own_status)
		own_status = report_failure(measure, &outcome->failure);
	return status ? status : own_status;
}

static int run(struct measure *measure)
{
	const struct call *call = &measure->call;
	struct session session = {
		.workload = { call->workload, WORKLOAD_OWN_STREAM,
			      measure->demand.takes_stdout ? STDERR_FILENO : WORKLOAD_OWN_STREAM },
		.inherit = !measure->demand.leaves_out_children,
		.xctrace = &call->setup.xctrace,
		.recipe = call->is_recorded ? &call->recipe : NULL,
		.start = measure->route.start,
		.keep = settings_get("XPERF_KEEP"),
		.on_point = on_point,
		.context = measure,
	};
	struct outcome outcome;
	struct error error;
	int status = session_run(&session, &outcome, &error) ? finish(measure, &outcome) :
							       commands_fail(&error);

	outcome_free(&outcome);
	return status;
}

int measure_run(char **argv)
{
	struct measure measure = { 0 };
	struct error error;

	signals_catch();
	bool is_ready = parse_jobs(&measure, argv, &error) && prepare(&measure, &error);
	int status = is_ready ? run(&measure) : commands_fail(&error);
	for (size_t i = 0; i < measure.jobs.count; i++)
		measure.jobs.at[i]->type->free(measure.jobs.at[i]);
	free(measure.jobs.at);
	free(measure.demand.plan.events.at);
	setup_free(&measure.call.setup);
	return status;
}
