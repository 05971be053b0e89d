#include "print/script.h"

#include <stdlib.h>
#include <string.h>

#include "util/clock.h"

#define UNKNOWN "[unknown]"
#define FLUSH_SIZE 65536

/* Lines are put together by hand: printf would take longer than reading the export does. */
struct printer {
	FILE *out;
	const struct profile *profile;
	struct script_style style;
	VECTOR(char) text;
};

static char *reserve(struct printer *printer, size_t length)
{
	size_t end = printer->text.count + length;

	if (end > printer->text.capacity)
		printer->text.at = xgrow(printer->text.at, &printer->text.capacity, end, 1);
	printer->text.count = end;
	return printer->text.at + end - length;
}

static void pad(struct printer *printer, size_t length, size_t width, char filler)
{
	if (length < width)
		memset(reserve(printer, width - length), filler, width - length);
}

static inline void put(struct printer *printer, const char *text)
{
	size_t length = strlen(text);

	memcpy(reserve(printer, length), text,
	       length); /* NOLINT(bugprone-not-null-terminated-result) */
}

/* Right-aligned. Returns the number of digits. */
static inline size_t put_number(struct printer *printer, uint64_t number, unsigned base,
				size_t width, char filler)
{
	char digits[20];
	size_t length = 0;

	do
		digits[sizeof(digits) - ++length] = "0123456789abcdef"[number % base];
	while (number /= base);
	pad(printer, length, width, filler);
	memcpy(reserve(printer, length), digits + sizeof(digits) - length, length);
	return length;
}

static bool shows(const struct printer *printer, unsigned fields)
{
	return (printer->style.fields & fields) == fields;
}

static void put_ids(struct printer *printer, const struct thread *thread)
{
	if (shows(printer, FIELD_PID) && thread->pid == TABLE_UNKNOWN)
		put(printer, "   -1");
	else if (shows(printer, FIELD_PID))
		put_number(printer, (uint64_t)thread->pid, 10, 5, ' ');
	if (shows(printer, FIELD_PID | FIELD_TID)) {
		put(printer, "/");
		pad(printer, put_number(printer, thread->tid, 10, 0, ' '), 5, ' ');
	} else if (shows(printer, FIELD_TID)) {
		put_number(printer, thread->tid, 10, 5, ' ');
	}
	if (printer->style.fields & (FIELD_PID | FIELD_TID))
		put(printer, " ");
}

/* As on Linux, the main thread goes by the name of its program. */
static void put_comm(struct printer *printer, const struct thread *thread)
{
	bool is_main = !*thread->name || strcmp(thread->name, "Main Thread") == 0;
	const char *comm = is_main ? thread->process : thread->name;

	comm = *comm ? comm : UNKNOWN;
	if (printer->style.hides_call_chains)
		pad(printer, strlen(comm), 16, ' ');
	put(printer, comm);
	put(printer, " ");
}

static void put_time(struct printer *printer, uint64_t ns)
{
	put_number(printer, ns / NS_PER_S, 10, 5, ' ');
	put(printer, ".");
	if (printer->style.has_nanoseconds)
		put_number(printer, ns % NS_PER_S, 10, 9, '0');
	else
		put_number(printer, ns % NS_PER_S / NS_PER_US, 10, 6, '0');
	put(printer, ": ");
}

static void put_head(struct printer *printer, const struct row *row, const char *event)
{
	const struct thread *thread = &printer->profile->table->threads.at[row->thread];

	if (shows(printer, FIELD_COMM))
		put_comm(printer, thread);
	put_ids(printer, thread);
	if (shows(printer, FIELD_CPU) && row->core == TABLE_UNKNOWN) {
		put(printer, "[-01] ");
	} else if (shows(printer, FIELD_CPU)) {
		put(printer, "[");
		put_number(printer, (uint64_t)row->core, 10, 3, '0');
		put(printer, "] ");
	}
	if (shows(printer, FIELD_TIME))
		put_time(printer, row->time);
	if (shows(printer, FIELD_PERIOD)) {
		put_number(printer, row->weight, 10, 10, ' ');
		put(printer, " ");
	}
	if (shows(printer, FIELD_EVENT)) {
		put(printer, event);
		put(printer, ": ");
	}
}

/* perfasm takes a line's last " (" for the start of the library. */
static void put_library(struct printer *printer, const char *path)
{
	size_t start = printer->text.count;

	put(printer, path);
	if (printer->profile->is_for_jmh)
		for (const char *found = path; (found = strstr(found, " (")); found++)
			printer->text.at[start + (size_t)(found - path)] = '_';
}

static void put_place(struct printer *printer, uint64_t address, const struct frame *frame)
{
	const char *path = printer->profile->table->images.at[frame->image].path;

	put_number(printer, address, 16, 16, ' ');
	if (shows(printer, FIELD_SYM)) {
		put(printer, " ");
		put(printer, frame->symbol ? frame->symbol : UNKNOWN);
	}
	if (shows(printer, FIELD_DSO)) {
		put(printer, " (");
		put_library(printer, path ? path : UNKNOWN);
		put(printer, ")");
	}
}

/* As in perf, the addresses of a chain count from the start of their library. */
static void put_chain(struct printer *printer, const struct stack *stack)
{
	const struct table *table = printer->profile->table;

	for (size_t level = 0; level < stack->depth; level++) {
		const struct frame *frame = table_frame(table, stack, level);
		uint64_t address = level ? frame->address : stack->pc;
		uint64_t base = table->images.at[frame->image].base;

		put(printer, "\n\t");
		put_place(printer, address >= base ? address - base : address, frame);
	}
	put(printer, "\n");
}

static void put_sample(struct printer *printer, const struct row *row, const char *event)
{
	const struct table *table = printer->profile->table;
	const struct stack *stack = &table->stacks.at[row->stack];

	put_head(printer, row, event);
	if (shows(printer, FIELD_IP) && printer->style.hides_call_chains) {
		put(printer, " ");
		put_place(printer, stack->pc,
			  row->stack ? table_frame(table, stack, 0) : table->frames.at);
	} else if (shows(printer, FIELD_IP)) {
		put_chain(printer, stack);
	}
	put(printer, "\n");
}

static void flush(struct printer *printer)
{
	fwrite(printer->text.at, 1, printer->text.count, printer->out);
	printer->text.count = 0;
}

void script_print(FILE *out, const struct profile *profile, const struct script_style *style)
{
	struct printer printer = { out, profile, *style };
	const struct table *table = profile->table;

	printer.style.hides_call_chains |= !profile->has_call_chains;
	printer.text.at = xgrow(NULL, &printer.text.capacity, FLUSH_SIZE, 1);
	/*
	 * perfasm takes the first line's time for the start of the fork, but xctrace starts seconds
	 * before any sample. A line of an event that was not asked for sets the time and no more.
	 */
	if (profile->is_for_jmh && printer.style.hides_call_chains)
		put_sample(&printer, &(struct row){ 0 }, "dummy");
	for (size_t i = 0; i < table->rows.count && !ferror(out); i++) {
		put_sample(&printer, &table->rows.at[i], profile->event);
		if (printer.text.count >= FLUSH_SIZE)
			flush(&printer);
	}
	flush(&printer);
	free(printer.text.at);
}
