/* perf's generic event names, and the native events that stand for them. */
#ifndef XPERF_EVENTS_GENERIC_H
#define XPERF_EVENTS_GENERIC_H

#include "events/kpep.h"

enum event_kind { EVENT_HARDWARE, EVENT_CACHE, EVENT_SOFTWARE, EVENT_TOOL, EVENT_NATIVE };

/* What can be had without xctrace. */
enum quantity {
	QUANTITY_NONE,
	QUANTITY_CPU_TIME,
	QUANTITY_CYCLES,
	QUANTITY_INSTRUCTIONS,
	QUANTITY_FAULTS,
	QUANTITY_MINOR_FAULTS,
	QUANTITY_MAJOR_FAULTS,
	QUANTITY_SWITCHES,
	QUANTITY_WALL_TIME,
	QUANTITY_COUNT,
};

struct candidate {
	const char *native;
	const char *caveat; /* how it differs from Linux's event; NULL if it is exact */
	const char *beside; /* only on chips that also have this event */
	int max_counters; /* only on chips with no more configurable counters than this */
	const char *spare; /* a looser event that fits any counter, for when the rest are taken */
};

struct generic_event {
	const char *name;
	const char *alias;
	enum event_kind kind;
	enum quantity quantity;
	struct candidate candidates[6]; /* the first that the chip has is used */
};

/* In order of importance, for when not all fit. */
extern const struct generic_event generic_events[];
extern const size_t generic_event_count;

const struct generic_event *generic_find(const char *name);
/* The generic event that a native one is exactly, on some chip. */
const struct generic_event *generic_find_exact(const char *native);
/* NULL if this chip has nothing for the event. */
const struct candidate *generic_map(const struct generic_event *event, const struct kpep *kpep);
const struct kpep_event *generic_native(const struct generic_event *event, const struct kpep *kpep);
/* Whether `event`, which may be NULL, has this name. */
bool generic_is(const struct generic_event *event, const char *name);

#endif
