#include "profile/datafile.h"

#include <stdlib.h>
#include <string.h>

#include "util/number.h"

/* Maps the table's indexes to the file's. Only what a sample uses is written, at its first use. */
struct numbering {
	uint32_t *of;
	uint32_t count;
};

struct writer {
	FILE *stream;
	const struct profile *profile;
	uint64_t size, hash;
	struct numbering images, frames, stacks, threads;
};

static void put_byte(struct writer *writer, uint8_t byte)
{
	putc_unlocked(byte, writer->stream);
	writer->hash = number_hash(writer->hash, byte);
	writer->size++;
}

static void put_number(struct writer *writer, uint64_t number)
{
	for (; number > 0x7f; number >>= 7)
		put_byte(writer, (uint8_t)(number | 0x80));
	put_byte(writer, (uint8_t)number);
}

static void put_bytes(struct writer *writer, const char *text)
{
	for (; *text; text++)
		put_byte(writer, (uint8_t)*text);
}

static void put_text(struct writer *writer, const char *text)
{
	put_number(writer, text ? strlen(text) : 0);
	put_bytes(writer, text ? text : "");
}

static bool is_new(struct numbering *numbering, uint32_t index)
{
	if (!index || numbering->of[index])
		return false;
	numbering->of[index] = ++numbering->count;
	return true;
}

static void define_frame(struct writer *writer, uint32_t index)
{
	const struct table *table = writer->profile->table;
	const struct frame *frame = &table->frames.at[index];

	if (!is_new(&writer->frames, index))
		return;
	if (is_new(&writer->images, frame->image)) {
		put_number(writer, RECORD_IMAGE);
		put_text(writer, table->images.at[frame->image].path);
		put_number(writer, table->images.at[frame->image].base);
	}
	put_number(writer, RECORD_FRAME);
	put_number(writer, frame->address);
	put_text(writer, frame->symbol);
	put_number(writer, writer->images.of[frame->image]);
}

static void define_stack(struct writer *writer, uint32_t index)
{
	const struct table *table = writer->profile->table;
	const struct stack *stack = &table->stacks.at[index];
	const uint32_t *chain = table->chain.at + stack->first;
	uint32_t depth = writer->profile->has_call_chains ? stack->depth : 1;

	if (!is_new(&writer->stacks, index))
		return;
	for (uint32_t level = 0; level < depth; level++)
		define_frame(writer, chain[level]);
	put_number(writer, RECORD_STACK);
	put_number(writer, stack->pc);
	put_number(writer, depth);
	for (uint32_t level = 0; level < depth; level++)
		put_number(writer, writer->frames.of[chain[level]]);
}

static void define_thread(struct writer *writer, uint32_t index)
{
	const struct thread *thread = &writer->profile->table->threads.at[index];

	if (!is_new(&writer->threads, index))
		return;
	put_number(writer, RECORD_THREAD);
	put_number(writer, thread->tid);
	put_number(writer, (uint64_t)thread->pid + 1);
	put_text(writer, thread->name);
	put_text(writer, thread->process);
}

static void put_sample(struct writer *writer, const struct row *row, uint64_t previous_time)
{
	define_thread(writer, row->thread);
	define_stack(writer, row->stack);
	put_number(writer, RECORD_SAMPLE);
	put_number(writer, row->time - previous_time);
	put_number(writer, row->weight);
	put_number(writer, writer->threads.of[row->thread]);
	put_number(writer, writer->stacks.of[row->stack]);
	put_number(writer, (uint64_t)row->core + 1);
}

uint64_t datafile_write(FILE *stream, const struct profile *profile)
{
	const struct table *table = profile->table;
	struct writer writer = {
		.stream = stream,
		.profile = profile,
		.hash = HASH_START,
		.images.of = xcalloc(table->images.count, sizeof(uint32_t)),
		.frames.of = xcalloc(table->frames.count, sizeof(uint32_t)),
		.stacks.of = xcalloc(table->stacks.count, sizeof(uint32_t)),
		.threads.of = xcalloc(table->threads.count, sizeof(uint32_t)),
	};

	put_bytes(&writer, DATAFILE_MAGIC);
	put_number(&writer, DATAFILE_VERSION);
	put_number(&writer, (profile->has_call_chains ? DATAFILE_CALL_CHAINS : 0U) |
				    (profile->is_for_jmh ? DATAFILE_FOR_JMH : 0U));
	put_text(&writer, profile->event);
	for (size_t i = 0; i < table->rows.count; i++)
		put_sample(&writer, &table->rows.at[i], i ? table->rows.at[i - 1].time : 0);
	put_number(&writer, RECORD_END);
	put_number(&writer, writer.hash);
	free(writer.images.of);
	free(writer.frames.of);
	free(writer.stacks.of);
	free(writer.threads.of);
	return writer.size;
}
