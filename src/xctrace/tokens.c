#include "xctrace/tokens.h"

#include <stdlib.h>
#include <string.h>

#include <libxml/SAX2.h>

#include "util/number.h"
#include "xctrace/xml.h"

#define CHUNK_SIZE 65536

/* What is open between two rows. */
#define OPENING "<trace-query-result><node>"
#define CLOSING "</node></trace-query-result>"
#define OPEN_ELEMENTS 2

static const char *const tag_names[TAG_COUNT] = {
	[TAG_RESULT] = "trace-query-result",
	[TAG_TOC] = "trace-toc",
	[TAG_NODE] = "node",
	[TAG_SCHEMA] = "schema",
	[TAG_ROW] = "row",
	[TAG_SENTINEL] = "sentinel",
	[TAG_THREAD] = "thread",
	[TAG_PROCESS] = "process",
	[TAG_BINARY] = "binary",
	[TAG_FRAME] = "frame",
	[TAG_BACKTRACE] = "backtrace",
	[TAG_TAGGED_BACKTRACE] = "tagged-backtrace",
	[TAG_RAW_BACKTRACE] = "kperf-bt",
	[TAG_MNEMONIC] = "mnemonic",
	[TAG_STATE] = "thread-state",
	[TAG_COUNTERS] = "pmc-events",
	[TAG_ADDRESSES] = "text-addresses",
	[TAG_ADDRESS] = "text-address",
	[TAG_TIME] = "sample-time",
	[TAG_TID] = "tid",
	[TAG_PID] = "pid",
	[TAG_CORE] = "core",
	[TAG_WEIGHT_NS] = "weight",
	[TAG_WEIGHT_CYCLES] = "cycle-weight",
	[TAG_WEIGHT_EVENTS] = "pmc-event",
};

static const char *const attribute_names[ATTRIBUTE_COUNT] = {
	"ref", "id", "fmt", "name", "addr", "path", "arch", "load-addr", "xpath",
};

/* The parser interns names, so each can be looked up once and known by its address after that. */
struct known_name {
	const xmlChar *name;
	uint8_t meaning;
};

#define KNOWN_NAMES 251

struct scan {
	struct tokens *tokens;
	xmlParserCtxt *parser;
	struct known_name tags[KNOWN_NAMES], attributes[KNOWN_NAMES];
	bool wants_text;
	bool has_document_type;
};

/* Its position in `names`, or `count`. */
static uint8_t look_up(struct known_name *known, const xmlChar *name, const char *const *names,
		       uint8_t count)
{
	struct known_name *slot = &known[(uintptr_t)name % KNOWN_NAMES];

	if (slot->name != name) {
		*slot = (struct known_name){ name };
		while (slot->meaning < count &&
		       !(names[slot->meaning] &&
			 strcmp(names[slot->meaning], (const char *)name) == 0))
			slot->meaning++;
	}
	return slot->meaning;
}

static void append(struct tokens *tokens, const void *bytes, size_t length)
{
	size_t end = tokens->text.count + length;

	if (end > tokens->text.capacity)
		tokens->text.at = xgrow(tokens->text.at, &tokens->text.capacity, end, 1);
	memcpy(tokens->text.at + tokens->text.count, bytes, length);
	tokens->text.count = end;
}

static void add_attribute(struct tokens *tokens, struct token *token, uint8_t kind,
			  const char *value, const char *end)
{
	uint32_t length = (uint32_t)(end - value);
	uint64_t number = 0;

	if (kind <= ATTRIBUTE_ID) {
		bool is_number = number_scan(value, end, 10, &number) == end &&
				 number < TOKEN_BAD_ID;

		token->is_ref = kind == ATTRIBUTE_REF;
		token->id = is_number ? (uint32_t)number : TOKEN_BAD_ID;
	} else if (kind < ATTRIBUTE_COUNT && token->tag > TAG_OTHER &&
		   token->tag < TAG_FIRST_WITH_TEXT) {
		append(tokens, &kind, sizeof(kind));
		append(tokens, &length, sizeof(length));
		append(tokens, value, length);
	}
}

static struct token *add_token(struct scan *scan)
{
	struct tokens *tokens = scan->tokens;
	uint32_t line = (uint32_t)xmlSAX2GetLineNumber(scan->parser) - 1;

	VECTOR_PUSH(tokens->list,
		    (struct token){ .line = line, .at = (uint32_t)tokens->text.count });
	return &tokens->list.at[tokens->list.count - 1];
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
		     int namespace_count, const xmlChar **namespaces, int attribute_count,
		     int defaulted, const xmlChar **given)
{
	struct scan *scan = context;
	struct tokens *tokens = scan->tokens;
	uint8_t tag = look_up(scan->tags, name, tag_names, TAG_COUNT);
	struct token *token = add_token(scan);

	token->tag = tag == TAG_COUNT ? TAG_OTHER : tag;
	token->opens = true;
	if (token->tag == TAG_OTHER)
		append(tokens, name, strlen((const char *)name) + 1);
	/* Five pointers each: name, prefix, URI, and the value's start and end. */
	for (; attribute_count > 0 && !token->is_ref; attribute_count--, given += 5)
		add_attribute(tokens, token,
			      look_up(scan->attributes, given[0], attribute_names, ATTRIBUTE_COUNT),
			      (const char *)given[3], (const char *)given[4]);
	token->length = (uint32_t)tokens->text.count - token->at;
	scan->wants_text = token->tag >= TAG_FIRST_WITH_TEXT;
}

static void on_text(void *context, const xmlChar *text, int length)
{
	struct scan *scan = context;

	if (scan->wants_text)
		append(scan->tokens, text, (size_t)length);
}

/* An element without children is one token, which opens and closes it. */
static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
	struct scan *scan = context;
	struct tokens *tokens = scan->tokens;
	struct token *last = &tokens->list.at[tokens->list.count - 1];

	if (last->closes || tokens->list.count <= tokens->first) {
		add_token(scan)->closes = true;
	} else {
		last->closes = true;
		last->length = (uint32_t)tokens->text.count - last->at;
	}
	scan->wants_text = false;
}

/* With no document type there are no entities but XML's five, so expanding them is safe. */
static void on_document_type(void *context, const xmlChar *name, const xmlChar *public_id,
			     const xmlChar *system_id)
{
	struct scan *scan = context;

	scan->has_document_type = true;
	xmlStopParser(scan->parser);
}

static bool feed(xmlParserCtxt *parser, const char *text, size_t length)
{
	for (size_t at = 0; at < length; at += CHUNK_SIZE)
		if (xmlParseChunk(parser, text + at, (int)number_min(length - at, CHUNK_SIZE), 0) &&
		    !parser->wellFormed)
			return false;
	return true;
}

static bool feed_text(xmlParserCtxt *parser, const char *text)
{
	return feed(parser, text, strlen(text));
}

static bool feed_fragment(xmlParserCtxt *parser, const struct fragment *fragment)
{
	if (fragment->declaration &&
	    !(feed_text(parser, fragment->declaration) && feed_text(parser, OPENING)))
		return false;
	return feed(parser, fragment->bytes, fragment->length) &&
	       (!fragment->is_continued || feed_text(parser, CLOSING)) &&
	       xmlParseChunk(parser, "", 0, 1) == 0 && parser->wellFormed;
}

void tokens_parse(struct tokens *tokens, const struct fragment *fragment)
{
	xmlSAXHandler handler = {
		.initialized = XML_SAX2_MAGIC,
		.startElementNs = on_start,
		.endElementNs = on_end,
		.characters = on_text,
		.internalSubset = on_document_type,
	};
	struct scan scan = { tokens };

	tokens->list.count = tokens->text.count = 0;
	tokens->first = fragment->declaration ? OPEN_ELEMENTS : 0;
	tokens->text.at = xgrow(tokens->text.at, &tokens->text.capacity, 1, 1);
	scan.parser = xcheck(xmlCreatePushParserCtxt(&handler, &scan, NULL, 0, NULL));
	xmlCtxtUseOptions(scan.parser, XML_QUIET | XML_PARSE_NOENT);
	bool ok = feed_fragment(scan.parser, fragment);
	if (scan.has_document_type)
		tokens->fault = xstrdup("an export has no DOCTYPE");
	else if (!ok)
		tokens->fault = xml_fault(scan.parser);
	tokens->lines = (uint32_t)xmlSAX2GetLineNumber(scan.parser) - 1;
	if (fragment->is_continued && !tokens->fault)
		tokens->list.count -= OPEN_ELEMENTS;
	xmlFreeDoc(scan.parser->myDoc);
	xmlFreeParserCtxt(scan.parser);
}

void tokens_free(struct tokens *tokens)
{
	free(tokens->list.at);
	free(tokens->text.at);
	free(tokens->fault);
}

const char *tokens_name(const struct tokens *tokens, const struct token *token)
{
	return token->tag == TAG_OTHER ? tokens->text.at + token->at : tag_names[token->tag];
}

void tokens_attributes(const struct tokens *tokens, const struct token *token, struct span *found)
{
	const char *next = tokens->text.at + token->at;
	const char *end = next + token->length;
	uint32_t length;

	memset(found, 0, ATTRIBUTE_COUNT * sizeof(*found));
	for (; token->tag != TAG_OTHER && next < end; next += 1 + sizeof(length) + length) {
		memcpy(&length, next + 1, sizeof(length));
		found[(uint8_t)*next] = (struct span){ next + 1 + sizeof(length), length };
	}
}
