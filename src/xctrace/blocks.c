#include "xctrace/blocks.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/number.h"
#include "util/regex.h"
#include "util/signals.h"
#include "xctrace/xml.h"

#define BLOCK_SIZE ((size_t)256 << 10)
#define MAX_BLOCK_MB 256
/* With more, the one thread that resolves references cannot keep up. */
#define MAX_IN_FLIGHT 6

#define ROW_END "</row>"

struct block {
	VECTOR(char) bytes;
	struct fragment fragment;
	struct tokens tokens;
	pthread_t thread;
	bool has_thread;
};

struct source {
	FILE *stream;
	const char *name;
	char *declaration; /* names the encoding, so every block needs it; NULL before the first */
	const char *rest; /* what followed the previous block's last row */
	size_t rest_length;
	bool has_ended;
};

static bool holds(const char *text, const char *end, const char *word)
{
	return memmem(text, (size_t)(end - text), word, strlen(word)) != NULL;
}

static bool ends_in_comment(const char *text, const char *end)
{
	const char *opening = NULL;

	for (const char *next = text; (next = memchr(next, '!', (size_t)(end - next))); next++)
		if (next > text && next[-1] == '<')
			opening = next;
	return opening && !holds(opening, end, "-->") && !holds(opening, end, "]]>");
}

/* The length up to the end of the last row, or 0. */
static size_t find_cut(const char *text, size_t length)
{
	for (; length >= strlen(ROW_END); length--)
		if (memcmp(text + length - strlen(ROW_END), ROW_END, strlen(ROW_END)) == 0)
			return ends_in_comment(text, text + length) ? 0 : length;
	return 0;
}

static bool read_more(struct source *source, struct block *block, struct error *error)
{
	size_t wanted = number_max(BLOCK_SIZE, block->bytes.count);

	if (block->bytes.count >= (size_t)MAX_BLOCK_MB << 20)
		return FAIL(error, ERROR_FAILED,
			    "%s has %d MB without the end of a row; give an export, in UTF-8",
			    source->name, MAX_BLOCK_MB);
	block->bytes.at = xgrow(block->bytes.at, &block->bytes.capacity,
				block->bytes.count + wanted, 1);
	size_t length = fread(block->bytes.at + block->bytes.count, 1, wanted, source->stream);
	block->bytes.count += length;
	source->has_ended = length < wanted;
	return !ferror(source->stream) ||
	       FAIL(error, ERROR_FAILED, "cannot read %s: %s", source->name, strerror(errno));
}

static char *find_declaration(const struct block *block)
{
	struct regex *pattern = regex_new("^(<\\?xml\\s[^>]*>)?");

	regex_find(pattern, block->bytes.at, block->bytes.count);
	char *found = regex_group(pattern, 1);
	char *one_line = regex_replace("\\s", found, " ");
	free(found);
	regex_free(pattern);
	return one_line;
}

static bool fill(struct source *source, struct block *block, struct error *error)
{
	size_t cut = 0;

	block->bytes.at = xgrow(block->bytes.at, &block->bytes.capacity, source->rest_length, 1);
	block->bytes.count = source->rest_length;
	memcpy(block->bytes.at, source->rest, source->rest_length);
	while (!cut && !source->has_ended) {
		if (!read_more(source, block, error))
			return false;
		cut = source->has_ended ? block->bytes.count :
					  find_cut(block->bytes.at, block->bytes.count);
	}
	block->fragment = (struct fragment){ block->bytes.at, cut, source->declaration,
					     !source->has_ended };
	if (!source->declaration)
		source->declaration = find_declaration(block);
	source->rest = block->bytes.at + cut;
	source->rest_length = block->bytes.count - cut;
	return true;
}

static void *parse(void *context)
{
	struct block *block = context;

	tokens_parse(&block->tokens, &block->fragment);
	return NULL;
}

/* The last block is the whole of a small file, and worth no thread. */
static void start(struct block *block)
{
	block->has_thread = block->fragment.is_continued &&
			    pthread_create(&block->thread, NULL, parse, block) == 0;
	if (!block->has_thread)
		parse(block);
}

static void join(struct block *block)
{
	if (block->has_thread)
		pthread_join(block->thread, NULL);
	block->has_thread = false;
}

static void free_blocks(struct block *blocks, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		join(&blocks[i]);
		tokens_free(&blocks[i].tokens);
		free(blocks[i].bytes.at);
	}
}

/* Enough to keep each core busy while one block is read and another consumed. */
static size_t count_in_flight(void)
{
	long cores = sysconf(_SC_NPROCESSORS_ONLN);

	return cores > 0 && cores < MAX_IN_FLIGHT - 2 ? (size_t)cores + 2 : MAX_IN_FLIGHT;
}

bool blocks_read(FILE *stream, const char *name, blocks_consumer *consume, void *context,
		 struct error *error)
{
	struct source source = { stream, name, .rest = "" };
	struct block ring[MAX_IN_FLIGHT] = { 0 };
	size_t size = count_in_flight();
	uint64_t line = 1;
	uint64_t bytes = 0;
	bool ok = true;

	xmlInitParser(); /* before any thread does */
	for (size_t filled = 0, consumed = 0; ok && (consumed < filled || !source.has_ended);) {
		if (filled - consumed < size && !source.has_ended) {
			ok = fill(&source, &ring[filled % size], error);
			if (ok)
				start(&ring[filled++ % size]);
			continue;
		}
		struct block *block = &ring[consumed++ % size];
		const struct tokens *tokens = &block->tokens;
		join(block);
		ok = consume(context, tokens, line, bytes += block->fragment.length) &&
		     (!tokens->fault ||
		      xml_fail(name, line + tokens->lines, tokens->fault, error)) &&
		     signals_check(error);
		line += tokens->lines;
	}
	free_blocks(ring, size);
	free(source.declaration);
	return ok;
}
