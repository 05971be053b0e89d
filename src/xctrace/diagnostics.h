/* Turns what xctrace printed into a cause and a remedy. Its exit codes say too little. */
#ifndef XPERF_XCTRACE_DIAGNOSTICS_H
#define XPERF_XCTRACE_DIAGNOSTICS_H

#include "util/error.h"
#include "util/subprocess.h"

extern const char diagnostics_no_xcode[];

/* Sets the error if the output names a fault that we know. */
bool diagnostics_recognise(const char *output, struct error *error);
/* Always sets the error. `what` completes "xctrace ...", as in "could not record". */
void diagnostics_explain(const char *output, const char *what, struct error *error);
/* The same for an xctrace that has ended, which may have crashed. Returns false. */
bool diagnostics_fail(const struct subprocess *xctrace, const char *what, struct error *error);

#endif
