#include "jmh/host.h"

#include <string.h>
#include <unistd.h>

#include "platform/platform.h"
#include "util/regex.h"

/* JMH_PERF may be a script, or a few, in between. */
#define MAX_ANCESTORS 3

#define LOCALE_OPTION \
	"^-D(user\\.(language|country|region|script|variant|extensions)|" \
	"java\\.locale\\.|file\\.encoding)"
#define OPTION_WITH_VALUE \
	"^(-cp|-classpath|-p|--[a-z-]+-(path|modules|module|access)|--add-[a-z]+)$"

static bool is_java(const char *path)
{
	return strcmp(string_basename(path), "java") == 0;
}

struct host host_find(void)
{
	char path[PATH_MAX];
	pid_t pid = getppid();

	for (int i = 0; i < MAX_ANCESTORS && pid > 1; i++, pid = platform_parent(pid))
		if (platform_executable(pid, path) && is_java(path))
			return (struct host){ pid, true };
	return (struct host){ getppid(), false };
}

/* Only those before the main class or the jar: JMH's own arguments may hold a fork's options. */
static void add_locale_options(char *const *argv, struct strings *command)
{
	for (size_t i = 1; argv && argv[i]; i++) {
		if (!strchr("-@", argv[i][0]) && !regex_test(OPTION_WITH_VALUE, argv[i - 1]))
			return;
		if (regex_test(LOCALE_OPTION, argv[i]))
			strings_add(command, argv[i]);
	}
}

static bool has_argument_file(const struct strings *argv)
{
	for (size_t i = 0; i < argv->count; i++)
		if (argv->at[i][0] == '@')
			return true;
	return false;
}

/*
 * A fork repeats the host's options only if the benchmark names none of its own, and may set
 * another locale. So the fork's stand in only where the host's cannot be seen.
 */
void host_imitate(const struct host *host, char *const *fork_argv, struct strings *command)
{
	struct strings argv = { 0 };
	char path[PATH_MAX];

	if (host->is_jvm && platform_executable(host->pid, path)) {
		strings_add(command, path);
		platform_arguments(host->pid, &argv);
	} else if (is_java(fork_argv[0])) {
		strings_add(command, fork_argv[0]);
	} else {
		return;
	}
	if (!argv.count || has_argument_file(&argv))
		add_locale_options(fork_argv, command);
	add_locale_options(argv.at, command);
	strings_free(&argv);
}
