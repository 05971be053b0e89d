/* Opens a data file, an xctrace export or a .trace bundle, and reads all of it before any use. */
#ifndef XPERF_PROFILE_INPUT_H
#define XPERF_PROFILE_INPUT_H

#include "profile/profile.h"
#include "xctrace/trace.h"

#define INPUT_DEFAULT "perf.data"

struct input {
	struct trace trace; /* only the target's rows */
	struct profile profile; /* of that table */
	bool is_data_file; /* so its rows are samples already */
};

/* The path may be "-" for stdin, and `toc_path` NULL. Call input_free() whatever the result. */
bool input_load(struct input *input, const char *path, const char *toc_path, struct error *error);
void input_free(struct input *input);

#endif
