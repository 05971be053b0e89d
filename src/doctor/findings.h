/* What `doctor` has found: printed as it goes, and kept for a bundle. */
#ifndef XPERF_DOCTOR_FINDINGS_H
#define XPERF_DOCTOR_FINDINGS_H

#include "util/strings.h"

enum severity { FINDING_OK, FINDING_WARNING, FINDING_FAILURE };

struct findings {
	struct strings lines;
	enum severity worst;
};

/* Anything but FINDING_OK names its remedy. */
void findings_add(struct findings *findings, enum severity severity, const char *subject,
		  const char *format, ...) PRINTF_LIKE(4, 5);

#endif
