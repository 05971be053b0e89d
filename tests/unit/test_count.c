#include <criterion/criterion.h>

#include "counts/count.h"
#include "fixtures.h"

#define STEP_NS 1000
#define STEP_INSTRUCTIONS 8000
#define STEP_CYCLES 2000

static struct outcome outcome;

/* A step in which the kernel counts the same as ever, and each row holds these. */
static void add_step(int rows, uint64_t instructions, uint64_t branches)
{
	struct table *table = &outcome.trace.table;
	struct usage step = { .of = { [QUANTITY_CPU_TIME] = STEP_NS,
				      [QUANTITY_WALL_TIME] = STEP_NS,
				      [QUANTITY_CYCLES] = STEP_CYCLES,
				      [QUANTITY_INSTRUCTIONS] = STEP_INSTRUCTIONS },
			      .cycles_ns = STEP_NS };

	usage_add(&step, &outcome.timeline.points.at[outcome.timeline.points.count - 1], 1);
	VECTOR_PUSH(outcome.timeline.points, step);
	for (int i = 0; i < rows; i++) {
		const uint64_t values[] = { 4, 50, instructions, branches, 10 };

		VECTOR_PUSH(table->rows,
			    (struct row){ .time = step.of[QUANTITY_WALL_TIME] - 1,
					  .counters = (uint32_t)table->numbers.count });
		for (size_t j = 0; j < ARRAY_SIZE(values); j++)
			VECTOR_PUSH(table->numbers, values[j]);
	}
}

static void begin(void)
{
	static const struct toc_table timer;
	const struct kpep *chip = fixture_chip();

	table_init(&outcome.trace.table);
	outcome.trace.entry = &timer;
	outcome.trace.columns = (struct lineup){ { chip->cycles, chip->instructions,
						   kpep_find(chip, "INST_BRANCH"),
						   kpep_find(chip, "MAP_STALL") },
						 4 };
	VECTOR_PUSH(outcome.timeline.points, (struct usage){ 0 });
}

static struct count measure(const char *name, size_t first, size_t last)
{
	struct events events = fixture_events(name);
	struct tally tally;
	struct sources sources = { &outcome.timeline, &tally, fixture_chip(), true };

	tally_build(&tally, &outcome, fixture_chip());
	struct count count = count_event(events.at, &sources, (struct window){ first, last });
	tally_free(&tally);
	events_free(&events);
	return count;
}

TestSuite(count, .init = begin);

Test(count, each_step_is_scaled_by_its_own_loss)
{
	add_step(20, 400, 40);
	add_step(20, 100, 50);
	struct count count = measure("branches", 0, 2);
	cr_expect_float_eq(count.value, 800 + 4000, 1e-6);
	cr_expect_float_eq(count.coverage, 0.625, 1e-9);
}

Test(count, stalls_are_scaled_by_cycles)
{
	add_step(20, 400, 40);
	cr_expect_float_eq(measure("stalled-cycles-backend", 0, 1).value, STEP_CYCLES / 5.0, 1e-6);
}

Test(count, a_gap_takes_the_nearest_ratio)
{
	add_step(20, 400, 40);
	for (int i = 0; i < 4; i++)
		add_step(0, 0, 0);
	add_step(20, 400, 200);
	struct count gap = measure("branches", 1, 3);
	cr_expect_eq(gap.state, COUNT_KNOWN);
	cr_expect_float_eq(gap.value, 2 * 800, 1e-6);
	cr_expect_float_eq(gap.coverage, 0, 1e-9);
	cr_expect_float_eq(measure("branches", 3, 5).value, 2 * 4000, 1e-6);
}

Test(count, rows_ahead_of_the_kernel_are_not_clamped)
{
	add_step(20, 800, 80);
	cr_expect_float_eq(measure("branches", 0, 1).value, 800, 1e-6);
}

Test(count, an_event_that_was_not_recorded_is_missing)
{
	add_step(20, 400, 40);
	cr_expect_eq(measure("L1-dcache-loads", 0, 1).state, COUNT_MISSING);
}
