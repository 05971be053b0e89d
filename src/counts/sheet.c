#include "counts/sheet.h"

#include "util/clock.h"

static const struct {
	const char *event, *whole, *unit;
	enum metric_style style;
} shares[] = {
	{ "branch-misses", "branches", "of all branches", METRIC_PERCENT },
	{ "L1-dcache-load-misses", "L1-dcache-loads", "of all L1-dcache accesses", METRIC_PERCENT },
	{ "L1-icache-load-misses", "L1-icache-loads", "of all L1-icache accesses", METRIC_PERCENT },
	{ "LLC-load-misses", "LLC-loads", "of all LL-cache accesses", METRIC_PERCENT },
	{ "dTLB-load-misses", "dTLB-loads", "of all dTLB cache accesses", METRIC_PERCENT },
	{ "iTLB-load-misses", "iTLB-loads", "of all iTLB cache accesses", METRIC_PERCENT },
	{ "cache-misses", "cache-references", "of all cache refs", METRIC_FINE_PERCENT },
	{ "stalled-cycles-frontend", "cycles", "frontend cycles idle", METRIC_PERCENT },
	{ "stalled-cycles-backend", "cycles", "backend cycles idle", METRIC_PERCENT },
};

static bool is_clock(const struct event *event)
{
	return event->generic && event->generic->quantity == QUANTITY_CPU_TIME;
}

/* The count of another event in the same mode, or 0. */
static double partner(const struct sheet *sheet, const char *name, enum event_mode mode)
{
	for (size_t i = 0; i < sheet->rows.count; i++) {
		const struct sheet_row *row = &sheet->rows.at[i];

		if (generic_is(row->event->generic, name) && row->event->mode == mode &&
		    row->count.state == COUNT_KNOWN)
			return row->count.value;
	}
	return 0;
}

/* As in perf, rates appear only beside a clock. */
static double clock_ns(const struct sheet *sheet, const struct sheet_row *own)
{
	for (size_t i = 0; i < sheet->rows.count; i++)
		if (is_clock(sheet->rows.at[i].event) &&
		    sheet->rows.at[i].count.state == COUNT_KNOWN)
			return sheet->rows.at[i].count.value;
	return sheet->is_for_jmh ? (double)own->count.cpu_ns : 0;
}

static struct metric quotient(enum metric_style style, double part, double whole, const char *unit)
{
	return whole > 0 ? (struct metric){ style, part / whole, unit } : (struct metric){ 0 };
}

static struct metric rate(double count, double ns)
{
	static const char *const units[] = { "/sec", "K/sec", "M/sec", "G/sec" };
	struct metric metric = quotient(METRIC_RATE, count * (double)NS_PER_S, ns, units[0]);

	for (size_t i = 1; i < ARRAY_SIZE(units) && metric.value > 1000; i++)
		metric = (struct metric){ METRIC_RATE, metric.value / 1000, units[i] };
	return metric;
}

static struct metric derive(const struct sheet *sheet, const struct sheet_row *row)
{
	const struct event *event = row->event;
	double value = row->count.value;

	if (is_clock(event))
		return quotient(METRIC_RATE, value, (double)sheet->elapsed, "CPUs utilized");
	if (generic_is(event->generic, "cycles"))
		return quotient(METRIC_RATE, value, clock_ns(sheet, row), "GHz");
	if (generic_is(event->generic, "instructions"))
		return quotient(METRIC_RATIO, value, partner(sheet, "cycles", event->mode),
				"insn per cycle");
	for (size_t i = 0; i < ARRAY_SIZE(shares); i++)
		if (generic_is(event->generic, shares[i].event))
			return quotient(shares[i].style, 100 * value,
					partner(sheet, shares[i].whole, event->mode),
					shares[i].unit);
	return rate(value, clock_ns(sheet, row));
}

static struct metric derive_stalls(const struct sheet *sheet, const struct sheet_row *row)
{
	double frontend = partner(sheet, "stalled-cycles-frontend", row->event->mode);
	double backend = partner(sheet, "stalled-cycles-backend", row->event->mode);

	if (!generic_is(row->event->generic, "instructions") || frontend + backend == 0)
		return (struct metric){ 0 };
	return quotient(METRIC_RATIO, frontend > backend ? frontend : backend, row->count.value,
			"stalled cycles per insn");
}

static bool would_mislead_jmh(const struct sheet *sheet, const struct event *event)
{
	bool has_totals = partner(sheet, "cycles", MODE_DEFAULT) > 0 &&
			  partner(sheet, "instructions", MODE_DEFAULT) > 0;

	return sheet->is_for_jmh && event->quantity != QUANTITY_CPU_TIME &&
	       (event->mode == MODE_KERNEL || (event->mode == MODE_USER && has_totals));
}

static void scale(struct sheet_row *row)
{
	const struct count *count = &row->count;
	double coverage = count->coverage < 1 ? count->coverage : 1;

	row->unit = generic_is(row->event->generic, "duration_time") ? "ns" : "";
	row->value = count->value;
	if (is_clock(row->event)) {
		row->unit = "msec";
		row->value /= (double)NS_PER_MS;
		row->decimals = 2;
	}
	row->seen_ns = (uint64_t)((double)count->cpu_ns * coverage);
	row->percent = 100 * coverage;
}

void sheet_complete(struct sheet *sheet)
{
	for (size_t i = 0; i < sheet->rows.count; i++) {
		struct sheet_row *row = &sheet->rows.at[i];

		scale(row);
		if (row->count.state != COUNT_KNOWN || would_mislead_jmh(sheet, row->event))
			continue;
		row->metric = derive(sheet, row);
		row->second_metric = derive_stalls(sheet, row);
	}
}
