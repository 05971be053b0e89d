#include "events/filter.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "util/regex.h"

/* Has a wildcard, and nothing that only a regular expression would have. */
#define SHELL_PATTERN "^(?!.*(?:[|^$()+\\\\]|\\.\\*)).*[*?]"

static const struct {
	const char *word;
	unsigned kinds;
} kind_words[] = {
	{ "hw", 1 << EVENT_HARDWARE },
	{ "hardware", 1 << EVENT_HARDWARE },
	{ "cache", 1 << EVENT_CACHE },
	{ "hwcache", 1 << EVENT_CACHE },
	{ "sw", 1 << EVENT_SOFTWARE | 1 << EVENT_TOOL },
	{ "software", 1 << EVENT_SOFTWARE | 1 << EVENT_TOOL },
	{ "pmu", 1 << EVENT_NATIVE },
	{ "native", 1 << EVENT_NATIVE },
};

struct pattern {
	const char *text;
	struct regex *regex; /* NULL for a shell pattern */
};

struct filter {
	unsigned kinds;
	VECTOR(struct pattern) patterns;
};

static bool add_pattern(struct filter *filter, const char *text, struct error *error)
{
	struct pattern pattern = { text };

	for (size_t i = 0; i < ARRAY_SIZE(kind_words); i++) {
		if (strcmp(kind_words[i].word, text) == 0) {
			filter->kinds |= kind_words[i].kinds;
			return true;
		}
	}
	if (!regex_test(SHELL_PATTERN, text)) {
		char *caseless = xasprintf("(?i)%s", text);

		pattern.regex = regex_try(caseless);
		free(caseless);
		if (!pattern.regex)
			return FAIL(error, ERROR_USAGE,
				    "'%s' is neither a shell pattern nor a regular expression; try "
				    "a word such as 'branch'",
				    text);
	}
	VECTOR_PUSH(filter->patterns, pattern);
	return true;
}

struct filter *filter_new(const struct strings *patterns, struct error *error)
{
	struct filter *filter = xcalloc(1, sizeof(*filter));

	filter->kinds = patterns->count ? 0 : ~0U;
	for (size_t i = 0; i < patterns->count; i++) {
		if (!add_pattern(filter, patterns->at[i], error)) {
			filter_free(filter);
			return NULL;
		}
	}
	return filter;
}

void filter_free(struct filter *filter)
{
	for (size_t i = 0; i < filter->patterns.count; i++)
		if (filter->patterns.at[i].regex)
			regex_free(filter->patterns.at[i].regex);
	free(filter->patterns.at);
	free(filter);
}

static bool matches(const struct pattern *pattern, const char *name)
{
	return pattern->regex ? regex_find(pattern->regex, name, strlen(name)) :
				fnmatch(pattern->text, name, FNM_CASEFOLD) == 0;
}

bool filter_wants(const struct filter *filter, const char *name, const char *alias,
		  enum event_kind kind)
{
	for (size_t i = 0; i < filter->patterns.count; i++)
		if (matches(&filter->patterns.at[i], name) ||
		    (alias && matches(&filter->patterns.at[i], alias)))
			return true;
	return filter->kinds >> kind & 1;
}
