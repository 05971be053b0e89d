#include "jmh/spelling.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "print/stat.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/regex.h"
#include "util/scratch.h"
#include "util/subprocess.h"

static const char helper_source[] =
#include "jmh-adapter/TimestampSpelling.inc"
	;

/* What the JVM printed, or NULL. */
static char *run_helper(struct strings *command)
{
	struct error ignored;
	char *folder = scratch_create(&ignored);
	char *output = NULL;
	bool succeeded;

	if (!folder)
		return NULL;
	strings_add_all(command,
			(const char *[]){ "-showversion", "-XX:TieredStopAtLevel=1", NULL });
	strings_take(command, xasprintf("%s/TimestampSpelling.java", folder));
	if (file_write(command->at[command->count - 1], helper_source, strlen(helper_source),
		       &ignored))
		output = subprocess_ask(command->at, &succeeded, &ignored);
	scratch_remove(folder);
	return output;
}

struct spelling spelling_ask(const struct host *host, char *const *fork_argv)
{
	struct spelling spelling = { SPELLING_POINT };
	struct strings command = { 0 };

	host_imitate(host, fork_argv, &command);
	char *output = command.count ? run_helper(&command) : NULL;
	char *answer = output ? regex_extract("(?m)^spelling=([^,\\r\\n]{1,31})$", output) : NULL;
	/* JDK 8 cannot run a source file, but nearly all of its locales read this form. */
	if (answer || (output && strstr(output, "Runtime Environment")))
		snprintf(spelling.text, sizeof(spelling.text), "%s", answer ? answer : "E-");
	free(answer);
	free(output);
	strings_free(&command);
	return spelling;
}

bool spelling_is(const struct spelling *spelling, const char *text)
{
	return strcmp(spelling->text, text) == 0;
}

char *spelling_stamp(const struct spelling *spelling, uint64_t ns)
{
	if (spelling_is(spelling, SPELLING_POINT))
		return stat_stamp(ns);
	if (spelling_is(spelling, SPELLING_WHOLE))
		return xasprintf("%" PRIu64, ns / NS_PER_S);
	return xasprintf("%" PRIu64 "%s9", ns, spelling->text);
}
