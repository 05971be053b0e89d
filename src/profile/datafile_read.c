#include "profile/datafile.h"

#include <limits.h>
#include <stdlib.h>

#include "util/number.h"

#define MAX_TEXT (1 << 24)

struct source {
	FILE *stream;
	struct table *table;
	uint64_t hash;
	uint64_t time;
	bool is_damaged; /* from then on everything reads as 0 */
	VECTOR(char) text;
};

static uint8_t get_byte(struct source *source)
{
	int byte = source->is_damaged ? EOF : getc_unlocked(source->stream);

	if (byte == EOF) {
		source->is_damaged = true;
		return 0;
	}
	source->hash = number_hash(source->hash, (uint8_t)byte);
	return (uint8_t)byte;
}

static uint64_t get_number(struct source *source, uint64_t min, uint64_t max)
{
	uint64_t number = 0;
	uint8_t byte = 0x80;

	for (unsigned shift = 0; byte & 0x80 && shift < 64; shift += 7) {
		byte = get_byte(source);
		number |= (uint64_t)(byte & 0x7f) << shift;
	}
	source->is_damaged |= byte & 0x80 || number < min || number > max;
	return source->is_damaged ? 0 : number;
}

static uint64_t get_any(struct source *source)
{
	return get_number(source, 0, UINT64_MAX);
}

/* `min` is 1 where "none" will not do. */
static uint32_t get_index(struct source *source, uint64_t min, size_t count)
{
	return (uint32_t)get_number(source, min, count - 1);
}

static const char *get_text(struct source *source, const char *if_empty)
{
	size_t length = get_number(source, 0, MAX_TEXT);

	source->text.count = 0;
	while (source->text.count < length && !source->is_damaged)
		VECTOR_PUSH(source->text, (char)get_byte(source));
	if (!source->text.count)
		return if_empty;
	return intern_name(source->table->names, source->text.at, source->text.count);
}

static void read_image(struct source *source)
{
	struct image image = { .path = get_text(source, NULL) };

	image.base = get_any(source);
	VECTOR_PUSH(source->table->images, image);
}

static void read_frame(struct source *source)
{
	struct frame frame = { .address = get_any(source) };

	frame.symbol = get_text(source, NULL);
	frame.image = get_index(source, 0, source->table->images.count);
	VECTOR_PUSH(source->table->frames, frame);
}

static void read_stack(struct source *source)
{
	struct table *table = source->table;
	struct stack stack = { .pc = get_any(source), .first = (uint32_t)table->chain.count };

	stack.depth = (uint32_t)get_number(source, 1, UINT32_MAX - table->chain.count);
	for (uint32_t level = 0; level < stack.depth && !source->is_damaged; level++)
		VECTOR_PUSH(table->chain, get_index(source, 1, table->frames.count));
	VECTOR_PUSH(table->stacks, stack);
}

static void read_thread(struct source *source)
{
	struct thread thread = { .tid = get_any(source) };

	thread.pid = (int)((int64_t)get_number(source, 0, INT_MAX + UINT64_C(1)) - 1);
	thread.name = get_text(source, "");
	thread.process = get_text(source, "");
	VECTOR_PUSH(source->table->threads, thread);
}

static void read_sample(struct source *source)
{
	struct table *table = source->table;
	struct row row = { .time = source->time += get_any(source), .is_running = true };

	row.weight = get_any(source);
	row.thread = get_index(source, 0, table->threads.count);
	row.stack = get_index(source, 1, table->stacks.count);
	row.core = (int16_t)((int)get_number(source, 0, INT16_MAX + 1) - 1);
	VECTOR_PUSH(table->rows, row);
}

static void read_body(struct source *source, struct profile *profile)
{
	static void (*const readers[])(struct source *) = {
		[RECORD_IMAGE] = read_image,   [RECORD_FRAME] = read_frame,
		[RECORD_STACK] = read_stack,   [RECORD_THREAD] = read_thread,
		[RECORD_SAMPLE] = read_sample,
	};
	uint64_t flags = get_any(source);
	uint64_t record;

	profile->has_call_chains = flags & DATAFILE_CALL_CHAINS;
	profile->is_for_jmh = flags & DATAFILE_FOR_JMH;
	profile->event = get_text(source, "");
	while ((record = get_number(source, RECORD_IMAGE, RECORD_END)) && record != RECORD_END)
		readers[record](source);
	get_number(source, source->hash, source->hash);
	source->is_damaged |= getc(source->stream) != EOF;
}

bool datafile_read(FILE *stream, const char *name, struct profile *profile, struct error *error)
{
	struct source source = { .stream = stream, .table = profile->table, .hash = HASH_START };

	table_init(profile->table);
	for (const char *magic = DATAFILE_MAGIC; *magic; magic++)
		if (get_byte(&source) != (uint8_t)*magic)
			return FAIL(
				error, ERROR_FAILED,
				"%s is neither a file of 'xperf-shim record' nor an xctrace export",
				name);
	uint64_t version = get_number(&source, 1, UINT64_MAX);
	if (version > DATAFILE_VERSION)
		return FAIL(error, ERROR_FAILED,
			    "%s is in format %llu, from a later xperf-shim; upgrade to read it",
			    name, (unsigned long long)version);
	read_body(&source, profile);
	free(source.text.at);
	return !source.is_damaged ||
	       FAIL(error, ERROR_FAILED, "%s is cut short or damaged; record it again", name);
}
