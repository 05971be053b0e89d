/*
 * From Xcode 14 on, a leaf's address is one byte too high on both architectures, which would cost
 * perfasm every annotation. Callers are exact, or on arm64 one or two bytes low (Xcode 27 and 12).
 * arm64 instructions are four bytes long, so rounding is right there for every version.
 */
#include "xctrace/unbias.h"

#define ARM_USER_BITS 47

/* For code in no image, such as a JIT's. Old exports name no images at all. */
static enum arch guess_arch(const struct table *table)
{
	for (size_t i = 1; i < table->images.count; i++)
		if (table->images.at[i].arch != ARCH_UNKNOWN)
			return table->images.at[i].arch;
	for (size_t i = 1; i < table->stacks.count; i++)
		if (table_frame(table, &table->stacks.at[i], 0)->address % 4 > 1)
			return ARCH_X86;
	return ARCH_ARM;
}

static enum arch arch_of(const struct table *table, const struct frame *frame, enum arch usual)
{
	enum arch arch = table->images.at[frame->image].arch;

	return arch == ARCH_UNKNOWN ? usual : arch;
}

/* The upper bits of a user address may hold a pointer-authentication code. */
static uint64_t strip_signature(uint64_t address)
{
	bool is_kernel = address >> 55 & 1;

	return is_kernel ? address : address & ((UINT64_C(1) << ARM_USER_BITS) - 1);
}

void unbias_table(struct table *table, bool is_biased)
{
	enum arch usual = guess_arch(table);

	for (size_t i = 1; i < table->stacks.count; i++) {
		struct stack *stack = &table->stacks.at[i];
		const struct frame *leaf = table_frame(table, stack, 0);

		if (arch_of(table, leaf, usual) == ARCH_ARM)
			stack->pc = strip_signature(leaf->address) & ~UINT64_C(3);
		else
			stack->pc = leaf->address - (is_biased && leaf->address);
	}
	for (size_t i = 1; i < table->frames.count; i++) {
		struct frame *frame = &table->frames.at[i];

		if (arch_of(table, frame, usual) == ARCH_ARM)
			frame->address = (strip_signature(frame->address) + 2) & ~UINT64_C(3);
	}
}
