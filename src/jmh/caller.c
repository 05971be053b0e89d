#include "jmh/caller.h"

#include <string.h>

#include "util/alloc.h"

/* A NULL word stands for any. */
static bool is_command(char *const *argv, const char *const *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!argv[i] || (words[i] && strcmp(argv[i], words[i]) != 0))
			return false;
	return !argv[count];
}

bool caller_is_probe(char *const *workload)
{
	static const char *const words[] = { "echo", "1" };

	return is_command(workload, words, ARRAY_SIZE(words));
}

bool caller_is_perfasm_probe(char *const *stat_argv)
{
	static const char *const words[] = {
		"stat", "--event", NULL, "--log-fd", "2", "echo", "1"
	};

	return is_command(stat_argv, words, ARRAY_SIZE(words));
}

/* The main class is followed by the host and the port. */
const char *caller_fork_port(char *const *workload)
{
	for (; *workload; workload++)
		if (strcmp(*workload, "org.openjdk.jmh.runner.ForkedMain") == 0)
			return workload[1] && workload[2] ? workload[2] : "";
	return NULL;
}
