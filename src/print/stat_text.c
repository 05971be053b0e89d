#include "print/stat.h"

#include <locale.h>

#include "util/clock.h"

#define COUNT_WIDTH 18
#define UNIT_WIDTH 4
#define NAME_WIDTH 32
#define UNCOUNTED_NAME_WIDTH 25
#define METRIC_WIDTH 35
#define SECOND_METRIC_INDENT 49
#define INTERVALS_PER_HEADER 25

static void print_metric(FILE *out, const struct metric *metric)
{
	static const char *const signs[] = { [METRIC_RATE] = "",
					     [METRIC_RATIO] = " ",
					     [METRIC_PERCENT] = "%",
					     [METRIC_FINE_PERCENT] = " %" };
	int decimals = stat_metric_decimals(metric);

	if (metric->style == METRIC_NONE) {
		fprintf(out, "%*s", METRIC_WIDTH, "");
		return;
	}
	int used = fprintf(out, " # %*.*f%s ", decimals + 5, decimals, metric->value,
			   signs[metric->style]);
	fprintf(out, "%-*s", used < METRIC_WIDTH ? METRIC_WIDTH - used : 0, metric->unit);
}

static void print_row(FILE *out, const char *stamp, const struct sheet_row *row)
{
	const char *placeholder = stat_placeholder(row);
	const char *gap = *stamp ? " " : "";

	fprintf(out, "%s%s", stamp, gap);
	if (placeholder)
		fprintf(out, "%*s", COUNT_WIDTH, placeholder);
	else
		fprintf(out, "%'*.*f", COUNT_WIDTH, row->decimals, row->value);
	fprintf(out, " %-*s %-*s", UNIT_WIDTH, row->unit,
		placeholder ? UNCOUNTED_NAME_WIDTH : NAME_WIDTH, row->event->name);
	print_metric(out, &row->metric);
	if (row->second_metric.style != METRIC_NONE) {
		fprintf(out, "\n%s%s%*s", stamp, gap, SECOND_METRIC_INDENT, "");
		print_metric(out, &row->second_metric);
	}
	if (row->percent < 99.995)
		fprintf(out, "  (%.2f%%)", row->percent);
	fputc('\n', out);
}

static void print_interval(struct stat_printer *printer, const char *stamp,
			   const struct sheet *sheet)
{
	if (printer->intervals++ % INTERVALS_PER_HEADER == 0)
		fputs("#           time             counts unit events\n", printer->out);
	setlocale(LC_NUMERIC, printer->locale);
	for (size_t i = 0; i < sheet->rows.count; i++)
		print_row(printer->out, stamp, &sheet->rows.at[i]);
	setlocale(LC_NUMERIC, "C");
}

static void print_seconds(FILE *out, uint64_t ns, const char *label)
{
	fprintf(out, " %17.9f seconds %s\n", (double)ns / (double)NS_PER_S, label);
}

static void print_total(struct stat_printer *printer, const char *title, const struct sheet *sheet,
			const struct stat_times *times)
{
	FILE *out = printer->out;

	setlocale(LC_NUMERIC, printer->locale);
	fprintf(out, "\n Performance counter stats for '%s':\n\n", title);
	for (size_t i = 0; i < sheet->rows.count; i++)
		print_row(out, "", &sheet->rows.at[i]);
	fputc('\n', out);
	print_seconds(out, times->elapsed, "time elapsed");
	fputc('\n', out);
	if (times->has_cpu_times) {
		print_seconds(out, times->user, "user");
		print_seconds(out, times->system, "sys");
		fputs("\n\n", out);
	}
	setlocale(LC_NUMERIC, "C");
}

const struct stat_layout stat_text = { print_interval, print_total, "" };
