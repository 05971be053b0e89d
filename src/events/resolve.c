/* Chooses each event's source. The kernel is preferred: it is exact, and costs no xctrace. */
#include "events/event.h"

#include <string.h>

static const char user_only[] = "this machine counts that event in user mode only; drop the :k";

static void refuse(struct event *event, const char *why)
{
	event->source = SOURCE_UNSUPPORTED;
	event->native = event->spare = NULL;
	event->why = why;
}

/* As in perf, clocks ignore modifiers, and a context switch happens in kernel mode. */
static void resolve_software(struct event *event)
{
	enum quantity quantity = event->quantity;
	bool is_clock = quantity == QUANTITY_CPU_TIME || quantity == QUANTITY_WALL_TIME;

	event->source = quantity == QUANTITY_NONE ? SOURCE_UNSUPPORTED : SOURCE_ACCOUNTED;
	if (quantity == QUANTITY_SWITCHES && event->mode == MODE_USER)
		event->source = SOURCE_NEVER;
	else if (!is_clock && quantity != QUANTITY_SWITCHES && event->mode == MODE_KERNEL)
		refuse(event, "the kernel does not count its own share of that event; drop the :k");
}

static void resolve_fixed(struct event *event, const struct abilities *abilities)
{
	const struct kpep *kpep = abilities->kpep;

	event->source = SOURCE_SAMPLED;
	event->native = event->quantity == QUANTITY_CYCLES ? kpep->cycles : kpep->instructions;
}

static void find_native(struct event *event, const struct kpep *kpep)
{
	const struct candidate *candidate = event->generic ? generic_map(event->generic, kpep) :
							     NULL;

	event->native = event->generic ? generic_native(event->generic, kpep) :
					 kpep_countable(kpep, event->named);
	if (candidate && candidate->spare)
		event->spare = kpep_find(kpep, candidate->spare);
}

/* Configurable counters see user mode only. */
static void resolve_configurable(struct event *event, const struct abilities *abilities)
{
	bool wants_kernel = event->mode == MODE_KERNEL || event->mode == MODE_BOTH;

	find_native(event, abilities->kpep);
	if (!event->native && event->named)
		refuse(event, "Apple's database lacks the settings that define that native event");
	else if (!event->native && !event->generic)
		refuse(event, "xctrace takes events by name, not by raw code; see 'list'");
	else if (!event->native)
		refuse(event, NULL);
	else if (abilities->pmu != PMU_ALL)
		refuse(event, abilities->why);
	else if (event->native->is_fixed && event->mode != MODE_DEFAULT)
		refuse(event,
		       "a fixed counter cannot tell modes apart; use cycles or instructions");
	else if (!wants_kernel)
		event->source = SOURCE_SAMPLED;
	else if (event->quantity != QUANTITY_NONE && abilities->kpep->cycles)
		event->source = SOURCE_REMAINDER;
	else
		refuse(event, user_only);
}

static enum quantity quantity_of(const struct event *event, const struct kpep *kpep)
{
	if (event->generic)
		return event->generic->quantity;
	if (event->named && event->named == kpep->cycles)
		return QUANTITY_CYCLES;
	if (event->named && event->named == kpep->instructions)
		return QUANTITY_INSTRUCTIONS;
	return QUANTITY_NONE;
}

void event_resolve(struct event *event, const struct abilities *abilities)
{
	const struct kpep *kpep = abilities->kpep;

	refuse(event, NULL);
	event->quantity = quantity_of(event, kpep);

	bool is_total = event->quantity != QUANTITY_NONE &&
			(event->mode == MODE_DEFAULT || event->mode == MODE_BOTH);
	if (event->mode == MODE_NEITHER)
		refuse(event, "nothing counts in a hypervisor or a guest; drop the :h or :G");
	else if (event->generic && event->generic->kind >= EVENT_SOFTWARE)
		resolve_software(event);
	else if (is_total && abilities->has_counters)
		event->source = SOURCE_ACCOUNTED;
	else if (!kpep)
		refuse(event, abilities->why);
	else if (is_total && kpep->cycles && abilities->pmu != PMU_NONE)
		resolve_fixed(event, abilities);
	else
		resolve_configurable(event, abilities);
}

bool event_needs_xctrace(const struct event *event)
{
	return event->source == SOURCE_SAMPLED || event->source == SOURCE_REMAINDER;
}

bool events_need_xctrace(const struct events *events)
{
	for (size_t i = 0; i < events->count; i++)
		if (event_needs_xctrace(&events->at[i]))
			return true;
	return false;
}

bool event_counts_cycles(const struct event *event)
{
	const char *name = event->native ? event->native->name : "";

	return event->quantity == QUANTITY_CYCLES || strstr(name, "CYCLE") ||
	       strstr(name, "STALL") || strstr(name, "BUBBLE");
}
