#include "print/stat.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "util/regex.h"

/* Unlike perf, which would let the name shift the fields. */
static void print_name(const struct stat_printer *printer, const char *name)
{
	if (!strstr(name, printer->separator) && !strchr(name, '"')) {
		fputs(name, printer->out);
		return;
	}
	char *doubled = regex_replace("\"", name, "\"\"");
	fprintf(printer->out, "\"%s\"", doubled);
	free(doubled);
}

static void print_metric(const struct stat_printer *printer, const struct metric *metric)
{
	if (metric->style == METRIC_NONE)
		fprintf(printer->out, "%s\n", printer->separator);
	else
		fprintf(printer->out, "%.*f%s%s\n", stat_metric_decimals(metric), metric->value,
			printer->separator, metric->unit);
}

static void print_row(const struct stat_printer *printer, const char *stamp,
		      const struct sheet_row *row)
{
	const char *placeholder = stat_placeholder(row);
	const char *next = printer->separator;
	FILE *out = printer->out;

	fprintf(out, "%s%s", stamp, *stamp ? next : "");
	if (placeholder)
		fputs(placeholder, out);
	else
		fprintf(out, "%.*f", row->decimals, row->value);
	fprintf(out, "%s%s%s", next, row->unit, next);
	print_name(printer, row->event->name);
	fprintf(out, "%s%" PRIu64 "%s%.2f%s", next, row->seen_ns, next, row->percent, next);
	print_metric(printer, &row->metric);
	if (row->second_metric.style != METRIC_NONE) {
		fprintf(out, "%s%s%s%s%s%s", stamp, *stamp ? next : "", next, next, next, next);
		print_metric(printer, &row->second_metric);
	}
}

static void print_interval(struct stat_printer *printer, const char *stamp,
			   const struct sheet *sheet)
{
	for (size_t i = 0; i < sheet->rows.count; i++)
		print_row(printer, stamp, &sheet->rows.at[i]);
}

static void print_total(struct stat_printer *printer, const char *title, const struct sheet *sheet,
			const struct stat_times *times)
{
	print_interval(printer, "", sheet);
}

const struct stat_layout stat_csv = { print_interval, print_total, "# " };
