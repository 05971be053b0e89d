/* perf's event syntax: names, modifiers and groups. */
#include "events/event.h"

#include <stdlib.h>
#include <string.h>

#include "util/regex.h"

#define MODIFIERS "[ukhpPGHSDIWeb]"
#define NAME "[\\w.-]+"
#define EVENT NAME "(?::" MODIFIERS "*)?"
/* Groups ask for events to be counted together, as all of one recording's are anyway. */
#define LIST_ITEM \
	"^\\s*(?:(" EVENT ")|\\{(" EVENT "(?:," EVENT ")*)\\}(?::(" MODIFIERS "+))?)" \
	"\\s*(?:,(?=.)|\\z)"
#define MAX_EVENTS 1024

static enum event_mode parse_mode(const char *modifiers)
{
	bool user = strchr(modifiers, 'u');
	bool kernel = strchr(modifiers, 'k');

	if (strchr(modifiers, 'G') && !strchr(modifiers, 'H'))
		return MODE_NEITHER;
	if (user)
		return kernel ? MODE_BOTH : MODE_USER;
	if (kernel)
		return MODE_KERNEL;
	return strchr(modifiers, 'h') ? MODE_NEITHER : MODE_DEFAULT;
}

static bool add_event(struct events *events, const char *text, const char *group_modifiers,
		      const struct kpep *kpep, struct error *error)
{
	size_t length = strcspn(text, ":");
	char *base = xstrndup(text, length);
	struct event event = {
		.name = xasprintf("%s%s%s", text, *group_modifiers && !text[length] ? ":" : "",
				  group_modifiers),
		.generic = generic_find(base),
	};

	event.mode = parse_mode(event.name + length);
	if (!event.generic)
		event.named = kpep_find(kpep, base);
	VECTOR_PUSH(*events, event);

	bool is_known = event.generic || event.named || regex_test("^r[[:xdigit:]]+$", base);
	if (!is_known)
		error_format(error, ERROR_USAGE,
			     "unknown event '%s'%s; 'xperf-shim list' shows the events here", base,
			     kpep ? "" : " (without an event database no native name is known)");
	free(base);
	return is_known &&
	       (events->count <= MAX_EVENTS ||
		FAIL(error, ERROR_USAGE, "too many events; give at most %d", MAX_EVENTS));
}

static bool add_item(struct events *events, const struct regex *item, const struct kpep *kpep,
		     struct error *error)
{
	size_t is_single;
	regex_span(item, 1, &is_single);
	char *members = regex_group(item, is_single ? 1 : 2);
	char *modifiers = regex_group(item, 3);
	bool ok = true;

	for (char *rest = members; ok && rest;)
		ok = add_event(events, strsep(&rest, ","), modifiers, kpep, error);
	free(modifiers);
	free(members);
	return ok;
}

bool events_parse(struct events *events, const char *list, const struct kpep *kpep,
		  struct error *error)
{
	struct regex *item = regex_new(LIST_ITEM);
	const char *rest = list;
	bool ok;

	do {
		if (regex_find(item, rest, strlen(rest))) {
			rest = regex_rest(item);
			ok = add_item(events, item, kpep, error);
		} else {
			ok = FAIL(error, ERROR_USAGE,
				  "event syntax error at '%.200s': write NAME or NAME:MODIFIERS, "
				  "with a name from 'xperf-shim list' (there are no tracepoints or "
				  "PMU terms)",
				  rest);
		}
	} while (ok && *rest);
	regex_free(item);
	return ok;
}

void events_free(struct events *events)
{
	for (size_t i = 0; i < events->count; i++)
		free(events->at[i].name);
	free(events->at);
	*events = (struct events){ 0 };
}
