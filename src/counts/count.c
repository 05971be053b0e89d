/*
 * A row holds what a core counted since its previous sample, so the end of every time slice is
 * lost: up to 30 % of bursty work. But the rows also hold the fixed counters, whose true totals
 * the kernel knows. So the rows supply only a ratio, as in events per instruction.
 */
#include "counts/count.h"

#include "util/number.h"

struct ratio {
	const struct tally *tally;
	int column, base;
};

static int find_column(const struct sources *sources, const struct kpep_event *event)
{
	return sources->tally && event ? lineup_find(&sources->tally->columns, event) : -1;
}

static int fixed_column(const struct sources *sources, enum quantity quantity)
{
	const struct kpep *kpep = sources->kpep;

	if (!kpep)
		return -1;
	return find_column(sources,
			   quantity == QUANTITY_CYCLES ? kpep->cycles : kpep->instructions);
}

bool count_is_calibrated(const struct sources *sources)
{
	return sources->has_counters && fixed_column(sources, QUANTITY_CYCLES) >= 0 &&
	       fixed_column(sources, QUANTITY_INSTRUCTIONS) >= 0;
}

static double share(uint64_t part, uint64_t whole)
{
	return whole ? (double)part / (double)whole : 1;
}

/* Children that came and went unseen are taken to be like the rest, as perf does for multiplexing.
 */
static struct count count_accounted(enum quantity quantity, const struct usage *growth)
{
	uint64_t cpu_ns = growth->of[QUANTITY_CPU_TIME];
	struct count count = { COUNT_KNOWN, (double)growth->of[quantity], 1, cpu_ns };

	if (quantity == QUANTITY_CYCLES || quantity == QUANTITY_INSTRUCTIONS)
		count.coverage = share(growth->cycles_ns, cpu_ns);
	else if (quantity != QUANTITY_CPU_TIME && quantity != QUANTITY_WALL_TIME)
		count.coverage = share(growth->faults_ns, cpu_ns);

	if (!cpu_ns && !growth->of[quantity])
		count.state = COUNT_IDLE;
	else if (count.coverage < COUNT_MIN_COVERAGE)
		count.state = COUNT_MISSING;
	else
		count.value /= count.coverage;
	return count;
}

double count_coverage(const struct sources *sources, struct window window)
{
	const struct tally *tally = sources->tally;
	struct usage growth = timeline_growth(sources->timeline, window);
	uint64_t weight = tally_sum(tally, TALLY_WEIGHT, window);

	if (count_is_calibrated(sources)) {
		uint64_t sampled = tally_sum(tally, fixed_column(sources, QUANTITY_INSTRUCTIONS),
					     window);

		return share(sampled, growth.of[QUANTITY_INSTRUCTIONS]) *
		       share(growth.cycles_ns, growth.of[QUANTITY_CPU_TIME]);
	}
	if (tally->unit == WEIGHT_NS)
		return share(weight, growth.of[QUANTITY_CPU_TIME]);
	/* Each overflow stands for one period of its event, whatever the row holds. */
	return tally->trigger >= 0 ? share(tally_sum(tally, tally->trigger, window), weight) : 0;
}

static bool has_enough_rows(const struct ratio *ratio, struct window window)
{
	return tally_sum(ratio->tally, TALLY_ROWS, window) >= COUNT_MIN_ROWS &&
	       tally_sum(ratio->tally, ratio->base, window) > 0;
}

static struct window widen(struct window step, size_t margin, struct window bounds)
{
	return (struct window){ step.first - number_min(margin, step.first - bounds.first),
				number_min(step.last + margin, bounds.last) };
}

/* From the nearest rows that are enough, so that a gap gets its neighbours' ratio. */
static double ratio_near(const struct ratio *ratio, struct window step, struct window bounds)
{
	size_t low = 0;
	size_t high = has_enough_rows(ratio, step) ? 0 : bounds.last - bounds.first;

	while (low < high) {
		size_t margin = low + (high - low) / 2;

		if (has_enough_rows(ratio, widen(step, margin, bounds)))
			high = margin;
		else
			low = margin + 1;
	}
	struct window window = widen(step, low, bounds);
	uint64_t base = tally_sum(ratio->tally, ratio->base, window);
	return base ? share(tally_sum(ratio->tally, ratio->column, window), base) : 0;
}

/*
 * Step by step, as phases of a program differ both in their ratios and in how much they lose. The
 * kernel's figures lag the rows by up to 10 ms; that cancels out, so nothing is clamped.
 */
static double calibrate(const struct event *event, const struct sources *sources,
			struct window window)
{
	enum quantity base = event_counts_cycles(event) ? QUANTITY_CYCLES : QUANTITY_INSTRUCTIONS;
	struct ratio ratio = { sources->tally, find_column(sources, event->native),
			       fixed_column(sources, base) };
	struct window bounds = has_enough_rows(&ratio, window) ? window :
								 timeline_whole(sources->timeline);
	struct usage growth = timeline_growth(sources->timeline, window);
	double sum = 0;

	for (size_t point = window.first; point < window.last; point++) {
		struct window step = { point, point + 1 };
		uint64_t counted = timeline_growth(sources->timeline, step).of[base];

		if (counted)
			sum += (double)counted * ratio_near(&ratio, step, bounds);
	}
	return growth.cycles_ns ? sum / share(growth.cycles_ns, growth.of[QUANTITY_CPU_TIME]) : sum;
}

/* Fixed counters see both modes and configurable ones user mode only. */
static void take_remainder(struct count *count, const struct event *event,
			   const struct sources *sources, struct window window)
{
	struct usage growth = timeline_growth(sources->timeline, window);
	int column = fixed_column(sources, event->quantity);

	if (column < 0) {
		count->state = COUNT_MISSING;
		return;
	}
	double total = count_is_calibrated(sources) ?
			       count_accounted(event->quantity, &growth).value :
			       (double)tally_sum(sources->tally, column, window);
	count->value = total > count->value ? total - count->value : 0;
}

static struct count count_sampled(const struct event *event, const struct sources *sources,
				  struct window window)
{
	struct usage growth = timeline_growth(sources->timeline, window);
	struct count count = { COUNT_MISSING, .cpu_ns = growth.of[QUANTITY_CPU_TIME] };
	int column = find_column(sources, event->native);

	if (column < 0)
		return count;
	count.state = COUNT_KNOWN;
	count.coverage = count_coverage(sources, window);
	count.value = count_is_calibrated(sources) ?
			      calibrate(event, sources, window) :
			      (double)tally_sum(sources->tally, column, window);
	if (!count.cpu_ns && count.value == 0)
		count = (struct count){ COUNT_IDLE, .coverage = 1 };
	else if (count_is_calibrated(sources) &&
		 count_accounted(QUANTITY_CYCLES, &growth).state == COUNT_MISSING)
		count.state = COUNT_MISSING;
	else if (event->source == SOURCE_REMAINDER)
		take_remainder(&count, event, sources, window);
	return count;
}

struct count count_event(const struct event *event, const struct sources *sources,
			 struct window window)
{
	struct usage growth = timeline_growth(sources->timeline, window);

	if (event_needs_xctrace(event))
		return count_sampled(event, sources, window);
	if (event->source == SOURCE_UNSUPPORTED)
		return (struct count){ COUNT_UNSUPPORTED, .coverage = 1 };
	if (event->source == SOURCE_ACCOUNTED)
		return count_accounted(event->quantity, &growth);

	struct count never = count_accounted(QUANTITY_CPU_TIME, &growth);
	never.value = 0;
	return never;
}
