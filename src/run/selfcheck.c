#include "run/selfcheck.h"

#include <stdlib.h>
#include <unistd.h>

#include "util/message.h"

struct routes {
	struct route *at;
	size_t count, capacity;
};

struct walk {
	const struct setup *setup;
	const struct selfcheck *check;
	struct error failure; /* of the latest trial */
	bool has_symbols;
};

static void add_shapes(struct routes *routes, unsigned xcode, enum trigger_kind kind,
		       enum breadth breadth)
{
	/* On Xcode 26 the old template is attested for the timer, and the new one for overflow. */
	bool is_classic_first = xcode < 26 || (xcode == 26 && kind == TRIGGER_TIMER);

	if (is_classic_first)
		VECTOR_PUSH(*routes, (struct route){ SHAPE_CLASSIC, breadth });
	if (xcode >= 26)
		VECTOR_PUSH(*routes, (struct route){ SHAPE_MODERN, breadth });
	if (xcode >= 27)
		VECTOR_PUSH(*routes, (struct route){ SHAPE_OPTIONS, breadth });
	if (!is_classic_first)
		VECTOR_PUSH(*routes, (struct route){ SHAPE_CLASSIC, breadth });
}

/* Best first. Some installations do not find Time Profiler by name, so ours comes before it. */
static struct routes list_routes(const struct setup *setup, enum trigger_kind kind)
{
	struct routes routes = { 0 };

	if (setup->kpep)
		add_shapes(&routes, setup->xctrace.xcode, kind, BREADTH_ALL);
	if (setup->kpep && setup->kpep->cycles)
		add_shapes(&routes, setup->xctrace.xcode, kind, BREADTH_EIGHT);
	if (kind == TRIGGER_OVERFLOW)
		return routes;
	if (setup->kpep && setup->kpep->cycles)
		add_shapes(&routes, setup->xctrace.xcode, kind, BREADTH_FIXED);
	VECTOR_PUSH(routes, (struct route){ SHAPE_TIME_PROFILER });
	VECTOR_PUSH(routes, (struct route){ SHAPE_STOCK_TIME_PROFILER });
	return routes;
}

static bool try_start(struct walk *walk, struct route route, enum start start)
{
	struct trial trial = { .kind = walk->check->kind, .route = route };

	trial.route.start = start;
	trial_run(&trial, walk->setup);

	char *name = route_name(trial.route);
	message_log("self-check of %s: %s", name,
		    trial.failure.kind ? trial.failure.text : "works");
	free(name);
	if (walk->check->on_trial)
		walk->check->on_trial(walk->check->context, &trial);
	outcome_free(&trial.outcome);
	walk->failure = trial.failure;
	walk->has_symbols = trial.has_symbols;
	return trial.failure.kind == ERROR_NONE;
}

/* A busy lock, a full disk or a hang says nothing about the route, and is not to be remembered. */
static bool can_go_on(const struct walk *walk)
{
	enum error_kind kind = walk->failure.kind;

	return kind == ERROR_NONE || kind == ERROR_REFUSED || kind == ERROR_ATTACH;
}

/* Nobody is known to have attached to a held process, so even a hang may be the start's fault. */
static bool may_blame_start(const struct walk *walk)
{
	return can_go_on(walk) || walk->failure.kind == ERROR_FAILED;
}

/* The first route is expected to work, so the better start is tried first. */
static bool try_first(struct walk *walk, struct route *route)
{
	bool held_works = try_start(walk, *route, START_HELD);

	route->start = START_HELD;
	if ((held_works && walk->has_symbols) || !may_blame_start(walk))
		return held_works;
	/* A process that is held has loaded no libraries yet, which may cost their symbols. */
	if (try_start(walk, *route, START_RUNNING) && (!held_works || walk->has_symbols))
		route->start = START_RUNNING;
	return held_works || route->start == START_RUNNING;
}

/* Later ones are expected to fail, so each gets one trial, with the start that is attested. */
static bool try_later(struct walk *walk, struct route *route)
{
	if (!try_start(walk, *route, START_RUNNING))
		return false;
	bool had_symbols = walk->has_symbols;
	bool held_works = try_start(walk, *route, START_HELD) && walk->has_symbols >= had_symbols;
	route->start = held_works ? START_HELD : START_RUNNING;
	return true;
}

static bool try_route(struct walk *walk, struct route *route, bool is_first)
{
	route->start = walk->setup->start;
	if (route->start != START_EITHER)
		return try_start(walk, *route, route->start);
	return is_first ? try_first(walk, route) : try_later(walk, route);
}

static void try_others(struct walk *walk, const struct routes *routes, size_t chosen)
{
	for (size_t i = chosen + 1; i < routes->count && can_go_on(walk); i++)
		if (routes->at[i].breadth == BREADTH_ALL &&
		    routes->at[i].shape != SHAPE_STOCK_TIME_PROFILER)
			try_start(walk, routes->at[i], routes->at[chosen].start);
}

bool selfcheck_run(const struct setup *setup, const struct selfcheck *check, struct route *route,
		   struct error *error)
{
	struct routes routes = list_routes(setup, check->kind);
	struct walk walk = { setup, check };
	struct error unsaved;
	bool found = false;

	for (size_t i = 0; !found && i < routes.count && can_go_on(&walk); i++) {
		found = try_route(&walk, &routes.at[i], i == 0);
		*route = routes.at[i];
		if (found && check->is_thorough)
			try_others(&walk, &routes, i);
	}
	free(routes.at);
	if (!found || walk.failure.kind == ERROR_INTERRUPTED)
		return FAIL(error, walk.failure.kind, "%s%s",
			    can_go_on(&walk) ? "no way of recording works on this Mac; the last: " :
					       "",
			    walk.failure.text);
	if (!route_remember(setup, check->kind, *route, &unsaved))
		message_print(stderr, "the self-check will be repeated: %s", unsaved.text);
	return true;
}

bool selfcheck_choose(struct setup *setup, enum trigger_kind kind, bool is_probe,
		      struct route *route, struct error *error)
{
	struct selfcheck check = { .kind = kind };

	*route = (struct route){ setup->kpep ? setup->shape : SHAPE_TIME_PROFILER, BREADTH_ALL,
				 setup->start };
	if (!xctrace_locate(&setup->xctrace, &setup->machine, error) ||
	    (!is_probe && !xctrace_identify(&setup->xctrace, error)))
		return false;
	if (setup->has_shape || route_recall(setup, kind, route) || is_probe)
		return true;
	if (isatty(STDERR_FILENO))
		message_print(stderr, "checking, once, how xctrace works on this Mac");
	return selfcheck_run(setup, &check, route, error);
}
