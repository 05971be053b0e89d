/* The self-check, uncached and told in full, and how close its counts come to the known ones. */
#ifndef XPERF_DOCTOR_ROUTES_H
#define XPERF_DOCTOR_ROUTES_H

#include "doctor/bundle.h"
#include "doctor/findings.h"

/* `bundle` may be NULL. */
void routes_check(const struct setup *setup, struct bundle *bundle, struct findings *findings);

#endif
