/*
 * An export is a <node> with a <schema> and <row>s, each with one cell per column. Any element can
 * carry an id, and any later one can stand for it with a ref.
 */
#include "xctrace/reader.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "util/number.h"
#include "xctrace/blocks.h"
#include "xctrace/cells.h"
#include "xctrace/unbias.h"

#define MAX_DEPTH 32
/* Ids count up from 1, and an excerpt may skip some. A wild one must not size the array. */
#define MAX_SKIPPED_IDS (1 << 24)
/* Keeps every index within 32 bits. */
#define MAX_ITEMS (UINT32_MAX / 2)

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

/* The column that a cell can fill. */
static const struct {
	enum column column;
	enum weight_unit unit;
} tags[TAG_COUNT] = {
	[TAG_THREAD] = { THREAD },
	[TAG_PROCESS] = { PROCESS },
	[TAG_BACKTRACE] = { STACK },
	[TAG_TAGGED_BACKTRACE] = { STACK },
	[TAG_RAW_BACKTRACE] = { STACK },
	[TAG_STATE] = { STATE },
	[TAG_COUNTERS] = { COUNTERS },
	[TAG_TIME] = { TIME },
	[TAG_CORE] = { CORE },
	[TAG_WEIGHT_NS] = { WEIGHT, WEIGHT_NS },
	[TAG_WEIGHT_CYCLES] = { WEIGHT, WEIGHT_CYCLES },
	[TAG_WEIGHT_EVENTS] = { WEIGHT, WEIGHT_EVENTS },
};

/* Depths: the root is 1, a node 2, a row 3 and a cell 4. */
struct element {
	struct cell cell;
	const struct token *token; /* for a cell, which never outlasts a block */
};

struct reader {
	struct table *table;
	struct cells cells;
	const char *name;
	struct error *error;
	bool failed;

	const struct tokens *tokens; /* the current block */
	uint64_t line, max_id;
	struct element open[MAX_DEPTH];
	size_t depth;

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
	error_format(reader->error, ERROR_FAILED, "%s, line %llu: %s", reader->name,
		     (unsigned long long)reader->line, cause);
	reader->failed = true;
}

#define DAMAGED "; the file is damaged, so export it again"

static uint64_t resolve(struct reader *reader, const struct token *ref)
{
	if (ref->id < reader->id_tags.count && reader->id_tags.at[ref->id] == ref->tag)
		return reader->id_values.at[ref->id];
	stop(reader, "ref %u names no earlier element of its kind" DAMAGED, (unsigned)ref->id);
	return 0;
}

static void define(struct reader *reader, uint64_t id, enum tag tag, uint64_t value)
{
	if (id > reader->max_id) {
		stop(reader, "an element has no plausible id" DAMAGED);
		return;
	}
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

static void add_column(struct reader *reader, struct span text)
{
	enum column column = IGNORED;
	char *padded = xstrndup(text.at, text.length);
	char *name = regex_extract("(\\S+)", padded);

	for (size_t i = 0; name && i < ARRAY_SIZE(mnemonics); i++)
		if (strcmp(mnemonics[i].mnemonic, name) == 0)
			column = mnemonics[i].column;
	VECTOR_PUSH(reader->columns, column);
	free(padded);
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

static void fill_cell(struct reader *reader, const struct token *cell, uint64_t value)
{
	enum tag tag = cell->tag;
	size_t position = reader->cells_seen++;
	enum column column = position < reader->columns.count ? reader->columns.at[position] :
								IGNORED;

	if (column == IGNORED || tag == TAG_SENTINEL)
		return;
	if (tags[tag].column != column)
		stop(reader, "column %zu holds a <%s>, which this version cannot read there",
		     position + 1, tokens_name(reader->tokens, cell));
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
		stop(reader, "the table has over two billion values; export a shorter recording");
	VECTOR_PUSH(table->rows, row);
}

static void open_root(struct reader *reader, enum tag tag, const char *name)
{
	if (tag == TAG_TOC)
		stop(reader,
		     "this is a table of contents; export a table with 'xctrace export --xpath'");
	else if (tag != TAG_RESULT)
		stop(reader,
		     "<%s> does not begin an export; make one with 'xctrace export --xpath'", name);
}

static bool is_in_row(const struct reader *reader)
{
	return reader->depth > 3 && reader->open[2].cell.tag == TAG_ROW;
}

static void open_element(struct reader *reader, const struct token *token)
{
	struct element *element = &reader->open[reader->depth++];
	struct span attributes[ATTRIBUTE_COUNT];
	enum tag tag = token->tag;

	*element = (struct element){ { tag }, token };
	if (reader->depth == 1)
		open_root(reader, tag, tokens_name(reader->tokens, token));
	if (reader->depth == 3 && tag == TAG_ROW)
		open_row(reader);
	if (token->is_ref || tag == TAG_ROW || tag >= TAG_FIRST_WITH_TEXT)
		return;

	tokens_attributes(reader->tokens, token, attributes);
	if (reader->depth == 2)
		open_node(reader, attributes[ATTRIBUTE_XPATH]);
	else if (reader->depth == 3 && tag == TAG_SCHEMA)
		open_schema(reader, attributes[ATTRIBUTE_NAME]);
	else if (is_in_row(reader) && !cells_open(&reader->cells, &element->cell, attributes))
		stop(reader, "a <%s> has a bad address" DAMAGED,
		     tokens_name(reader->tokens, token));
}

static uint64_t evaluate(struct reader *reader, const struct element *element)
{
	const struct token *token = element->token;
	struct span text = tokens_text(reader->tokens, token);
	uint64_t value = 0;

	if (token->is_ref)
		return resolve(reader, token);
	/* A table that we skip may hold anything, but ours can refer to its parts. */
	if (!cells_close(&reader->cells, &element->cell, text, &value) &&
	    reader->node == NODE_WANTED)
		stop(reader, "<%s> holds '%.*s', not a whole number" DAMAGED,
		     tokens_name(reader->tokens, token), (int)number_min(text.length, 40), text.at);
	if (token->id)
		define(reader, token->id, token->tag, value);
	return value;
}

static void close_cell(struct reader *reader, struct element *element)
{
	struct element *parent = element - 1;
	uint64_t value = evaluate(reader, element);

	if (reader->depth > 4 && !parent->token->is_ref)
		cells_adopt(&reader->cells, &parent->cell, element->cell.tag, value);
	else if (reader->depth == 4 && reader->node == NODE_WANTED)
		fill_cell(reader, element->token, value);
}

static void close_element(struct reader *reader, const struct token *token)
{
	struct element *element = &reader->open[reader->depth - 1];
	enum tag tag = reader->node == NODE_WANTED ? element->cell.tag : TAG_OTHER;

	if (is_in_row(reader))
		close_cell(reader, element);
	else if (reader->depth == 3 && tag == TAG_ROW)
		close_row(reader);
	else if (reader->depth == 3 && tag == TAG_SCHEMA)
		check_columns(reader);
	else if (tag == TAG_MNEMONIC)
		add_column(reader, tokens_text(reader->tokens, token));
	reader->depth--;
}

static bool read_block(void *context, const struct tokens *tokens, uint64_t line, uint64_t bytes)
{
	struct reader *reader = context;

	reader->tokens = tokens;
	reader->max_id = number_min(MAX_SKIPPED_IDS + bytes / 8, TOKEN_BAD_ID - 1);
	for (size_t i = tokens->first; i < tokens->list.count && !reader->failed; i++) {
		const struct token *token = &tokens->list.at[i];

		reader->line = line + token->line;
		if (token->opens && reader->depth == MAX_DEPTH)
			stop(reader, "elements nest over %d deep" DAMAGED, MAX_DEPTH);
		else if (token->opens)
			open_element(reader, token);
		if (token->closes && !reader->failed)
			close_element(reader, token);
	}
	return !reader->failed;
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
	bool ok = blocks_read(stream, name, read_block, &reader, error) && check_found(&reader);
	if (ok) {
		unbias_table(table, !reader.cells.is_unbiased);
		table_sort(table);
	}
	cells_free(&reader.cells);
	free(reader.id_tags.at);
	free(reader.id_values.at);
	free(reader.columns.at);
	return ok;
}
