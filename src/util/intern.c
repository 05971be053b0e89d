#include "util/intern.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <libxml/parser.h>

#include "util/alloc.h"

struct intern {
	xmlDict *names;
};

struct intern *intern_new(void)
{
	struct intern *pool = xcalloc(1, sizeof(*pool));

	xmlInitParser();
	pool->names = xcheck(xmlDictCreate());
	return pool;
}

void intern_free(struct intern *pool)
{
	if (pool)
		xmlDictFree(pool->names);
	free(pool);
}

static const char *look_up(struct intern *pool, const char *text, size_t length)
{
	const char *name = (const char *)xmlDictLookup(pool->names, (const xmlChar *)text,
						       (int)length);

	return name ? name : xcheck(NULL);
}

const char *intern_name(struct intern *pool, const char *text, size_t length)
{
	bool has_control = false;

	for (size_t i = 0; i < length; i++)
		has_control |= (unsigned char)text[i] < ' ';
	if (!has_control)
		return look_up(pool, text, length);

	char *clean = memcpy(xcalloc(length, 1), text, length);
	for (size_t i = 0; i < length; i++)
		if ((unsigned char)clean[i] < ' ')
			clean[i] = ' ';
	const char *name = look_up(pool, clean, length);
	free(clean);
	return name;
}
