/* What one recording asks of xctrace, and how it is asked. */
#ifndef XPERF_XCTRACE_RECIPE_H
#define XPERF_XCTRACE_RECIPE_H

#include "events/plan.h"

/* xctrace's usual timer period, and its high-frequency one. Only CLASSIC can have others. */
#define RECIPE_USUAL_PERIOD_NS UINT64_C(1000000)
#define RECIPE_FAST_PERIOD_NS UINT64_C(100000)

enum shape {
	SHAPE_CLASSIC, /* a template as Xcode 13 to 16 save it */
	SHAPE_MODERN, /* a template as Xcode 26 saves it */
	SHAPE_OPTIONS, /* no template: Xcode 27's --recording-options */
	SHAPE_TIME_PROFILER, /* a template of ours with no counters */
	SHAPE_STOCK_TIME_PROFILER, /* Xcode's own, by name */
	SHAPE_SAVED, /* the user's template, which decides the events */
};

struct recipe {
	enum shape shape;
	const char *saved_template;
	const struct kpep *kpep;
	struct lineup events;
	const struct kpep_event *trigger; /* samples on its overflow; NULL for the timer */
	uint64_t period; /* in events, or in nanoseconds */
};

static inline bool shape_has_counters(enum shape shape)
{
	return shape != SHAPE_TIME_PROFILER && shape != SHAPE_STOCK_TIME_PROFILER;
}

static inline bool recipe_is_fast(const struct recipe *recipe)
{
	return !recipe->trigger && recipe->period < RECIPE_USUAL_PERIOD_NS;
}

#endif
