/*
 * Prints given counts in perf's layouts, so that they can be compared with what perf printed.
 * Its arguments are the separator or "", then commands:
 *   row NAME STATE VALUE COVERAGE CPU_NS
 *   interval TIME_NS LENGTH_NS
 *   total TITLE ELAPSED_NS USER_NS SYSTEM_NS
 */
#include <stdlib.h>
#include <string.h>

#include "print/stat.h"

#define MAX_ROWS 64

static uint64_t whole(const char *text)
{
	return strtoull(text, NULL, 10);
}

static void add_row(struct sheet *sheet, char **words)
{
	static struct event events[MAX_ROWS];
	struct event *event = &events[sheet->rows.count % MAX_ROWS];
	struct count count = { (enum count_state)whole(words[1]), (double)whole(words[2]),
			       (double)whole(words[3]) / 100, whole(words[4]) };

	*event = (struct event){ words[0], generic_find(words[0]) };
	VECTOR_PUSH(sheet->rows, (struct sheet_row){ event, count });
}

static void print(struct stat_printer *printer, struct sheet *sheet, char **words)
{
	sheet->elapsed = whole(words[2]);
	sheet_complete(sheet);
	if (strcmp(words[0], "interval") == 0) {
		char *stamp = stat_stamp(whole(words[1]));

		printer->layout->interval(printer, stamp, sheet);
		free(stamp);
	} else {
		struct stat_times times = { sheet->elapsed, true, whole(words[3]),
					    whole(words[4]) };

		printer->layout->total(printer, words[1], sheet, &times);
	}
	sheet->rows.count = 0;
}

int main(int argc, char **argv)
{
	struct stat_printer printer = stat_printer_make(stdout, *argv[1] ? argv[1] : NULL, "");
	struct sheet sheet = { 0 };

	for (char **words = argv + 2; words < argv + argc;) {
		if (strcmp(*words, "row") == 0) {
			add_row(&sheet, words + 1);
			words += 6;
		} else {
			print(&printer, &sheet, words);
			words += strcmp(*words, "interval") == 0 ? 3 : 5;
		}
	}
	free(sheet.rows.at);
	return 0;
}
