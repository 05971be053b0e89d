/* Lines for the user, and the log that XPERF_LOG names. */
#ifndef XPERF_UTIL_MESSAGE_H
#define XPERF_UTIL_MESSAGE_H

#include <stdio.h>

#include "util/error.h"

/* Prints one line after the program's name, and logs it. */
void message_print(FILE *stream, const char *format, ...) PRINTF_LIKE(2, 3);

/* Appends all later log lines to this file. */
bool message_log_open(const char *path, struct error *error);
void message_log(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
