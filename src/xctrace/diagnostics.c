#include "xctrace/diagnostics.h"

#include <stdlib.h>
#include <string.h>

#include "util/regex.h"

const char diagnostics_no_xcode[] =
	"xctrace needs Xcode, and the Command Line Tools are not enough; install Xcode from the "
	"App Store, or set DEVELOPER_DIR to where it is";

static const struct {
	const char *pattern;
	enum error_kind kind;
	const char *advice;
} faults[] = {
	{ "requires Xcode|unable to find utility|No developer tools", ERROR_NO_XCODE,
	  diagnostics_no_xcode },
	{ "(?i)agree.* Xcode.* licen[sc]e", ERROR_NO_XCODE,
	  "Xcode's licence has not been accepted; run 'sudo xcodebuild -license'" },
	{ "could not lock kperf", ERROR_BUSY,
	  "another recording holds the kperf lock, and a Mac runs one at a time; stop Instruments "
	  "or the other xctrace, or wait until it has saved" },
	{ "No space left on device|(?i:disk is full|enough (disk )?space)", ERROR_FAILED,
	  "the disk is full (no space left for xctrace's recording); free some space, or set "
	  "TMPDIR to another volume" },
	{ "marked restricted", ERROR_FAILED,
	  "System Integrity Protection forbids tracing this program; use a copy that is not part "
	  "of macOS" },
	{ "Cannot find process for provided pid", ERROR_ATTACH,
	  "xctrace could not find the process to attach to; the workload must outlast xctrace's "
	  "start-up" },
	{ "Failed to attach", ERROR_ATTACH,
	  "xctrace failed to attach to the process; run 'sudo DevToolsSecurity -enable', and try "
	  "XPERF_START=running" },
};

bool diagnostics_recognise(const char *output, struct error *error)
{
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		if (regex_test(faults[i].pattern, output)) {
			error_format(error, faults[i].kind, "%s", faults[i].advice);
			return true;
		}
	}
	return false;
}

/* Unrelated CoreSimulator complaints can come first, so the last words are the best guess. */
static char *telling_line(const char *output)
{
	char *line = regex_extract("\\[Error\\] *([^\\r\\n]{1,300})", output);
	size_t length = strlen(output);

	if (line)
		return line;
	return regex_extract("([^\\r\\n]{1,300}?)\\s*\\z",
			     output + (length > 400 ? length - 400 : 0));
}

void diagnostics_explain(const char *output, const char *what, struct error *error)
{
	if (diagnostics_recognise(output, error))
		return;
	char *line = telling_line(output);
	error_format(error, ERROR_REFUSED, "xctrace %s (%s); run 'xperf-shim doctor'", what,
		     line ? line : "it gave no reason");
	free(line);
}

bool diagnostics_fail(const struct subprocess *xctrace, const char *what, struct error *error)
{
	char *output = subprocess_output(xctrace);

	if (!xctrace->signal)
		diagnostics_explain(output, what, error);
	else if (!diagnostics_recognise(output, error))
		error_format(error, ERROR_REFUSED,
			     "xctrace %s: it crashed (%s); try again, or run 'xperf-shim doctor'",
			     what, strsignal(xctrace->signal));
	free(output);
	return false;
}
