#include "xctrace/recorder.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "util/clock.h"
#include "util/file.h"
#include "util/message.h"
#include "util/number.h"
#include "util/regex.h"
#include "util/settings.h"
#include "util/signals.h"
#include "xctrace/counter_setup.h"
#include "xctrace/diagnostics.h"
#include "xctrace/leaks.h"
#include "xctrace/template.h"

#define START_TIMEOUT (60 * NS_PER_S)
#define LOCK_TIMEOUT (30 * NS_PER_S)
#define SAVE_TIMEOUT (180 * NS_PER_S) /* plus the length of the recording */
#define ABANDON_TIMEOUT (10 * NS_PER_S)
/* xctrace says that it is recording up to a second before it is. */
#define SETTLING (1 * NS_PER_S)
#define RETRY_PAUSE (1 * NS_PER_S)
/* How far apart the target's exit and xctrace's own notice of it can be. */
#define EXIT_NOTICE (500 * NS_PER_MS)
#define POLL_PERIOD (10 * NS_PER_MS)

#define SAYS_RECORDING "Ctrl-C to stop"
#define SAYS_STOPPING "ending recording|Stopping recording|Saving output"

enum phase { PAUSED, LAUNCHED, SETTLING_IN, RECORDING, ENDED, FAILED };

struct recorder {
	struct recorder_spec spec;
	struct strings argv;
	struct subprocess xctrace;
	struct leaks leaks;
	enum phase phase;
	uint64_t since; /* when the phase began */
	uint64_t first_launch;
	struct error failure;
};

static void enter(struct recorder *recorder, enum phase phase)
{
	recorder->phase = phase;
	recorder->since = clock_now();
}

static uint64_t time_in_phase(const struct recorder *recorder)
{
	return clock_now() - recorder->since;
}

static bool has_said(const struct recorder *recorder, const char *pattern)
{
	char *output = subprocess_output(&recorder->xctrace);
	bool found = regex_test(pattern, output);

	free(output);
	return found;
}

static char *build_options(const struct recorder_spec *spec, struct error *error)
{
	struct strings argv = { 0 };
	bool succeeded;

	strings_add_all(&argv,
			(const char *[]){ spec->xctrace->path, "record", "--instrument",
					  COUNTERS_INSTRUMENT, "--show-recording-options", NULL });
	char *defaults = subprocess_ask(argv.at, &succeeded, error);
	char *options = succeeded ? counter_setup_options(spec->recipe, defaults) : NULL;
	if (defaults && !options)
		diagnostics_explain(defaults, "did not show its recording options", error);
	free(defaults);
	strings_free(&argv);
	return options;
}

/* Writes what the recipe needs, and adds the arguments that name it. */
static bool add_recipe(struct strings *argv, const struct recorder_spec *spec, struct error *error)
{
	const struct recipe *recipe = spec->recipe;
	size_t length = 0;
	char *bytes;

	if (recipe->shape == SHAPE_SAVED || recipe->shape == SHAPE_STOCK_TIME_PROFILER) {
		strings_add(argv, "--template");
		strings_add(argv, recipe->shape == SHAPE_SAVED ? recipe->saved_template :
								 "Time Profiler");
		return true;
	}
	if (recipe->shape == SHAPE_OPTIONS) {
		strings_add_all(argv, (const char *[]){ "--instrument", COUNTERS_INSTRUMENT,
							"--recording-options", NULL });
		strings_take(argv, xasprintf("%s/options.json", spec->folder));
		bytes = build_options(spec, error);
		length = bytes ? strlen(bytes) : 0;
	} else {
		strings_add(argv, "--template");
		strings_take(argv, xasprintf("%s/xperf-shim.tracetemplate", spec->folder));
		bytes = template_build(recipe, &length);
	}
	bool ok = bytes && file_write(argv->at[argv->count - 1], bytes, length, error);
	free(bytes);
	return ok;
}

static void launch(struct recorder *recorder)
{
	bool ok = subprocess_start(&recorder->xctrace, recorder->argv.at, recorder->spec.folder,
				   &recorder->failure);

	enter(recorder, ok ? LAUNCHED : FAILED);
}

struct recorder *recorder_start(const struct recorder_spec *spec, pid_t target, struct error *error)
{
	struct recorder *recorder = xcalloc(1, sizeof(*recorder));
	struct strings *argv = &recorder->argv;

	recorder->spec = *spec;
	strings_add_all(argv, (const char *[]){ spec->xctrace->path, "record", NULL });
	if (!add_recipe(argv, spec, error)) {
		recorder_free(recorder);
		return NULL;
	}
	strings_add_all(argv, (const char *[]){ "--output", spec->bundle, "--attach", NULL });
	strings_take(argv, xasprintf("%d", (int)target));
	leaks_begin(&recorder->leaks);
	recorder->first_launch = clock_now();
	launch(recorder);
	return recorder;
}

/*
 * A killed xctrace leaves its service recording until the disk is full, so it is asked first. A
 * SIGINT that comes before tracing has begun is lost, so it is asked again.
 */
static void abandon(struct recorder *recorder)
{
	uint64_t deadline = clock_now() +
			    number_min(settings_timeout(ABANDON_TIMEOUT), ABANDON_TIMEOUT);
	uint64_t next_signal = 0;

	while (!subprocess_has_ended(&recorder->xctrace) && clock_now() < deadline) {
		if (clock_now() >= next_signal) {
			leaks_claim(&recorder->leaks, recorder->xctrace.pid);
			if (!has_said(recorder, SAYS_STOPPING))
				kill(recorder->xctrace.pid, SIGINT);
			next_signal = clock_now() + EXIT_NOTICE;
		}
		signals_wait(number_min(next_signal, deadline));
	}
	subprocess_close(&recorder->xctrace);
}

/* The failure is already described. The lock is often held by a recorder that is still saving. */
static void fail_or_retry(struct recorder *recorder)
{
	bool retry = recorder->failure.kind == ERROR_BUSY &&
		     clock_now() - recorder->first_launch < settings_timeout(LOCK_TIMEOUT);

	if (retry) {
		abandon(recorder);
		file_remove_tree(recorder->spec.bundle);
	}
	enter(recorder, retry ? PAUSED : FAILED);
}

/* The lock's error can come after the line that says it is recording. */
static void finish_settling(struct recorder *recorder)
{
	char *output = subprocess_output(&recorder->xctrace);

	if (diagnostics_recognise(output, &recorder->failure)) {
		fail_or_retry(recorder);
	} else {
		leaks_claim(&recorder->leaks, recorder->xctrace.pid);
		message_log("xctrace is ready");
		enter(recorder, RECORDING);
	}
	free(output);
}

static void poll_start(struct recorder *recorder)
{
	uint64_t timeout = settings_timeout(START_TIMEOUT);

	if (subprocess_has_ended(&recorder->xctrace)) {
		if (has_said(recorder, "Target app exited")) {
			enter(recorder, ENDED);
			return;
		}
		diagnostics_fail(&recorder->xctrace, "could not record", &recorder->failure);
		fail_or_retry(recorder);
	} else if (recorder->phase == SETTLING_IN) {
		if (time_in_phase(recorder) >= SETTLING)
			finish_settling(recorder);
	} else if (has_said(recorder, SAYS_RECORDING)) {
		enter(recorder, SETTLING_IN);
	} else if (time_in_phase(recorder) >= timeout) {
		error_format(&recorder->failure, ERROR_FAILED,
			     "xctrace did not start recording within %d s; answer any password "
			     "dialog, or set XPERF_TIMEOUT to allow it more seconds",
			     (int)(timeout / NS_PER_S));
		enter(recorder, FAILED);
	}
}

enum recorder_state recorder_poll(struct recorder *recorder, struct error *error)
{
	if (recorder->phase == PAUSED && time_in_phase(recorder) >= RETRY_PAUSE)
		launch(recorder);
	else if (recorder->phase == LAUNCHED || recorder->phase == SETTLING_IN)
		poll_start(recorder);
	else if (recorder->phase == RECORDING && subprocess_has_ended(&recorder->xctrace))
		enter(recorder, ENDED);

	if (recorder->phase != FAILED)
		return recorder->phase >= RECORDING ? RECORDER_READY : RECORDER_STARTING;
	*error = recorder->failure;
	return RECORDER_FAILED;
}

/* It usually stops by itself when the target exits, and a SIGINT might then spoil the save. */
static bool stop_and_save(struct recorder *recorder, struct error *error)
{
	struct subprocess *xctrace = &recorder->xctrace;
	uint64_t timeout = settings_timeout(SAVE_TIMEOUT + time_in_phase(recorder));
	uint64_t begun = clock_now();

	leaks_claim(&recorder->leaks, xctrace->pid);
	while (!subprocess_has_ended(xctrace) && !has_said(recorder, SAYS_STOPPING)) {
		if (clock_now() - begun >= EXIT_NOTICE) {
			kill(xctrace->pid, SIGINT);
			break;
		}
		signals_wait(clock_now() + POLL_PERIOD);
	}
	while (!subprocess_has_ended(xctrace) && !signals_pending() &&
	       clock_now() - begun < timeout)
		signals_wait(begun + timeout);
	if (subprocess_has_ended(xctrace))
		return true;
	if (!signals_check(error))
		return false;
	subprocess_kill(xctrace);
	return FAIL(error, ERROR_FAILED,
		    "xctrace did not stop and save within %d s and was killed; set XPERF_TIMEOUT "
		    "to allow it more seconds",
		    (int)(timeout / NS_PER_S));
}

/* A bundle may be good whatever the exit code, so the export decides unless the cause is plain. */
static bool check_saved(const struct recorder *recorder, bool ended_early, struct error *error)
{
	const struct subprocess *xctrace = &recorder->xctrace;
	char *output = subprocess_output(xctrace);
	bool is_known_fault = xctrace->status != 0 && diagnostics_recognise(output, error);

	free(output);
	if (is_known_fault)
		return false;
	if (ended_early)
		return diagnostics_fail(xctrace, "stopped before the workload did", error);
	if (xctrace->signal || !file_is_folder(recorder->spec.bundle))
		return diagnostics_fail(xctrace, "did not save its recording", error);
	return true;
}

bool recorder_finish(struct recorder *recorder, struct error *error)
{
	if (recorder_poll(recorder, error) == RECORDER_FAILED)
		return false;
	if (recorder->phase == PAUSED) {
		*error = recorder->failure;
		return false;
	}
	if (recorder->phase == LAUNCHED)
		return FAIL(error, ERROR_ATTACH,
			    "the workload ended before xctrace had attached; run it for longer");

	bool ended_early = recorder->phase == ENDED && time_in_phase(recorder) > EXIT_NOTICE;
	return stop_and_save(recorder, error) && check_saved(recorder, ended_early, error);
}

void recorder_free(struct recorder *recorder)
{
	if (!recorder)
		return;
	abandon(recorder);
	leaks_end(&recorder->leaks);
	strings_free(&recorder->argv);
	free(recorder);
}
