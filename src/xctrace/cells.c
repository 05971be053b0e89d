#include "xctrace/cells.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "util/number.h"

/* Names exist only in `fmt`: "Main Thread  0xd43ff (a.out, pid: 1512)", later "... (0xd43ff) (". */
#define THREAD_LABEL "(?s)^(.*?) *\\(?0x[[:xdigit:]]+\\)?(?: \\(.*, pid: -?\\d+\\))?\\z"
#define PROCESS_LABEL "(?s)^(.*) \\((\\d+)\\)\\z"
/* Before Xcode 14.3 only the leaf has a name: "read <arrow> (8 other frames)". */
#define STACK_LABEL "(?s)^(.*?)(?: \\S+ \\(\\d+ other frames?\\))?\\z"

#define NO_PID UINT64_MAX

void cells_init(struct cells *cells, struct table *table)
{
	*cells = (struct cells){
		.table = table,
		.thread_label = regex_new(THREAD_LABEL),
		.process_label = regex_new(PROCESS_LABEL),
		.stack_label = regex_new(STACK_LABEL),
	};
}

void cells_free(struct cells *cells)
{
	regex_free(cells->thread_label);
	regex_free(cells->process_label);
	regex_free(cells->stack_label);
	free(cells->pending.at);
}

static bool span_starts(struct span span, const char *prefix)
{
	return span.length >= strlen(prefix) && memcmp(span.at, prefix, strlen(prefix)) == 0;
}

static const char *skip_blanks(const char *next, const char *end)
{
	while (next < end && (unsigned char)*next <= ' ')
		next++;
	return next;
}

static bool parse_hex(struct span span, uint64_t *value)
{
	return span_starts(span, "0x") &&
	       number_scan(span.at + 2, span.at + span.length, 16, value) == span.at + span.length;
}

static bool parse_decimal(struct span text, uint64_t *value)
{
	const char *end = text.at + text.length;
	const char *rest = number_scan(skip_blanks(text.at, end), end, 10, value);

	return rest && skip_blanks(rest, end) == end;
}

static const char *keep_name(struct cells *cells, struct span span)
{
	return span.length ? intern_name(cells->table->names, span.at, span.length) : "";
}

/* Unknown code gets a hexadecimal name, which is not even its address. */
static const char *keep_symbol(struct cells *cells, struct span name)
{
	uint64_t address;

	return name.length && !parse_hex(name, &address) ? keep_name(cells, name) : NULL;
}

/* The name in a label, or all of a label of another form. */
static struct span match_label(struct regex *pattern, struct span label)
{
	if (label.at && regex_find(pattern, label.at, label.length))
		label.at = regex_span(pattern, 1, &label.length);
	return label;
}

/* A process may lack its <pid>. */
static void open_process(struct cells *cells, struct cell *cell, struct span label)
{
	struct span name = match_label(cells->process_label, label);
	struct span pid;

	cell->name = keep_name(cells, name);
	cell->number = NO_PID;
	if (name.length != label.length) {
		pid.at = regex_span(cells->process_label, 2, &pid.length);
		parse_decimal(pid, &cell->number);
	}
}

static void open_binary(struct cells *cells, struct cell *cell, const struct span *attributes)
{
	struct span path =
		attributes[attributes[ATTRIBUTE_PATH].length ? ATTRIBUTE_PATH : ATTRIBUTE_NAME];
	struct image image = { .path = path.length ? keep_name(cells, path) : NULL };

	parse_hex(attributes[ATTRIBUTE_LOAD_ADDR], &image.base);
	if (span_starts(attributes[ATTRIBUTE_ARCH], "arm"))
		image.arch = ARCH_ARM;
	else if (span_starts(attributes[ATTRIBUTE_ARCH], "x86"))
		image.arch = ARCH_X86;
	cell->part = cells->table->images.count;
	VECTOR_PUSH(cells->table->images, image);
}

bool cells_open(struct cells *cells, struct cell *cell, const struct span *attributes)
{
	struct span label = attributes[ATTRIBUTE_FMT];

	cell->first_frame = cells->pending.count;
	switch (cell->tag) {
	case TAG_THREAD:
		cell->name = keep_name(cells, match_label(cells->thread_label, label));
		return true;
	case TAG_PROCESS:
		open_process(cells, cell, label);
		return true;
	case TAG_BINARY:
		open_binary(cells, cell, attributes);
		return true;
	case TAG_FRAME:
		cell->name = keep_symbol(cells, attributes[ATTRIBUTE_NAME]);
		return !attributes[ATTRIBUTE_ADDR].at ||
		       parse_hex(attributes[ATTRIBUTE_ADDR], &cell->number);
	case TAG_BACKTRACE:
		cell->name = keep_symbol(cells, match_label(cells->stack_label, label));
		return true;
	default:
		return true;
	}
}

static uint32_t add_frame(struct cells *cells, struct frame frame)
{
	VECTOR_PUSH(cells->table->frames, frame);
	return (uint32_t)cells->table->frames.count - 1;
}

static uint32_t add_thread(struct cells *cells, struct thread thread)
{
	VECTOR_PUSH(cells->table->threads, thread);
	return (uint32_t)cells->table->threads.count - 1;
}

static void adopt_addresses(struct cells *cells, struct cell *stack, uint64_t list)
{
	for (uint64_t i = 1; i <= cells->table->numbers.at[list]; i++) {
		struct frame frame = { .address = cells->table->numbers.at[list + i] };

		if (cells->pending.count == stack->first_frame)
			frame.symbol = stack->name;
		if (frame.address)
			VECTOR_PUSH(cells->pending, add_frame(cells, frame));
		else /* only Xcode 12 and raw samples end in 0, and neither is biased */
			cells->is_unbiased = true;
	}
}

static bool is_stack(enum tag tag)
{
	return tag == TAG_BACKTRACE || tag == TAG_TAGGED_BACKTRACE || tag == TAG_RAW_BACKTRACE;
}

void cells_adopt(struct cells *cells, struct cell *parent, enum tag tag, uint64_t value)
{
	enum tag outer = parent->tag;

	if (tag == TAG_FRAME && is_stack(outer))
		VECTOR_PUSH(cells->pending, (uint32_t)value);
	else if (tag == TAG_ADDRESSES && is_stack(outer))
		adopt_addresses(cells, parent, value);
	else if ((tag == TAG_TID && outer == TAG_THREAD) ||
		 (tag == TAG_PID && outer == TAG_PROCESS) ||
		 (tag == TAG_ADDRESS && outer == TAG_RAW_BACKTRACE))
		parent->number = value;
	else if ((tag == TAG_BINARY && outer == TAG_FRAME) ||
		 (tag == TAG_PROCESS && outer == TAG_THREAD) ||
		 (tag == TAG_BACKTRACE && outer == TAG_TAGGED_BACKTRACE))
		parent->part = value;
}

/* A raw sample gives its leaf after its callers, and may list it among them as well. */
static void add_raw_leaf(struct cells *cells, const struct cell *cell)
{
	struct table *table = cells->table;

	cells->is_unbiased = true;
	if (cells->pending.count == cell->first_frame ||
	    table->frames.at[cells->pending.at[cell->first_frame]].address != cell->number)
		VECTOR_PUSH(table->chain,
			    add_frame(cells, (struct frame){ .address = cell->number }));
}

/* Xcode 26.4 wraps a <backtrace> in the tagged one; Xcode 27 puts the frames right in it. */
static uint64_t close_stack(struct cells *cells, const struct cell *cell)
{
	struct table *table = cells->table;
	struct stack stack = { .first = (uint32_t)table->chain.count };

	if (cell->number)
		add_raw_leaf(cells, cell);
	for (size_t i = cell->first_frame; i < cells->pending.count; i++)
		VECTOR_PUSH(table->chain, cells->pending.at[i]);
	cells->pending.count = cell->first_frame;
	stack.depth = (uint32_t)table->chain.count - stack.first;
	if (!stack.depth)
		return cell->part;
	VECTOR_PUSH(table->stacks, stack);
	return table->stacks.count - 1;
}

static bool close_list(struct table *table, struct span text, uint64_t *list)
{
	const char *end = text.at + text.length;
	uint64_t number;

	*list = table->numbers.count;
	VECTOR_PUSH(table->numbers, 0);
	for (const char *next = text.at; (next = skip_blanks(next, end)) < end;) {
		next = number_scan(next, end, 10, &number);
		if (!next)
			return false;
		VECTOR_PUSH(table->numbers, number);
		table->numbers.at[*list]++;
	}
	return true;
}

/* A process is kept as a thread without a tid. */
static uint64_t close_task(struct cells *cells, const struct cell *cell)
{
	if (cell->tag == TAG_PROCESS) {
		int pid = cell->number <= INT_MAX ? (int)cell->number : TABLE_UNKNOWN;

		return add_thread(cells, (struct thread){ 0, "", cell->name, pid });
	}
	struct thread thread = cells->table->threads.at[cell->part];
	thread.tid = cell->number;
	thread.name = cell->name;
	return add_thread(cells, thread);
}

bool cells_close(struct cells *cells, const struct cell *cell, struct span text, uint64_t *value)
{
	const char *end = text.at + text.length;

	*value = cell->part;
	if (cell->tag >= TAG_ADDRESS)
		return parse_decimal(text, value);
	if (cell->tag == TAG_COUNTERS || cell->tag == TAG_ADDRESSES)
		return close_list(cells->table, text, value);
	if (cell->tag == TAG_STATE) {
		text.at = skip_blanks(text.at, end);
		*value = span_starts((struct span){ text.at, (size_t)(end - text.at) }, "Running");
	} else if (cell->tag == TAG_FRAME) {
		*value = add_frame(cells, (struct frame){ cell->number, cell->name,
							  (uint32_t)cell->part });
	} else if (cell->tag == TAG_THREAD || cell->tag == TAG_PROCESS) {
		*value = close_task(cells, cell);
	} else if (is_stack(cell->tag)) {
		*value = close_stack(cells, cell);
	}
	return true;
}

uint32_t cells_join(struct cells *cells, uint32_t thread, uint32_t process)
{
	struct thread *threads = cells->table->threads.at;

	if (!thread)
		return process;
	if (process && threads[thread].pid == TABLE_UNKNOWN) {
		threads[thread].pid = threads[process].pid;
		threads[thread].process = threads[process].process;
	}
	return thread;
}
