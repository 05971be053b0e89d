/* Takes the environment, the user's and the device's names, and other programs out of files. */
#ifndef XPERF_DOCTOR_SCRUB_H
#define XPERF_DOCTOR_SCRUB_H

#include "util/error.h"
#include "util/strings.h"

struct scrub {
	struct strings patterns, replacements;
};

/* Knows the names that this machine tells. */
void scrub_init(struct scrub *scrub);
void scrub_free(struct scrub *scrub);

/* The caller frees the result. */
char *scrub_text(const struct scrub *scrub, const char *text);
/*
 * Copies a table of contents or an export, and learns the device's name from the former. Of an
 * export it keeps the first rows, which refer to no later ones.
 */
bool scrub_xml(struct scrub *scrub, const char *from, const char *to, int target_pid,
	       struct error *error);

#endif
