#include "xctrace/counter_setup.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/regex.h"
#include "util/strings.h"
#include "xctrace/archive.h"

#define UNUSED_THRESHOLD UINT64_C(1000000)

#define JSON_GRAMMAR \
	"(?(DEFINE)(?<string>\"(?:[^\"\\\\]++|\\\\.)*+\")" \
	"(?<value>(?&string)|[\\w.+-]++|[\\[{](?:(?&value)|[\\s,:])*+[\\]}]))"
#define JSON_MEMBER "^[\\s,]*((?&string))\\s*:\\s*((?&value))" JSON_GRAMMAR

const char *counter_setup_name(const struct kpep_event *event)
{
	return event->alias ? event->alias : event->name;
}

/* Without _aliasOrMnemonic, xctrace silently records the first event only. */
static plist_t add_event(struct archive *archive, const struct kpep_event *event, bool is_modern)
{
	char *shown = event->alias ? xasprintf("%s (%s)", event->alias, event->name) :
				     xstrdup(event->name);
	const struct entry *fields = ENTRIES(
		{ "_mnemonic", archive_text(archive, event->name) },
		{ "_aliasOrMnemonic", archive_text(archive, counter_setup_name(event)) },
		{ "_displayName", archive_text(archive, shown) },
		{ "_explanation",
		  *event->description ? archive_text(archive, event->description) : archive_nil() },
		{ "_formulaText", archive_nil() }, { "_formulaEvaluator", archive_nil() },
		{ is_modern ? "_beingEdited" : NULL, is_modern ? plist_new_bool(false) : NULL });

	free(shown);
	return archive_object(archive, "XRCountersSetupEventOrFormula", fields);
}

char *counter_setup_archive(const struct lineup *events, size_t *length)
{
	struct archive *archive = archive_new();
	plist_t items = plist_new_array();

	for (size_t i = 0; i < events->count; i++)
		plist_array_append_item(items, add_event(archive, events->at[i], false));
	return archive_finish(archive, ENTRIES({ "root", archive_array(archive, items) }), length);
}

static void write_base64(FILE *out, const unsigned char *bytes, size_t length)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (size_t at = 0; at < length; at += 3) {
		uint32_t group = 0;

		for (size_t i = 0; i < 3; i++)
			group = group << 8 | (at + i < length ? bytes[at + i] : 0U);
		for (size_t i = 0; i < 4; i++)
			fputc(at + i <= length ? digits[group >> (18 - 6 * i) & 63] : '=', out);
	}
}

/* Each event is an archive of its own. */
static void write_events(FILE *out, const struct lineup *events)
{
	for (size_t i = 0; i < events->count; i++) {
		struct archive *archive = archive_new();
		plist_t root = add_event(archive, events->at[i], true);
		size_t length;
		char *bytes = archive_finish(archive, ENTRIES({ "root", root }), &length);

		fputs(i ? ",\"" : "\"", out);
		write_base64(out, (unsigned char *)bytes, length);
		fputc('"', out);
		free(bytes);
	}
}

char *counter_setup_json(const struct recipe *recipe)
{
	char *trigger = regex_replace(
		"[\"\\\\]", recipe->trigger ? counter_setup_name(recipe->trigger) : "", "\\$0");
	char *json;
	size_t length;
	FILE *out = xcheck(open_memstream(&json, &length));

	fputs("{\"configurationType\":{\"manual\":{}},\"allEventsAndFormulas\":[", out);
	write_events(out, &recipe->events);
	fprintf(out,
		"],\"sampleByTime\":%s,\"pmiEventAliasOrMnemonic\":\"%s\",\"pmiThreshold\":%" PRIu64
		",\"useHighFrequencyForManualMode\":%s,\"countingLevel\":\"EL0\",",
		recipe->trigger ? "false" : "true", trigger,
		recipe->trigger ? recipe->period : UNUSED_THRESHOLD,
		recipe_is_fast(recipe) ? "true" : "false");
	/* Guided mode's settings: unused, but saved in manual mode too. */
	fputs("\"selectedCountingMode\":{\"analysisMode\":\"bottleneck\","
	      "\"countingMode\":\"bottlenecks\"},"
	      "\"selectedCountingModeDisplayName\":\"CPU Bottlenecks\","
	      "\"useHighFrequencyForGuidedMode\":false,\"processBucketSize\":10,"
	      "\"useDebuggingInformation\":false}",
	      out);
	fclose(out);
	free(trigger);
	return json;
}

/* Adds each member of a JSON object whose key is not yet in `keys`. */
static void add_members(const char *object, struct strings *keys, struct strings *members)
{
	struct regex *member = regex_new(JSON_MEMBER);

	for (const char *rest = object + 1; regex_find(member, rest, strlen(rest));
	     rest = regex_rest(member)) {
		char *key = regex_group(member, 1);
		char *value = regex_group(member, 2);

		if (!strings_contain(keys, key))
			strings_take(members, xasprintf("%s:%s", key, value));
		strings_take(keys, key);
		free(value);
	}
	regex_free(member);
}

char *counter_setup_options(const struct recipe *recipe, const char *defaults)
{
	char *theirs = regex_extract(
		"\"" COUNTERS_INSTRUMENT "\"\\s*:\\s*(?=\\{)((?&value))" JSON_GRAMMAR, defaults);
	struct strings keys = { 0 };
	struct strings members = { 0 };

	if (!theirs)
		return NULL;
	char *ours = counter_setup_json(recipe);
	add_members(ours, &keys, &members);
	add_members(theirs, &keys, &members);
	char *merged = strings_join(members.at, ",");
	char *options = xasprintf("{\"" COUNTERS_INSTRUMENT "\":{%s}}\n", merged);
	free(merged);
	free(ours);
	free(theirs);
	strings_free(&members);
	strings_free(&keys);
	return options;
}
