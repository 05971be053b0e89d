/* Private temporary folders. Whatever is left of them goes when the program exits. */
#ifndef XPERF_UTIL_SCRATCH_H
#define XPERF_UTIL_SCRATCH_H

#include "util/error.h"

/* A new, empty folder, or NULL. */
char *scratch_create(struct error *error);
/* Removes the folder and frees its name, which may be NULL. */
void scratch_remove(char *folder);
/* The user's temporary folder. */
const char *scratch_home(void);

#endif
