#include "util/regex.h"

#include <stdlib.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "util/alloc.h"

struct regex {
	pcre2_code *code;
	pcre2_match_data *match;
	const char *text;
	int groups;
};

struct regex *regex_try(const char *pattern)
{
	PCRE2_SIZE offset;
	int problem;
	pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, 0, &problem,
					 &offset, NULL);

	if (!code)
		return NULL;
	struct regex *regex = xcalloc(1, sizeof(*regex));
	regex->code = code;
	regex->match = xcheck(pcre2_match_data_create_from_pattern(code, NULL));
	return regex;
}

struct regex *regex_new(const char *pattern)
{
	struct regex *regex = regex_try(pattern);

	if (!regex)
		abort();
	return regex;
}

void regex_free(struct regex *regex)
{
	pcre2_match_data_free(regex->match);
	pcre2_code_free(regex->code);
	free(regex);
}

bool regex_find(struct regex *regex, const char *text, size_t length)
{
	regex->text = text;
	regex->groups = pcre2_match(regex->code, (PCRE2_SPTR)text, length, 0, 0, regex->match,
				    NULL);
	return regex->groups > 0;
}

const char *regex_rest(const struct regex *regex)
{
	return regex->text + pcre2_get_ovector_pointer(regex->match)[1];
}

const char *regex_span(const struct regex *regex, unsigned group, size_t *length)
{
	const PCRE2_SIZE *span = pcre2_get_ovector_pointer(regex->match) + 2 * (size_t)group;
	bool is_set = (int)group < regex->groups && span[0] != PCRE2_UNSET;

	*length = is_set ? span[1] - span[0] : 0;
	return is_set ? regex->text + span[0] : "";
}

char *regex_group(const struct regex *regex, unsigned group)
{
	size_t length;
	const char *start = regex_span(regex, group, &length);

	return xstrndup(start, length);
}

char *regex_extract(const char *pattern, const char *text)
{
	struct regex *regex = regex_new(pattern);
	char *group = regex_find(regex, text, strlen(text)) ? regex_group(regex, 1) : NULL;

	regex_free(regex);
	return group;
}

bool regex_test(const char *pattern, const char *text)
{
	char *group = regex_extract(pattern, text);
	bool found = group != NULL;

	free(group);
	return found;
}

char *regex_replace(const char *pattern, const char *text, const char *replacement)
{
	struct regex *regex = regex_new(pattern);
	PCRE2_SIZE size = strlen(text) + 1;
	char *result = NULL;
	int status;

	do { /* a try that overflows yields the size needed */
		free(result);
		result = xcalloc(size, 1);
		status = pcre2_substitute(regex->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0,
					  PCRE2_SUBSTITUTE_GLOBAL |
						  PCRE2_SUBSTITUTE_OVERFLOW_LENGTH,
					  regex->match, NULL, (PCRE2_SPTR)replacement,
					  PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)result, &size);
	} while (status == PCRE2_ERROR_NOMEMORY);
	regex_free(regex);
	return result;
}

char *regex_quote(const char *text)
{
	return regex_replace("[[:punct:] ]", text, "\\$0");
}
