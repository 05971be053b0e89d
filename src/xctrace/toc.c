#include "xctrace/toc.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "util/clock.h"
#include "util/number.h"
#include "util/regex.h"
#include "xctrace/xml.h"

/* The nanoseconds of ".25", or 0 if the text does not begin with a point. */
static uint64_t parse_fraction(const char *text)
{
	uint64_t ns = 0;
	uint64_t unit = NS_PER_S;

	if (*text == '.')
		for (text++; *text >= '0' && *text <= '9'; text++)
			ns += (uint64_t)(*text - '0') * (unit /= 10);
	return ns;
}

static uint64_t parse_seconds(const char *text)
{
	uint64_t seconds = 0;
	const char *rest = number_scan(text, text + strlen(text), 10, &seconds);

	return rest && seconds < UINT32_MAX ? seconds * NS_PER_S + parse_fraction(rest) : 0;
}

/* Such as 2026-04-17T09:24:47.723-07:00; the zone may also be Z. */
static int64_t parse_date(const char *text)
{
	struct tm date = { 0 };
	struct tm zone = { 0 };
	const char *rest = strptime(text, "%Y-%m-%dT%H:%M:%S", &date);

	if (!rest || date.tm_year < 70 || date.tm_year > 300)
		return 0;
	const char *sign = strpbrk(rest, "+-");
	if (sign && !strptime(sign + 1, "%H:%M", &zone))
		return 0;
	int64_t ahead = (zone.tm_hour * 60LL + zone.tm_min) * (sign && *sign == '-' ? -60 : 60);
	return (timegm(&date) - ahead) * (int64_t)NS_PER_S + (int64_t)parse_fraction(rest);
}

/* Items are apart by blanks, and most are in quotes. */
static void read_list(const xmlNode *node, const char *attribute, struct strings *items)
{
	struct regex *item = regex_new("(?|\"([^\"]*)\"|([^\\s\"]+))");
	char *text = xml_text(node, attribute);

	for (const char *rest = text; regex_find(item, rest, strlen(rest)); rest = regex_rest(item))
		strings_take(items, regex_group(item, 1));
	free(text);
	regex_free(item);
}

static void read_table(struct toc *toc, const xmlNode *node)
{
	struct toc_table table = { .schema = xml_text(node, "schema") };
	struct strings triggers = { 0 };
	char *kind = xml_text(node, "trigger");

	read_list(node, "pmc-events", &table.events);
	read_list(node, "pmi-event", &triggers);
	if (triggers.count && strcmp(kind, "time") != 0)
		table.trigger = xstrdup(triggers.at[0]);
	VECTOR_PUSH(toc->tables, table);
	strings_free(&triggers);
	free(kind);
}

static bool has_number(const xmlNode *node, const char *attribute, uint64_t *value)
{
	char *text = xml_text(node, attribute);
	bool found = number_parse(text, 0, INT_MAX, value);

	free(text);
	return found;
}

static void read_run(struct toc *toc, xmlNode *run)
{
	xmlNode *info = xml_child(run, "info");
	char *start = xml_text(xml_child(xml_child(info, "summary"), "start-date"), NULL);
	char *duration = xml_text(xml_child(xml_child(info, "summary"), "duration"), NULL);
	uint64_t pid;

	/* Other processes are listed elsewhere, in any order. */
	if (has_number(xml_child(xml_child(info, "target"), "process"), "pid", &pid))
		toc->pid = (int)pid;
	toc->start = parse_date(start);
	toc->duration = parse_seconds(duration);
	for (xmlNode *node = xml_child(xml_child(run, "data"), "table"); node; node = node->next)
		if (xml_is(node, "table"))
			read_table(toc, node);
	free(duration);
	free(start);
}

bool toc_read(struct toc *toc, const char *path, unsigned run, struct error *error)
{
	xmlDoc *document = xml_load(path, error);
	uint64_t number;

	*toc = (struct toc){ .pid = TOC_ALL_PROCESSES };
	if (!document)
		return false;
	xmlNode *root = xmlDocGetRootElement(document);
	xmlNode *node = xml_is(root, "trace-toc") ? xml_child(root, "run") : NULL;
	while (node &&
	       !(xml_is(node, "run") && has_number(node, "number", &number) && number == run))
		node = node->next;
	bool found = node != NULL;
	if (found)
		read_run(toc, node);
	xmlFreeDoc(document);
	return found || FAIL(error, ERROR_FAILED,
			     "%s is not a table of contents with a run %u; make one with 'xctrace "
			     "export --toc'",
			     path, run);
}

void toc_free(struct toc *toc)
{
	for (size_t i = 0; i < toc->tables.count; i++) {
		free(toc->tables.at[i].schema);
		free(toc->tables.at[i].trigger);
		strings_free(&toc->tables.at[i].events);
	}
	free(toc->tables.at);
	*toc = (struct toc){ .pid = TOC_ALL_PROCESSES };
}

const struct toc_table *toc_find(const struct toc *toc, const char *schema)
{
	for (size_t i = 0; i < toc->tables.count; i++)
		if (strcmp(toc->tables.at[i].schema, schema) == 0)
			return &toc->tables.at[i];
	return NULL;
}

size_t toc_count(const struct toc *toc, const char *schema)
{
	size_t count = 0;

	for (size_t i = 0; i < toc->tables.count; i++)
		count += strcmp(toc->tables.at[i].schema, schema) == 0;
	return count;
}
