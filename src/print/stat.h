/* The layouts of `perf stat` 6.1. Later versions rename cycles, which costs JMH its IPC. */
#ifndef XPERF_PRINT_STAT_H
#define XPERF_PRINT_STAT_H

#include <stdio.h>

#include "counts/sheet.h"

struct stat_printer {
	FILE *out;
	const struct stat_layout *layout;
	const char *separator;
	const char *locale; /* of numbers in the text layout; "" is the user's */
	unsigned intervals; /* printed so far */
};

struct stat_times {
	uint64_t elapsed;
	bool has_cpu_times;
	uint64_t user, system;
};

struct stat_layout {
	/* `stamp` is the end of the interval, as text. */
	void (*interval)(struct stat_printer *printer, const char *stamp,
			 const struct sheet *sheet);
	void (*total)(struct stat_printer *printer, const char *title, const struct sheet *sheet,
		      const struct stat_times *times);
	/* Goes before a note on the same stream, so that a parser can skip it. */
	const char *note_prefix;
};

extern const struct stat_layout stat_text;
/* Unlike perf's, it never has a decimal comma, which would shift the fields. */
extern const struct stat_layout stat_csv;

/* With a separator, CSV. As in perf, the two characters \t mean a tab. */
struct stat_printer stat_printer_make(FILE *out, const char *separator, const char *locale);
/* perf's form of an interval's time. The caller frees it. */
char *stat_stamp(uint64_t ns);
/* What stands in for a count that is not known, or NULL if it is. */
const char *stat_placeholder(const struct sheet_row *row);
int stat_metric_decimals(const struct metric *metric);

#endif
