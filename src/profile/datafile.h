/* The file that `record` writes. docs/files.md specifies it. */
#ifndef XPERF_PROFILE_DATAFILE_H
#define XPERF_PROFILE_DATAFILE_H

#include <stdio.h>

#include "profile/profile.h"
#include "util/error.h"

#define DATAFILE_MAGIC "\x89XPERF\r\n"
#define DATAFILE_VERSION 1

enum { DATAFILE_CALL_CHAINS = 1, DATAFILE_FOR_JMH = 2 };

enum datafile_record {
	RECORD_IMAGE = 1,
	RECORD_FRAME,
	RECORD_STACK,
	RECORD_THREAD,
	RECORD_SAMPLE,
	RECORD_END,
};

/* Returns its size. The caller checks the stream for errors. */
uint64_t datafile_write(FILE *stream, const struct profile *profile);
/* Fills `profile` and its table. Call table_free() whatever the result. */
bool datafile_read(FILE *stream, const char *name, struct profile *profile, struct error *error);

#endif
