#include "cmd/stat.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "util/file.h"
#include "util/message.h"

static bool is_file(const struct stat_output_options *options)
{
	return options->path && strcmp(options->path, "-") != 0;
}

static int descriptor(const struct stat_output_options *options)
{
	return options->fd == STAT_NO_FD ? STDERR_FILENO : (int)options->fd;
}

bool stat_output_check(const struct stat_output_options *options, struct error *error)
{
	if (options->path && options->fd != STAT_NO_FD)
		return FAIL(error, ERROR_USAGE, "cannot use both --output and --log-fd; give one");
	if (options->separator && !*options->separator)
		return FAIL(error, ERROR_USAGE,
			    "the field separator is empty; give one, as in -x,");

	int flags = fcntl(descriptor(options), F_GETFL);
	if (options->fd != STAT_NO_FD && (flags < 0 || (flags & O_ACCMODE) == O_RDONLY))
		return FAIL(error, ERROR_USAGE,
			    "--log-fd %d is not open for writing; redirect it, as in %d>file",
			    descriptor(options), descriptor(options));
	return true;
}

static FILE *open_file(const struct stat_output_options *options)
{
	FILE *out = fopen(options->path, options->appends ? "ae" : "we");
	time_t now = time(NULL);
	char date[64];

	if (out) {
		strftime(date, sizeof(date), "%a %b %e %H:%M:%S %Y", localtime(&now));
		fprintf(out, "# started on %s\n\n", date);
		fflush(out);
	}
	return out;
}

/* A stream of its own, as stderr has no buffer and the workload's lines would cut into ours. */
static FILE *open_descriptor(int fd)
{
	FILE *out = fdopen(fcntl(fd, F_DUPFD_CLOEXEC, 3), "w");

	if (out)
		setvbuf(out, NULL, _IOLBF, 0);
	return out;
}

bool stat_output_open(const struct stat_output_options *options, bool for_jmh,
		      struct stat_printer *printer, struct error *error)
{
	FILE *out = is_file(options) ? open_file(options) : open_descriptor(descriptor(options));

	if (!out)
		return file_fail_write(is_file(options) ? options->path : "the counts", error);
	*printer = stat_printer_make(out, options->separator, for_jmh ? "C" : "");
	return true;
}

void stat_output_note(const struct stat_output_options *options, const struct stat_printer *printer,
		      const char *text)
{
	if (!is_file(options) && descriptor(options) == STDERR_FILENO)
		fputs(printer->layout->note_prefix, stderr);
	message_print(stderr, "%s", text);
}

bool stat_output_close(const struct stat_output_options *options, struct stat_printer *printer,
		       struct error *error)
{
	FILE *out = printer->out;

	printer->out = NULL;
	return !out || file_close(out, is_file(options) ? options->path : "the counts", error) ||
	       errno == EPIPE;
}
