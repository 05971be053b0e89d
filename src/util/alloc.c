#include "util/alloc.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *xcheck(void *allocation)
{
	if (!allocation) {
		fputs(PACKAGE_NAME ": out of memory\n", stderr);
		exit(255);
	}
	return allocation;
}

void *xcalloc(size_t count, size_t size)
{
	return xcheck(calloc(count ? count : 1, size));
}

void *xgrow(void *array, size_t *capacity, size_t needed, size_t size)
{
	if (array && needed <= *capacity)
		return array;
	if (needed > SIZE_MAX / 4 / size)
		return xcheck(NULL);
	*capacity = needed + needed / 2 + 8;
	return xcheck(realloc(array, *capacity * size));
}

char *xstrdup(const char *text)
{
	return xcheck(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
	return xcheck(strndup(text, length));
}

char *xasprintf(const char *format, ...)
{
	char *text;
	va_list args;

	va_start(args, format);
	int length = vasprintf(&text, format, args);
	va_end(args);
	return xcheck(length < 0 ? NULL : text);
}
