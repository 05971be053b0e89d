#include "run/follow.h"

#include <signal.h>

#include "run/tree.h"
#include "run/workload.h"
#include "util/clock.h"
#include "util/number.h"
#include "util/signals.h"

/* Polls are close together while processes come and go, so that few are missed. */
#define FAST_POLL (2 * NS_PER_MS)
#define SLOW_POLL (20 * NS_PER_MS)
/* Polling gets at most one part in this many of a core, so that it disturbs little. */
#define POLL_SHARE 20

/* How long an interrupted workload has before it gets SIGTERM, and then SIGKILL. */
#define TERM_GRACE (3 * NS_PER_S)
#define KILL_GRACE (5 * NS_PER_S)
#define STRAGGLER_GRACE (1 * NS_PER_S)

struct shutdown {
	int next_signal; /* 0 until we are interrupted */
	uint64_t due;
};

static void pass_on_signals(const struct tree *tree, struct shutdown *shutdown)
{
	int received = signals_take();

	if (received && !workload_shares_signal(received))
		tree_signal(tree, received);
	if (received && !shutdown->next_signal)
		*shutdown = (struct shutdown){ SIGTERM, clock_now() + TERM_GRACE };
	if (shutdown->next_signal && clock_now() >= shutdown->due) {
		tree_signal(tree, shutdown->next_signal);
		*shutdown = (struct shutdown){ SIGKILL, clock_now() + KILL_GRACE };
	}
}

/* A shell's background jobs ignore SIGINT, and would outlive it. */
static void end_stragglers(struct tree *tree)
{
	uint64_t deadline = clock_now() + STRAGGLER_GRACE;

	for (int signal = SIGTERM; tree_signal(tree, signal) && clock_now() < deadline; signal = 0)
		signals_wait(clock_now() + SLOW_POLL);
	tree_signal(tree, SIGKILL);
}

static uint64_t add_point(struct tree *tree, const struct follower *follower,
			  struct timeline *timeline)
{
	VECTOR_PUSH(timeline->points, tree_usage(tree));
	return follower->on_point(follower->context, timeline);
}

static bool wants_point(const struct follower *follower, const struct timeline *timeline,
			uint64_t now, uint64_t due)
{
	uint64_t previous = timeline_time(timeline, timeline->points.count - 1);

	return now >= due || (follower->is_detailed && now - previous >= SLOW_POLL);
}

/* Returns whether we were interrupted. */
static bool poll_until_exit(pid_t pid, struct tree *tree, const struct follower *follower,
			    struct timeline *timeline, uint64_t due)
{
	struct shutdown shutdown = { 0 };
	uint64_t pause = FAST_POLL;

	for (;;) {
		signals_wait(number_min(clock_now() + pause, due));
		if (workload_has_exited(pid))
			return signals_take() || shutdown.next_signal;

		uint64_t now = clock_now();
		pause = tree_poll(tree) ? FAST_POLL : number_min(2 * pause, SLOW_POLL);
		pause = number_max(pause,
				   number_min((clock_now() - now) * POLL_SHARE, 5 * SLOW_POLL));
		if (wants_point(follower, timeline, now, due))
			due = add_point(tree, follower, timeline);
		pass_on_signals(tree, &shutdown);
		follower->on_poll(follower->context);
	}
}

struct ending follow_workload(pid_t pid, const struct follower *follower, struct timeline *timeline)
{
	struct tree *tree = tree_new(pid, follower->inherit);
	struct rusage usage = { 0 };

	tree_poll(tree);
	uint64_t due = add_point(tree, follower, timeline);
	workload_release(pid);
	bool was_interrupted = poll_until_exit(pid, tree, follower, timeline, due);
	tree_poll(tree);
	int status = workload_reap(pid, &usage);
	tree_finish(tree, &usage, timeline);
	follower->on_point(follower->context, timeline);
	if (was_interrupted)
		end_stragglers(tree);
	tree_free(tree);
	return (struct ending){ status, clock_from_timeval(usage.ru_utime),
				clock_from_timeval(usage.ru_stime) };
}
