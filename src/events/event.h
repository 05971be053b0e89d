/* An event as the user asked for it, and how this machine can count it. */
#ifndef XPERF_EVENTS_EVENT_H
#define XPERF_EVENTS_EVENT_H

#include "events/generic.h"

enum event_mode {
	MODE_DEFAULT, /* every mode that the counter can see */
	MODE_USER,
	MODE_KERNEL,
	MODE_BOTH,
	MODE_NEITHER, /* hypervisor or guest only */
};

enum event_source {
	SOURCE_UNSUPPORTED,
	SOURCE_ACCOUNTED, /* the kernel's own figure for `quantity` */
	SOURCE_SAMPLED, /* xctrace's rows for `native` */
	SOURCE_REMAINDER, /* `quantity` in both modes, less `native` in user mode */
	SOURCE_NEVER, /* by definition it does not occur in this mode */
};

struct event {
	char *name; /* exactly as asked, modifiers included */
	const struct generic_event *generic; /* NULL for a native or raw event */
	const struct kpep_event *named; /* the native event, if it was asked for by name */
	enum event_mode mode;

	/* Set by event_resolve(). */
	enum event_source source;
	enum quantity quantity;
	const struct kpep_event *native;
	const struct kpep_event *spare;
	const char *why; /* of an unsupported event, unless the chip simply lacks it */
};

struct events {
	struct event *at;
	size_t count, capacity;
};

enum pmu_access { PMU_NONE, PMU_FIXED, PMU_ALL };

struct abilities {
	const struct kpep *kpep;
	bool has_counters; /* the kernel counts cycles and instructions */
	enum pmu_access pmu; /* what xctrace can count */
	const char *why; /* that is not PMU_ALL */
};

/* Appends a list in perf's syntax, such as "cycles:u,{branches,INST_ALL}". */
bool events_parse(struct events *events, const char *list, const struct kpep *kpep,
		  struct error *error);
void events_free(struct events *events);

void event_resolve(struct event *event, const struct abilities *abilities);
bool event_needs_xctrace(const struct event *event);
bool events_need_xctrace(const struct events *events);
/* Whether it counts cycles of some kind, and so grows with time rather than with work. */
bool event_counts_cycles(const struct event *event);

#endif
