#include "print/list.h"

#include <stdlib.h>

static const char *const labels[] = {
	[EVENT_HARDWARE] = "Hardware event", [EVENT_CACHE] = "Hardware cache event",
	[EVENT_SOFTWARE] = "Software event", [EVENT_TOOL] = "Tool event",
	[EVENT_NATIVE] = "Native event",
};

static void print_name(FILE *out, const char *name, const char *alias, const char *label)
{
	char *names = alias ? xasprintf("%s OR %s", name, alias) : xstrdup(name);

	fprintf(out, "  %-50s [%s]\n", names, label);
	free(names);
}

static void print_mapping(FILE *out, const struct event *event, const struct kpep *kpep)
{
	const struct candidate *candidate = generic_map(event->generic, kpep);

	fputs("       [", out);
	if (event->source == SOURCE_UNSUPPORTED)
		fputs("not supported on this machine", out);
	else if (event->source == SOURCE_ACCOUNTED)
		fputs("the kernel's accounting, exact", out);
	else if (event->native->is_fixed || !candidate->caveat)
		fprintf(out, "%s, exact", event->native->name);
	else
		fprintf(out, "%s, approximate: %s", event->native->name, candidate->caveat);
	if (candidate && event->quantity != QUANTITY_NONE)
		fprintf(out, "; with :u, %s", candidate->native);
	if (event->spare)
		fprintf(out, "; %s if only then all events fit", event->spare->name);
	fputs("]\n", out);
}

static bool print_generic(FILE *out, const struct generic_event *generic,
			  const struct abilities *abilities, const struct list_style *style)
{
	struct event event = { .generic = generic };

	event_resolve(&event, abilities);
	if ((event.source == SOURCE_UNSUPPORTED && !style->is_verbose) ||
	    !filter_wants(style->filter, generic->name, generic->alias, generic->kind))
		return false;
	print_name(out, generic->name, generic->alias, labels[generic->kind]);
	if (style->is_verbose)
		print_mapping(out, &event, abilities->kpep);
	return true;
}

static bool print_native(FILE *out, const struct kpep_event *native, const struct kpep *kpep,
			 const struct list_style *style)
{
	bool is_countable = kpep_countable(kpep, native) != NULL;

	if ((!is_countable && !style->is_verbose) ||
	    !filter_wants(style->filter, native->name, native->alias, EVENT_NATIVE))
		return false;
	print_name(out, native->name, native->alias, labels[EVENT_NATIVE]);
	if (style->is_verbose && !is_countable)
		fputs("       [not supported: Apple's database lacks the settings that define "
		      "it]\n",
		      out);
	else if (style->is_verbose && *native->description)
		fprintf(out, "       [%s]\n", native->description);
	return true;
}

size_t list_print(FILE *out, const struct abilities *abilities, const struct list_style *style)
{
	const struct kpep *kpep = abilities->kpep;
	size_t printed = 0;

	for (size_t kind = 0; kind < EVENT_NATIVE; kind++)
		for (size_t i = 0; i < generic_event_count; i++)
			if (generic_events[i].kind == kind)
				printed += print_generic(out, &generic_events[i], abilities, style);
	for (size_t i = 0; kpep && i < kpep->events.count; i++)
		printed += print_native(out, &kpep->events.at[i], kpep, style);
	return printed;
}
