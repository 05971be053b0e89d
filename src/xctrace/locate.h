/* Finds xctrace and tells which Xcode it is from. */
#ifndef XPERF_XCTRACE_LOCATE_H
#define XPERF_XCTRACE_LOCATE_H

#include "platform/platform.h"
#include "util/error.h"

struct xctrace {
	char *path;
	char *build; /* such as "17E192"; NULL until it is identified */
	unsigned xcode; /* 13 to 16, 26, 27 and so on */
};

/* Does not run xctrace, so JMH's probes can afford it. */
bool xctrace_locate(struct xctrace *xctrace, const struct machine *machine, struct error *error);
/* Runs `xctrace version`. */
bool xctrace_identify(struct xctrace *xctrace, struct error *error);
void xctrace_free(struct xctrace *xctrace);

#endif
