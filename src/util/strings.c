#include "util/strings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void strings_take(struct strings *list, char *text)
{
	list->at = xgrow(list->at, &list->capacity, list->count + 2, sizeof(char *));
	list->at[list->count++] = text;
	list->at[list->count] = NULL;
}

void strings_add(struct strings *list, const char *text)
{
	strings_take(list, xstrdup(text));
}

void strings_add_all(struct strings *list, const char *const *texts)
{
	for (; *texts; texts++)
		strings_add(list, *texts);
}

bool strings_contain(const struct strings *list, const char *text)
{
	for (size_t i = 0; i < list->count; i++)
		if (strcmp(list->at[i], text) == 0)
			return true;
	return false;
}

char *strings_join(char *const *texts, const char *separator)
{
	char *joined;
	size_t length;
	FILE *out = xcheck(open_memstream(&joined, &length));

	for (size_t i = 0; texts && texts[i]; i++)
		fprintf(out, "%s%s", i ? separator : "", texts[i]);
	fclose(out);
	return joined;
}

void strings_free(struct strings *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->at[i]);
	free(list->at);
	*list = (struct strings){ 0 };
}

bool string_starts(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *string_basename(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}
