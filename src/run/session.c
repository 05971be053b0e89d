#include "run/session.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/file.h"
#include "util/message.h"
#include "util/scratch.h"
#include "util/signals.h"
#include "xctrace/recorder.h"

#define START_POLL (10 * NS_PER_MS)

struct run {
	const struct session *session;
	struct outcome *outcome;
	pid_t pid;
	char *bundle;
	struct recorder *recorder;
	bool is_ready;
};

static char *name_bundle(const struct run *run, struct error *error)
{
	const char *keep = run->session->keep;
	time_t now = time(NULL);
	char date[32];

	if (!keep)
		return xasprintf("%s/recording.trace", run->outcome->folder);
	if (!file_make_folders(keep, error))
		return NULL;
	strftime(date, sizeof(date), "%Y%m%d-%H%M%S", localtime(&now));
	return xasprintf("%s/xperf-%s-%d.trace", keep, date, (int)getpid());
}

static bool start_recorder(struct run *run, struct error *error)
{
	struct recorder_spec spec = { run->session->xctrace, run->session->recipe,
				      run->outcome->folder, run->bundle };

	recorder_free(run->recorder);
	file_remove_tree(run->bundle);
	run->recorder = recorder_start(&spec, run->pid, error);
	return run->recorder != NULL;
}

static bool await_recorder(struct run *run, struct error *error)
{
	enum recorder_state state;

	while ((state = recorder_poll(run->recorder, error)) == RECORDER_STARTING) {
		if (!signals_check(error))
			return false;
		signals_wait(clock_now() + START_POLL);
	}
	return state == RECORDER_READY;
}

/* Without a wait, the release comes seconds before xctrace gets as far as attaching. */
static bool attach(struct run *run, struct error *error)
{
	enum start start = run->session->start;

	run->outcome->folder = scratch_create(error);
	run->bundle = run->outcome->folder ? name_bundle(run, error) : NULL;
	if (!run->bundle || !start_recorder(run, error))
		return false;
	if (start == START_RUNNING || await_recorder(run, error))
		return true;
	return start == START_EITHER && error->kind == ERROR_ATTACH && start_recorder(run, error);
}

static uint64_t on_point(void *context, const struct timeline *timeline)
{
	const struct session *session = ((struct run *)context)->session;

	return session->on_point ? session->on_point(session->context, timeline) : CLOCK_NEVER;
}

/* A failure here is reported by recorder_finish(), once the workload has had its run. */
static void on_poll(void *context)
{
	struct run *run = context;
	struct error later;

	if (run->recorder && recorder_poll(run->recorder, &later) == RECORDER_STARTING)
		return;
	if (!run->is_ready && run->session->on_ready)
		run->session->on_ready(run->session->context);
	run->is_ready = true;
}

/*
 * Rows count from about the start-date of the table of contents. That is wall-clock time, and only
 * "about", so it yields to what is certain: the workload ran between its release and its exit.
 */
static int64_t find_trace_zero(const struct outcome *outcome, int64_t wall_offset)
{
	const struct timeline *timeline = &outcome->timeline;
	const struct table *table = &outcome->trace.table;
	int64_t zero = outcome->trace.toc.start + wall_offset;
	const struct row *first = NULL;
	const struct row *last = NULL;

	for (size_t i = 0; i < table->rows.count; i++) {
		if (table->rows.at[i].is_running) {
			last = &table->rows.at[i];
			first = first ? first : last;
		}
	}
	if (!first)
		return zero;
	int64_t earliest = (int64_t)timeline_time(timeline, 0) - (int64_t)first->time;
	int64_t latest = (int64_t)timeline_time(timeline, timeline->points.count - 1) -
			 (int64_t)last->time;
	int64_t bounded = zero > latest ? latest : zero;
	bounded = bounded < earliest ? earliest : bounded;
	message_log("the rows' clock is %lld us from the start-date",
		    (long long)(bounded - zero) / 1000);
	return bounded;
}

static bool collect(struct run *run, int64_t wall_offset, struct error *error)
{
	struct outcome *outcome = run->outcome;

	if (!recorder_finish(run->recorder, error))
		return false;
	recorder_free(run->recorder);
	run->recorder = NULL;
	if (!trace_export(&outcome->trace, run->session->xctrace, run->bundle, outcome->folder,
			  error) ||
	    !trace_verify(&outcome->trace, run->session->recipe, error))
		return false;
	outcome->trace_zero = find_trace_zero(outcome, wall_offset);
	message_log("read %zu rows of the workload", outcome->trace.table.rows.count);
	return true;
}

static void follow(struct run *run)
{
	struct outcome *outcome = run->outcome;
	struct follower follower = { run->session->inherit, run->recorder != NULL, on_point,
				     on_poll, run };
	int64_t wall_offset = clock_wall_offset();
	struct error failure;

	message_log("releasing the workload, process %d", (int)run->pid);
	outcome->ending = follow_workload(run->pid, &follower, &outcome->timeline);
	message_log("the workload has ended");
	if (!run->recorder)
		return;
	outcome->has_trace = collect(run, wall_offset, &failure);
	if (!outcome->has_trace)
		outcome->failure = failure;
}

bool session_run(const struct session *session, struct outcome *outcome, struct error *error)
{
	struct run run = { .session = session, .outcome = outcome };

	*outcome = (struct outcome){ 0 };
	if (!workload_spawn(&session->workload, &run.pid, error))
		return false;
	bool ok = (!session->recipe || attach(&run, error)) && signals_check(error);
	if (ok)
		follow(&run);
	else
		workload_kill(run.pid);
	recorder_free(run.recorder);
	free(run.bundle);
	return ok;
}

void outcome_free(struct outcome *outcome)
{
	free(outcome->timeline.points.at);
	trace_free(&outcome->trace);
	scratch_remove(outcome->folder);
}
