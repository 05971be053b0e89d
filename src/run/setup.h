/* What is known of this machine, and of the user's wishes, before xctrace has run. */
#ifndef XPERF_RUN_SETUP_H
#define XPERF_RUN_SETUP_H

#include "run/session.h"

struct setup {
	struct machine machine;
	char *kpep_path; /* NULL if none was found */
	struct kpep *kpep; /* NULL if xctrace cannot use a PMU here, */
	struct error no_pmu; /* for this reason */
	struct xctrace xctrace; /* filled in on demand */

	bool has_shape; /* XPERF_TEMPLATE */
	enum shape shape;
	const char *saved_template;
	enum start start; /* XPERF_START */
};

extern const char *const setup_shape_names[];
extern const char *const setup_start_names[];

/* Fails for a bad setting only. Call setup_free() whatever the result. */
bool setup_load(struct setup *setup, struct error *error);
void setup_free(struct setup *setup);
/* What could be counted, if xctrace is there and works. */
struct abilities setup_abilities(const struct setup *setup);

#endif
