#include "events/sampling.h"

#include "util/regex.h"

/* Primes, so that samples do not fall in step with a loop. */
static const struct {
	const char *pattern;
	uint64_t period;
} periods[] = {
	{ "MISPRED|MISP_|TLB.*(MISS|FILL)|WALK|L2_|L3_|LLC|MEMSYS|LONGEST|OFFCORE|ATOMIC|BARRIER",
	  20011 },
	{ "MISS|REPLACEMENT|REFILL|WRITEBACK", 100003 },
	{ "", 1000003 },
};

bool sampling_check_count(const struct events *events, struct error *error)
{
	return events->count == 1 || FAIL(error, ERROR_USAGE,
					  "xctrace samples one event at a time, so %s and %s need "
					  "a run each; give one event",
					  events->at[0].name, events->at[1].name);
}

bool sampling_suits_timer(const struct event *event)
{
	return event->mode != MODE_KERNEL && event->mode != MODE_NEITHER &&
	       (event->quantity == QUANTITY_CYCLES || event->quantity == QUANTITY_CPU_TIME);
}

/* What xctrace would count for the event, whatever the kernel knows. */
static struct event resolve_sampled(struct event event, const struct abilities *abilities)
{
	struct abilities sampled = *abilities;

	sampled.has_counters = false;
	event_resolve(&event, &sampled);
	return event;
}

static bool resolve_overflow(struct sampling *sampling, struct event event,
			     const struct abilities *abilities, struct error *error)
{
	/* A fixed counter cannot be the trigger, but its configurable twin can. */
	if (event.quantity == QUANTITY_CYCLES || event.quantity == QUANTITY_INSTRUCTIONS) {
		event.generic = generic_find(event.quantity == QUANTITY_CYCLES ? "cycles" :
										 "instructions");
		if (event.mode == MODE_DEFAULT || event.mode == MODE_BOTH)
			event.mode = MODE_USER;
	}
	event = resolve_sampled(event, abilities);
	if (event.source != SOURCE_SAMPLED)
		return FAIL(error, ERROR_FAILED, "sampling on %s is not supported: %s", event.name,
			    event.why ? event.why :
					"xctrace samples user mode, on a clock or on a hardware "
					"event from 'xperf-shim list'");
	sampling->trigger = event.native;
	for (size_t i = 0; !sampling->usual_period; i++)
		if (regex_test(periods[i].pattern, event.native->name))
			sampling->usual_period = periods[i].period;
	return true;
}

bool sampling_resolve(struct sampling *sampling, const struct event *event, bool has_period,
		      const struct abilities *abilities, struct error *error)
{
	struct event cycles = { .generic = generic_find("cycles") };

	*sampling = (struct sampling){ 0 };
	if (!sampling_suits_timer(event) || (has_period && event->quantity == QUANTITY_CYCLES))
		return resolve_overflow(sampling, *event, abilities, error);
	if (event->mode == MODE_USER && abilities->pmu == PMU_ALL)
		cycles.mode = MODE_USER;
	sampling->cycles = resolve_sampled(cycles, abilities).native;
	return true;
}
