/* The parts of `stat`: its options, its output stream, its tables and its notes. */
#ifndef XPERF_CMD_STAT_H
#define XPERF_CMD_STAT_H

#include "cmd/job.h"
#include "print/stat.h"

#define STAT_NO_FD UINT64_MAX

struct stat_output_options {
	const char *separator;
	const char *path;
	bool appends;
	uint64_t fd;
};

struct stat_options {
	struct strings event_lists;
	unsigned detail;
	uint64_t interval_ms, delay_ms;
	bool no_inherit;
	struct stat_output_options output;
};

/* `stat` and `stat report` share these rows. */
/* clang-format off */
#define STAT_OUTPUT_OPTIONS(owner) \
	{ 'x', "field-separator", OPTION_TEXT, offsetof(owner, output.separator), "SEP", \
	  "print CSV with this separator" }, \
	{ 'o', "output", OPTION_TEXT, offsetof(owner, output.path), "FILE", \
	  "print to this file instead of stderr" }, \
	{ 0, "append", OPTION_FLAG, offsetof(owner, output.appends), NULL, \
	  "add to the end of that file" }, \
	{ 0, "log-fd", OPTION_NUMBER, offsetof(owner, output.fd), "FD", \
	  "print to this descriptor instead of stderr", 0, INT_MAX }
/* clang-format on */

bool stat_output_check(const struct stat_output_options *options, struct error *error);
/* With `for_jmh` numbers are bare digits, which every locale reads alike. */
bool stat_output_open(const struct stat_output_options *options, bool for_jmh,
		      struct stat_printer *printer, struct error *error);
/* On stderr, as a comment if CSV goes there too. */
void stat_output_note(const struct stat_output_options *options, const struct stat_printer *printer,
		      const char *text);
/* Does nothing for a printer that is not open. */
bool stat_output_close(const struct stat_output_options *options, struct stat_printer *printer,
		       struct error *error);

struct stat_job {
	struct job job;
	struct stat_options options;
	bool is_perfasm_probe;
	struct events events;
	struct stat_printer printer;

	VECTOR(size_t)
	cuts; /* points of the timeline: the start of counting, then intervals' ends */
	size_t intervals_printed;
	uint64_t interval, zero, due;
};

/* Cuts the run at the end of the delay and of each interval. See struct follower. */
uint64_t stat_tables_cut(struct job *job, const struct call *call, const struct timeline *timeline);
/* Prints what is left to print, and adds any doubts about the numbers to `warnings`. */
void stat_tables_finish(struct stat_job *stat, const struct call *call,
			const struct outcome *outcome, const struct tally *tally,
			struct strings *warnings);
/* Says why events are missing, and passes on the warnings. */
void stat_notes_print(const struct stat_job *stat, const struct call *call,
		      const struct tally *tally, const struct strings *warnings);

#endif
