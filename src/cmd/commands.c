#include "cmd/commands.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "util/message.h"
#include "util/signals.h"

static int run_version(char **argv);
static int run_help(char **argv);

static const struct command cmd_version = { "version", "", "Print the version", NULL, run_version };
static const struct command cmd_help = { "help", "[COMMAND]", "Describe a command", NULL,
					 run_help };

static const struct command *const commands[] = {
	&cmd_stat, &cmd_stat_report, &cmd_record,  &cmd_script,
	&cmd_list, &cmd_doctor,	     &cmd_version, &cmd_help,
};

/* Refused by name. JMH's -lprof then lists perfc2c as unsupported, with our message. */
static const char *const perf_only[] = {
	"annotate", "archive", "bench", "buildid-cache", "buildid-list", "c2c",	   "config",
	"daemon",   "data",    "diff",	"evlist",	 "ftrace",	 "inject", "iostat",
	"kallsyms", "kmem",    "kvm",	"kwork",	 "lock",	 "mem",	   "probe",
	"report",   "sched",   "test",	"timechart",	 "stat record",	 "top",	   "trace",
};

int commands_fail(const struct error *error)
{
	message_print(stderr, "%s", error->text);
	if (error->kind == ERROR_INTERRUPTED)
		return 128 + signals_last();
	return error->kind == ERROR_USAGE ? EXIT_USAGE : EXIT_FAILED;
}

static int refuse(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(perf_only); i++) {
		if (strcmp(perf_only[i], name) == 0) {
			message_print(stderr,
				      "perf's '%s' is not supported here; see 'xperf-shim help' "
				      "for what is",
				      name);
			return EXIT_FAILED;
		}
	}
	message_print(stderr, "'%s' is not a command; see 'xperf-shim help'", name);
	return 1;
}

/* Some names are two words. Moves `argv` on to the last. */
static const char *take_name(char ***argv)
{
	static const char *const long_names[] = { "stat report", "stat record" };
	char **words = *argv;

	for (size_t i = 0; words[1] && strcmp(words[0], "stat") == 0 && i < ARRAY_SIZE(long_names);
	     i++) {
		if (strcmp(long_names[i] + strlen("stat "), words[1]) == 0) {
			++*argv;
			return long_names[i];
		}
	}
	return words[0];
}

static const struct command *find(const char *name)
{
	if (strcmp(name, "--version") == 0 || strcmp(name, "-v") == 0)
		return &cmd_version;
	if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0)
		return &cmd_help;
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (strcmp(commands[i]->name, name) == 0)
			return commands[i];
	return NULL;
}

static int run_version(char **argv)
{
	struct error error;

	if (!options_parse_all(&cmd_version, argv, NULL, &error))
		return commands_fail(&error);
	puts(PACKAGE_NAME " version " PACKAGE_VERSION);
	return 0;
}

static void print_overview(FILE *out)
{
	fputs("Usage: xperf-shim COMMAND [OPTION]...\n\n"
	      "Linux perf's commands for the Mac, through Xcode's xctrace.\n\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-13s%s\n", commands[i]->name, commands[i]->summary);
	fputs("\nFor JMH, set JMH_PERF to this program's path. See xperf-shim(1).\n", out);
}

static int run_help(char **argv)
{
	char **topic = argv + 1;

	if (!*topic) {
		print_overview(stdout);
		return 0;
	}
	const char *name = take_name(&topic);
	const struct command *command = find(name);
	if (!command)
		return refuse(name);
	options_print_help(command);
	return 0;
}

int commands_run(char **argv)
{
	if (!*argv) {
		print_overview(stderr);
		return 1;
	}
	const char *name = take_name(&argv);
	const struct command *command = find(name);
	int status = command ? command->run(argv) : refuse(name);
	if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE && status == 0) {
		message_print(stderr, "cannot write the output: %s", strerror(errno));
		return EXIT_FAILED;
	}
	return status;
}
