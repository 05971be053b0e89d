/* Part of an export's XML, cut down to the elements, attributes and text that the reader needs. */
#ifndef XPERF_XCTRACE_TOKENS_H
#define XPERF_XCTRACE_TOKENS_H

#include <stdbool.h>
#include <stdint.h>

#include "util/alloc.h"

enum tag {
	TAG_OTHER = 1,
	/* The document's frame. */
	TAG_RESULT,
	TAG_TOC,
	TAG_NODE,
	TAG_SCHEMA,
	TAG_ROW,
	/* Cells, and their parts. */
	TAG_SENTINEL,
	TAG_THREAD,
	TAG_PROCESS,
	TAG_BINARY,
	TAG_FRAME,
	TAG_BACKTRACE,
	TAG_TAGGED_BACKTRACE,
	TAG_RAW_BACKTRACE,
	/* From here on, those whose text matters and whose attributes do not. */
	TAG_MNEMONIC,
	TAG_STATE,
	TAG_COUNTERS,
	TAG_ADDRESSES,
	TAG_ADDRESS,
	TAG_TIME,
	TAG_TID,
	TAG_PID,
	TAG_CORE,
	TAG_WEIGHT_NS,
	TAG_WEIGHT_CYCLES,
	TAG_WEIGHT_EVENTS,
	TAG_COUNT,
	TAG_FIRST_WITH_TEXT = TAG_MNEMONIC,
};

/* Not NUL-terminated. `at` is NULL if absent. */
struct span {
	const char *at;
	size_t length;
};

enum attribute {
	ATTRIBUTE_REF,
	ATTRIBUTE_ID,
	ATTRIBUTE_FMT,
	ATTRIBUTE_NAME,
	ATTRIBUTE_ADDR,
	ATTRIBUTE_PATH,
	ATTRIBUTE_ARCH,
	ATTRIBUTE_LOAD_ADDR,
	ATTRIBUTE_XPATH,
	ATTRIBUTE_COUNT,
};

#define TOKEN_BAD_ID UINT32_MAX

/* A start tag, an end tag, or a whole element that has no children. */
struct token {
	uint8_t tag;
	bool opens, closes;
	bool is_ref;
	uint32_t id; /* its own, or the one it refers to; 0 if none */
	uint32_t line; /* from 0, in the fragment */
	uint32_t at, length; /* in `text`: by its tag, its name, its attributes or its text */
};

/* Whole rows, or the document's start or end as well. Under 2 GB. */
struct fragment {
	const char *bytes;
	size_t length;
	const char *declaration; /* the document's, if this is not its start; otherwise NULL */
	bool is_continued;
};

struct tokens {
	VECTOR(struct token) list;
	size_t first; /* any before it only stand in for the document's start */
	VECTOR(char) text;
	uint32_t lines; /* that were parsed */
	char *fault; /* why parsing stopped there, or NULL */
};

/* Reuses the memory of earlier tokens. Any thread may call it. */
void tokens_parse(struct tokens *tokens, const struct fragment *fragment);
void tokens_free(struct tokens *tokens);

/* These are for a token that opens an element. */
const char *tokens_name(const struct tokens *tokens, const struct token *token);
/* Fills ATTRIBUTE_COUNT spans, for a tag before TAG_FIRST_WITH_TEXT. */
void tokens_attributes(const struct tokens *tokens, const struct token *token, struct span *found);

static inline struct span tokens_text(const struct tokens *tokens, const struct token *token)
{
	return (struct span){ tokens->text.at + token->at, token->length };
}

#endif
