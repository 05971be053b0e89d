/* The subcommands, and how they end. */
#ifndef XPERF_CMD_COMMANDS_H
#define XPERF_CMD_COMMANDS_H

#include "cmd/options.h"

/* perf's own. */
#define EXIT_USAGE 129
#define EXIT_FAILED 255

extern const struct command cmd_stat, cmd_stat_report, cmd_record, cmd_script, cmd_list, cmd_doctor;

/* Runs the command that argv[0] names. */
int commands_run(char **argv);
/* Prints the error and returns its exit status. */
int commands_fail(const struct error *error);

#endif
