#include "util/message.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "util/clock.h"

static FILE *log_file;

void message_print(FILE *stream, const char *format, ...)
{
	char text[2048];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	fprintf(stream, PACKAGE_NAME ": %s\n", text);
	fflush(stream);
	message_log("%s", text);
}

bool message_log_open(const char *path, struct error *error)
{
	FILE *file = fopen(path, "ae");

	if (!file)
		return FAIL(error, ERROR_FAILED, "cannot write the log %s: %s; check XPERF_LOG",
			    path, strerror(errno));
	if (log_file)
		fclose(log_file);
	log_file = file;
	return true;
}

void message_log(const char *format, ...)
{
	va_list args;

	if (!log_file)
		return;
	unsigned long long ms = (clock_now() - clock_program_start()) / NS_PER_MS;
	fprintf(log_file, "[%d +%llu.%03llu] ", (int)getpid(), ms / 1000, ms % 1000);
	va_start(args, format);
	vfprintf(log_file, format, args);
	va_end(args);
	fputc('\n', log_file);
	fflush(log_file);
}
