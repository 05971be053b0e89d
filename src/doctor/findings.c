#include "doctor/findings.h"

#include <stdarg.h>
#include <stdio.h>

void findings_add(struct findings *findings, enum severity severity, const char *subject,
		  const char *format, ...)
{
	static const char *const marks[] = { "ok", "warn", "FAIL" };
	char text[2048];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	strings_take(&findings->lines,
		     xasprintf("%-5s %-16s %s\n", marks[severity], subject, text));
	fputs(findings->lines.at[findings->lines.count - 1], stdout);
	fflush(stdout);
	if (severity > findings->worst)
		findings->worst = severity;
}
