/* What a bug report needs, with nothing personal in it. Copied to tests/bundles/, it is a test. */
#ifndef XPERF_DOCTOR_BUNDLE_H
#define XPERF_DOCTOR_BUNDLE_H

#include "doctor/findings.h"
#include "run/trial.h"

struct bundle;

/* The folder must be new or empty. From here on the log goes to the bundle. */
struct bundle *bundle_open(const char *folder, struct error *error);
/* A folder with the trial's template, table of contents and the start of its export. */
void bundle_add_trial(struct bundle *bundle, const struct trial *trial);
/* Adds the findings and the log, and frees the bundle. Fails if any part could not be saved. */
bool bundle_close(struct bundle *bundle, const struct findings *findings, struct error *error);

#endif
