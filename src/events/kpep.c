#include "events/kpep.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <plist/plist.h>

#include "util/file.h"
#include "util/regex.h"

/*
 * These Intel events are defined by a threshold or an offcore mask. Apple's files have no field
 * for either, so the counter would count some other event.
 */
#define INTEL_UNPROGRAMMABLE \
	"STALL_CYCLES|TOTAL_CYCLES|CYCLES_|_GE_|^CYCLE_ACTIVITY\\.|^OCR\\.|^OFFCORE_RESPONSE"

typedef void visit_entry(struct kpep *kpep, plist_t cpu, const char *key, plist_t value);

static plist_t member(plist_t dict, const char *key, plist_type type)
{
	plist_t value = dict && plist_get_node_type(dict) == PLIST_DICT ?
				plist_dict_get_item(dict, key) :
				NULL;

	return value && plist_get_node_type(value) == type ? value : NULL;
}

static const char *text_member(plist_t dict, const char *key)
{
	plist_t value = member(dict, key, PLIST_STRING);

	return value ? plist_get_string_ptr(value, NULL) : "";
}

static uint32_t mask_member(plist_t dict, const char *key)
{
	plist_t value = member(dict, key, PLIST_UINT);
	uint64_t mask = 0;

	if (value)
		plist_get_uint_val(value, &mask);
	return (uint32_t)mask;
}

static void visit_all(struct kpep *kpep, plist_t cpu, const char *section, visit_entry *visit)
{
	plist_t dict = member(cpu, section, PLIST_DICT);
	plist_dict_iter cursor = NULL;

	if (!dict)
		return;
	plist_dict_new_iter(dict, &cursor);
	for (;;) {
		plist_t value = NULL;
		char *key = NULL;

		plist_dict_next_item(dict, cursor, &key, &value);
		if (!value)
			break;
		visit(kpep, cpu, key, value);
		free(key);
	}
	free(cursor);
}

static int compare_events(const void *a, const void *b)
{
	return strcasecmp(((const struct kpep_event *)a)->name,
			  ((const struct kpep_event *)b)->name);
}

static int compare_name(const void *name, const void *event)
{
	return strcasecmp(name, ((const struct kpep_event *)event)->name);
}

static struct kpep_event *find_by_name(const struct kpep *kpep, const char *name)
{
	return bsearch(name, kpep->events.at, kpep->events.count, sizeof(struct kpep_event),
		       compare_name);
}

static void add_event(struct kpep *kpep, plist_t cpu, const char *name, plist_t entry)
{
	uint32_t counters = mask_member(entry, "counters_mask");
	struct kpep_event event = {
		.name = xstrdup(name),
		.description = xstrdup(text_member(entry, "description")),
		.counters = counters ? counters : mask_member(cpu, "config_counters"),
		.is_fixed = member(entry, "fixed_counter", PLIST_UINT) != NULL,
	};

	VECTOR_PUSH(kpep->events, event);
}

static void link_fallback(struct kpep *kpep, plist_t cpu, const char *name, plist_t entry)
{
	find_by_name(kpep, name)->fallback = find_by_name(kpep, text_member(entry, "fallback"));
}

static void add_alias(struct kpep *kpep, plist_t cpu, const char *name, plist_t target)
{
	struct kpep_event *event = plist_get_node_type(target) == PLIST_STRING ?
					   find_by_name(kpep, plist_get_string_ptr(target, NULL)) :
					   NULL;

	if (!event)
		return;
	struct kpep_alias alias = { xstrdup(name), event };
	VECTOR_PUSH(kpep->aliases, alias);
	if (event->is_fixed)
		event->alias = alias.name;
}

static struct kpep *read_database(plist_t cpu)
{
	struct kpep *kpep = xcalloc(1, sizeof(*kpep));

	kpep->chip = xstrdup(text_member(cpu, "marketing_name"));
	kpep->is_intel = !string_starts(text_member(cpu, "architecture"), "arm");
	kpep->counters = __builtin_popcount(mask_member(cpu, "config_counters"));
	visit_all(kpep, cpu, "events", add_event);
	qsort(kpep->events.at, kpep->events.count, sizeof(struct kpep_event), compare_events);
	visit_all(kpep, cpu, "events", link_fallback);
	visit_all(kpep, cpu, "aliases", add_alias);
	if (find_by_name(kpep, "FIXED_CYCLES") && find_by_name(kpep, "FIXED_INSTRUCTIONS")) {
		kpep->cycles = find_by_name(kpep, "FIXED_CYCLES");
		kpep->instructions = find_by_name(kpep, "FIXED_INSTRUCTIONS");
	}
	return kpep;
}

struct kpep *kpep_load(const char *path, struct error *error)
{
	size_t length;
	char *bytes = file_read(path, &length);
	plist_t root = NULL;

	if (!bytes) {
		error_format(error, ERROR_FAILED, "cannot read the event database %s: %s", path,
			     strerror(errno));
		return NULL;
	}
	/* plist_from_memory() would choose, but its arguments differ between versions. */
	if (plist_is_binary(bytes, (uint32_t)length))
		plist_from_bin(bytes, (uint32_t)length, &root);
	else
		plist_from_xml(bytes, (uint32_t)length, &root);

	plist_t cpu = member(member(root, "system", PLIST_DICT), "cpu", PLIST_DICT);
	plist_t events = member(cpu, "events", PLIST_DICT);
	bool is_valid = events && plist_dict_get_size(events) &&
			mask_member(cpu, "config_counters");
	struct kpep *kpep = is_valid ? read_database(cpu) : NULL;
	if (!kpep)
		error_format(error, ERROR_FAILED, "%s is not a kpep event database", path);
	plist_free(root);
	free(bytes);
	return kpep;
}

void kpep_free(struct kpep *kpep)
{
	if (!kpep)
		return;
	for (size_t i = 0; i < kpep->events.count; i++) {
		free(kpep->events.at[i].name);
		free(kpep->events.at[i].description);
	}
	for (size_t i = 0; i < kpep->aliases.count; i++)
		free(kpep->aliases.at[i].name);
	free(kpep->events.at);
	free(kpep->aliases.at);
	free(kpep->chip);
	free(kpep);
}

const struct kpep_event *kpep_find(const struct kpep *kpep, const char *name)
{
	if (!kpep)
		return NULL;
	for (size_t i = 0; i < kpep->aliases.count; i++)
		if (strcasecmp(kpep->aliases.at[i].name, name) == 0)
			return kpep->aliases.at[i].event;
	return find_by_name(kpep, name);
}

const struct kpep_event *kpep_countable(const struct kpep *kpep, const struct kpep_event *event)
{
	if (!event || !kpep->is_intel)
		return event;
	/* On Intel, Apple's allocator always swaps a fixed event for its twin. */
	if (event->is_fixed)
		return event->fallback;
	return regex_test(INTEL_UNPROGRAMMABLE, event->name) ? NULL : event;
}
