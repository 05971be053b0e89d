/* Apple's database of one chip's PMU events, as in /usr/share/kpep. */
#ifndef XPERF_EVENTS_KPEP_H
#define XPERF_EVENTS_KPEP_H

#include <stdint.h>

#include "util/error.h"

/* More than any chip has; a mask of counters is one word. */
#define KPEP_MAX_COUNTERS 32

struct kpep_event {
	char *name;
	char *description; /* may be empty */
	const char *alias; /* what Instruments calls a fixed counter, or NULL */
	uint32_t counters; /* mask of those that can count it */
	bool is_fixed;
	const struct kpep_event *fallback; /* a fixed event's configurable twin, or NULL */
};

struct kpep_alias {
	char *name;
	const struct kpep_event *event;
};

struct kpep {
	char *chip;
	bool is_intel;
	int counters; /* how many are configurable */
	VECTOR(struct kpep_event) events; /* by name */
	VECTOR(struct kpep_alias) aliases;
	/* The two fixed counters that cost no slot, and calibrate the rest. Intel has none. */
	const struct kpep_event *cycles, *instructions;
};

struct kpep *kpep_load(const char *path, struct error *error);
void kpep_free(struct kpep *kpep);

/* By alias or name, in any case. A NULL database has no events. */
const struct kpep_event *kpep_find(const struct kpep *kpep, const char *name);
/* The event that the chip really counts when asked for this one, or NULL if it cannot. */
const struct kpep_event *kpep_countable(const struct kpep *kpep, const struct kpep_event *event);

#endif
