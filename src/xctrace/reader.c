/*
 * An export is a <node> with a <schema> and <row>s, each with one cell per column. Any element can
 * carry an id, and any later one can stand for it with a ref.
 */
#include "xctrace/reader.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <libxml/SAX2.h>

#include "util/number.h"
#include "util/signals.h"
#include "xctrace/cells.h"
#include "xctrace/unbias.h"
#include "xctrace/xml.h"

#define CHUNK_SIZE 65536
#define MAX_DEPTH 32
#define MAX_TEXT (1 << 20)
/* Ids count up from 1, and an excerpt may skip some. A wild one must not size the array. */
#define MAX_SKIPPED_IDS (1 << 24)
/* Keeps every index within 32 bits. */
#define MAX_ITEMS (UINT32_MAX - MAX_TEXT)

const char *const reader_schemas[] = { "counters-profile", "cpu-profile", "time-profile",
				       "time-sample", NULL };

enum column { IGNORED, TIME, THREAD, PROCESS, CORE, STATE, STACK, WEIGHT, COUNTERS, COLUMN_COUNT };

/* By mnemonic, since names and order differ between tables and versions. */
static const struct {
	const char *mnemonic;
	enum column column;
} mnemonics[] = {
	{ "time", TIME },	{ "thread", THREAD },
	{ "process", PROCESS }, { "core", CORE },
	{ "core-index", CORE }, { "thread-state", STATE },
	{ "stack", STACK },	{ "cp-user-callstack", STACK },
	{ "weight", WEIGHT },	{ "counters-array", COUNTERS },
};

static const struct {
	const char *name;
	enum column column; /* that it can fill */
	enum weight_unit unit;
} tags[TAG_COUNT] = {
	[TAG_RESULT] = { "trace-query-result" },
	[TAG_TOC] = { "trace-toc" },
	[TAG_NODE] = { "node" },
	[TAG_SCHEMA] = { "schema" },
	[TAG_MNEMONIC] = { "mnemonic" },
	[TAG_ROW] = { "row" },
	[TAG_SENTINEL] = { "sentinel" },
	[TAG_THREAD] = { "thread", THREAD },
	[TAG_PROCESS] = { "process", PROCESS },
	[TAG_BINARY] = { "binary" },
	[TAG_FRAME] = { "frame" },
	[TAG_BACKTRACE] = { "backtrace", STACK },
	[TAG_TAGGED_BACKTRACE] = { "tagged-backtrace", STACK },
	[TAG_RAW_BACKTRACE] = { "kperf-bt", STACK },
	[TAG_STATE] = { "thread-state", STATE },
	[TAG_COUNTERS] = { "pmc-events", COUNTERS },
	[TAG_ADDRESSES] = { "text-addresses" },
	[TAG_ADDRESS] = { "text-address" },
	[TAG_TIME] = { "sample-time", TIME },
	[TAG_TID] = { "tid" },
	[TAG_PID] = { "pid" },
	[TAG_CORE] = { "core", CORE },
	[TAG_WEIGHT_NS] = { "weight", WEIGHT, WEIGHT_NS },
	[TAG_WEIGHT_CYCLES] = { "cycle-weight", WEIGHT, WEIGHT_CYCLES },
	[TAG_WEIGHT_EVENTS] = { "pmc-event", WEIGHT, WEIGHT_EVENTS },
};

static const char *const attribute_names[ATTRIBUTE_COUNT] = {
	"id", "ref", "fmt", "name", "addr", "path", "arch", "load-addr", "xpath",
};

struct element {
	struct cell cell;
	uint64_t id; /* 0 if it has none */
	bool is_ref;
	uint64_t value; /* of a ref */
};

struct reader {
	struct table *table;
	struct cells cells;
	xmlParserCtxt *parser;
	const char *name;
	struct error *error;
	bool failed;
	uint64_t bytes_read;

	/* The parser interns names, so these are compared as pointers. */
	const xmlChar *tag_names[TAG_COUNT];
	const xmlChar *attribute_names[ATTRIBUTE_COUNT];
	struct element open[MAX_DEPTH];
	size_t depth;
	VECTOR(char) text;

	/* By id. Two arrays, as one of structs would be mostly padding. */
	VECTOR(uint8_t) id_tags;
	VECTOR(uint64_t) id_values;

	enum { NODE_UNKNOWN, NODE_WANTED, NODE_OTHER } node;
	unsigned node_run;
	const char *other_schema;
	VECTOR(enum column) columns;
	size_t cells_seen;
	uint64_t row[COLUMN_COUNT];
};

static void PRINTF_LIKE(2, 3) stop(struct reader *reader, const char *format, ...)
{
	char cause[512];
	va_list args;

	if (reader->failed)
		return;
	va_start(args, format);
	vsnprintf(cause, sizeof(cause), format, args);
	va_end(args);
	error_format(reader->error, ERROR_FAILED, "%s, line %d: %s", reader->name,
		     xmlSAX2GetLineNumber(reader->parser), cause);
	reader->failed = true;
}

#define DAMAGED "; the file is damaged, so export it again"

static bool parse_id(struct reader *reader, struct span text, uint64_t *id)
{
	if (number_scan(text.at, text.at + text.length, 10, id) == text.at + text.length &&
	    *id <= MAX_SKIPPED_IDS + reader->bytes_read / 8)
		return true;
	stop(reader, "'%.*s' is no plausible id" DAMAGED, (int)number_min(text.length, 40),
	     text.at);
	return false;
}

static void resolve(struct reader *reader, struct element *element, struct span ref)
{
	uint64_t id;

	element->is_ref = true;
	if (!parse_id(reader, ref, &id))
		return;
	if (id < reader->id_tags.count && reader->id_tags.at[id] == element->cell.tag)
		element->value = reader->id_values.at[id];
	else
		stop(reader, "ref %llu names no earlier element of its kind" DAMAGED,
		     (unsigned long long)id);
}

static void define(struct reader *reader, uint64_t id, enum tag tag, uint64_t value)
{
	while (reader->id_tags.count <= id) {
		VECTOR_PUSH(reader->id_tags, 0);
		VECTOR_PUSH(reader->id_values, 0);
	}
	if (reader->id_tags.at[id])
		stop(reader, "id %llu is used twice" DAMAGED, (unsigned long long)id);
	reader->id_tags.at[id] = (uint8_t)tag;
	reader->id_values.at[id] = value;
}

static void open_node(struct reader *reader, struct span xpath)
{
	char *text = xstrndup(xpath.at ? xpath.at : "", xpath.length);
	char *run = regex_extract("/run\\[(\\d{1,6})\\]", text);

	reader->node = NODE_UNKNOWN;
	reader->node_run = run ? (unsigned)strtoul(run, NULL, 10) : 1;
	free(run);
	free(text);
}

/* Of several matches only the first has a schema, and several instances repeat each other. */
static void refuse_second_table(struct reader *reader)
{
	stop(reader, "this is a further table or run; export one, with an xpath such as "
		     "/trace-toc/run[@number=\"1\"]/data/table[@schema=\"counters-profile\"]");
}

static void open_schema(struct reader *reader, struct span name)
{
	const char *schema = intern_name(reader->table->names, name.at ? name.at : "", name.length);

	reader->node = NODE_OTHER;
	for (const char *const *known = reader_schemas; *known; known++)
		if (strcmp(*known, schema) == 0)
			reader->node = NODE_WANTED;
	if (reader->node == NODE_OTHER) {
		reader->other_schema = schema;
	} else if (reader->table->schema) {
		refuse_second_table(reader);
	} else {
		reader->table->schema = schema;
		reader->table->run = reader->node_run;
	}
}

static void add_column(struct reader *reader)
{
	enum column column = IGNORED;

	VECTOR_PUSH(reader->text, '\0');
	char *name = regex_extract("(\\S+)", reader->text.at);
	for (size_t i = 0; name && i < ARRAY_SIZE(mnemonics); i++)
		if (strcmp(mnemonics[i].mnemonic, name) == 0)
			column = mnemonics[i].column;
	VECTOR_PUSH(reader->columns, column);
	free(name);
}

/* A column under a new name must not read as a table of empty cells. */
static void check_columns(struct reader *reader)
{
	bool present[COLUMN_COUNT] = { false };

	for (size_t i = 0; i < reader->columns.count; i++)
		present[reader->columns.at[i]] = true;
	if (!present[TIME] || !(present[STACK] || present[COUNTERS]))
		stop(reader, "the table has no time column, or neither stacks nor counters; this "
			     "version cannot read it");
}

static void open_row(struct reader *reader)
{
	if (reader->node == NODE_UNKNOWN && reader->table->schema)
		refuse_second_table(reader);
	reader->cells_seen = 0;
	memset(reader->row, 0, sizeof(reader->row));
	reader->row[TIME] = reader->row[CORE] = UINT64_MAX;
	reader->row[STATE] = true;
}

static void fill_cell(struct reader *reader, const xmlChar *name, enum tag tag, uint64_t value)
{
	size_t position = reader->cells_seen++;
	enum column column = position < reader->columns.count ? reader->columns.at[position] :
								IGNORED;

	if (column == IGNORED || tag == TAG_SENTINEL)
		return;
	if (tags[tag].column != column)
		stop(reader, "column %zu holds a <%s>, which this version cannot read there",
		     position + 1, name);
	if (column == WEIGHT)
		reader->table->unit = tags[tag].unit;
	reader->row[column] = value;
}

static void close_row(struct reader *reader)
{
	struct table *table = reader->table;
	const uint64_t *cells = reader->row;
	struct row row = {
		.time = cells[TIME],
		.weight = cells[WEIGHT],
		.thread = cells_join(&reader->cells, (uint32_t)cells[THREAD],
				     (uint32_t)cells[PROCESS]),
		.stack = (uint32_t)cells[STACK],
		.counters = (uint32_t)cells[COUNTERS],
		.core = (int16_t)(cells[CORE] <= INT16_MAX ? (int)cells[CORE] : TABLE_UNKNOWN),
		.is_running = cells[STATE],
	};

	if (reader->cells_seen != reader->columns.count)
		stop(reader, "a row has %zu cells for %zu columns" DAMAGED, reader->cells_seen,
		     reader->columns.count);
	else if (row.time > INT64_MAX / 2)
		stop(reader, "a row has no plausible time" DAMAGED);
	else if (table->numbers.count > MAX_ITEMS || table->chain.count > MAX_ITEMS ||
		 table->frames.count > MAX_ITEMS)
		stop(reader, "the table has over four billion values; export a shorter recording");
	VECTOR_PUSH(table->rows, row);
}

static void open_root(struct reader *reader, enum tag tag, const xmlChar *name)
{
	if (tag == TAG_TOC)
		stop(reader,
		     "this is a table of contents; export a table with 'xctrace export --xpath'");
	else if (tag != TAG_RESULT)
		stop(reader,
		     "<%s> does not begin an export; make one with 'xctrace export --xpath'", name);
}

static enum tag find_tag(const struct reader *reader, const xmlChar *name)
{
	for (int tag = TAG_COUNT - 1; tag > TAG_OTHER; tag--)
		if (reader->tag_names[tag] == name)
			return (enum tag)tag;
	return TAG_OTHER;
}

/* The parser gives five pointers each: name, prefix, URI, and the value's start and end. */
static void find_attributes(const struct reader *reader, int count, const xmlChar **given,
			    struct span *found)
{
	for (; count > 0; count--, given += 5) {
		for (size_t i = 0; i < ATTRIBUTE_COUNT; i++) {
			if (reader->attribute_names[i] == given[0]) {
				found[i] = (struct span){ (const char *)given[3],
							  (size_t)(given[4] - given[3]) };
				break;
			}
		}
	}
}

static void open_cell(struct reader *reader, struct element *element, const xmlChar *name,
		      const struct span *attributes)
{
	if (attributes[ATTRIBUTE_REF].at)
		resolve(reader, element, attributes[ATTRIBUTE_REF]);
	else if (!cells_open(&reader->cells, &element->cell, attributes))
		stop(reader, "a <%s> has a bad address" DAMAGED, name);
	else if (attributes[ATTRIBUTE_ID].at)
		parse_id(reader, attributes[ATTRIBUTE_ID], &element->id);
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
		     int namespace_count, const xmlChar **namespaces, int attribute_count,
		     int defaulted, const xmlChar **given)
{
	struct reader *reader = context;
	struct span attributes[ATTRIBUTE_COUNT] = { 0 };
	enum tag tag = find_tag(reader, name);

	if (reader->depth == MAX_DEPTH)
		stop(reader, "elements nest over %d deep" DAMAGED, MAX_DEPTH);
	if (reader->failed)
		return;
	struct element *element = &reader->open[reader->depth++];
	*element = (struct element){ .cell.tag = tag };
	reader->text.count = 0;
	find_attributes(reader, attribute_count, given, attributes);
	if (reader->depth == 1)
		open_root(reader, tag, name);
	else if (reader->depth == 2)
		open_node(reader, attributes[ATTRIBUTE_XPATH]);
	else if (reader->depth == 3 && tag == TAG_SCHEMA)
		open_schema(reader, attributes[ATTRIBUTE_NAME]);
	else if (reader->depth == 3 && tag == TAG_ROW)
		open_row(reader);
	else if (reader->depth > 3 && reader->open[2].cell.tag == TAG_ROW)
		open_cell(reader, element, name, attributes);
}

static void close_cell(struct reader *reader, struct element *element, const xmlChar *name)
{
	struct span text = { reader->text.at, reader->text.count };
	struct element *parent = element - 1;
	enum tag tag = element->cell.tag;

	/* A table that we skip may hold anything, but ours can refer to its parts. */
	if (!element->is_ref &&
	    !cells_close(&reader->cells, &element->cell, text, &element->value) &&
	    reader->node == NODE_WANTED)
		stop(reader, "<%s> holds '%.*s', not a whole number" DAMAGED, name,
		     (int)number_min(text.length, 40), text.at);
	if (element->id)
		define(reader, element->id, tag, element->value);
	if (reader->depth > 3 && !parent->is_ref)
		cells_adopt(&reader->cells, &parent->cell, tag, element->value);
	else if (reader->depth == 3 && reader->node == NODE_WANTED)
		fill_cell(reader, name, tag, element->value);
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
	struct reader *reader = context;

	if (reader->failed)
		return;
	struct element *element = &reader->open[--reader->depth];
	enum tag tag = element->cell.tag;
	if (reader->depth >= 3 && reader->open[2].cell.tag == TAG_ROW)
		close_cell(reader, element, name);
	else if (reader->node != NODE_WANTED)
		return;
	else if (reader->depth == 2 && tag == TAG_ROW)
		close_row(reader);
	else if (reader->depth == 2 && tag == TAG_SCHEMA)
		check_columns(reader);
	else if (tag == TAG_MNEMONIC)
		add_column(reader);
}

static void on_text(void *context, const xmlChar *text, int length)
{
	struct reader *reader = context;
	enum tag tag = reader->depth ? reader->open[reader->depth - 1].cell.tag : TAG_OTHER;
	size_t total = reader->text.count + (size_t)length;

	if (tag < TAG_STATE && tag != TAG_MNEMONIC)
		return;
	if (total > MAX_TEXT) {
		stop(reader, "a value is over a megabyte long" DAMAGED);
		return;
	}
	reader->text.at = xgrow(reader->text.at, &reader->text.capacity, total, 1);
	memcpy(reader->text.at + reader->text.count, text, (size_t)length);
	reader->text.count = total;
}

/* With no document type there are no entities but XML's five, so expanding them is safe. */
static void on_document_type(void *context, const xmlChar *name, const xmlChar *public_id,
			     const xmlChar *system_id)
{
	struct reader *reader = context;

	stop(reader, "an export has no DOCTYPE; make one with 'xctrace export --xpath'");
	xmlStopParser(reader->parser);
}

static void start_parser(struct reader *reader)
{
	xmlSAXHandler handler = {
		.initialized = XML_SAX2_MAGIC,
		.startElementNs = on_start,
		.endElementNs = on_end,
		.characters = on_text,
		.internalSubset = on_document_type,
	};

	reader->parser = xcheck(xmlCreatePushParserCtxt(&handler, reader, NULL, 0, NULL));
	xmlCtxtUseOptions(reader->parser, XML_QUIET | XML_PARSE_NOENT);
	for (size_t i = TAG_OTHER + 1; i < TAG_COUNT; i++)
		reader->tag_names[i] = xmlDictLookup(reader->parser->dict,
						     (const xmlChar *)tags[i].name, -1);
	for (size_t i = 0; i < ATTRIBUTE_COUNT; i++)
		reader->attribute_names[i] = xmlDictLookup(reader->parser->dict,
							   (const xmlChar *)attribute_names[i], -1);
}

static bool parse(struct reader *reader, FILE *stream)
{
	char chunk[CHUNK_SIZE];
	size_t length;

	do {
		length = fread(chunk, 1, sizeof(chunk), stream);
		if (ferror(stream))
			return FAIL(reader->error, ERROR_FAILED, "cannot read %s: %s", reader->name,
				    strerror(errno));
		reader->bytes_read += length;
		int problem = xmlParseChunk(reader->parser, chunk, (int)length, length == 0);
		if (reader->failed || !signals_check(reader->error))
			return false;
		if (!reader->parser->wellFormed || (problem && !length && reader->depth))
			return xml_fail(reader->parser, reader->name, reader->error);
	} while (length);
	return true;
}

static bool check_found(const struct reader *reader)
{
	if (reader->table->schema)
		return true;
	return FAIL(reader->error, ERROR_FAILED,
		    "%s holds %s table; export counters-profile, cpu-profile or time-profile",
		    reader->name, reader->other_schema ? reader->other_schema : "no");
}

bool reader_read(struct table *table, FILE *stream, const char *name, struct error *error)
{
	struct reader reader = { .table = table, .name = name, .error = error };

	table_init(table);
	cells_init(&reader.cells, table);
	reader.text.at = xgrow(NULL, &reader.text.capacity, 256, 1);
	start_parser(&reader);
	bool ok = parse(&reader, stream) && check_found(&reader);
	if (ok) {
		unbias_table(table, !reader.cells.is_unbiased);
		table_sort(table);
	}
	xmlFreeDoc(reader.parser->myDoc);
	xmlFreeParserCtxt(reader.parser);
	cells_free(&reader.cells);
	free(reader.text.at);
	free(reader.id_tags.at);
	free(reader.id_values.at);
	free(reader.columns.at);
	return ok;
}
