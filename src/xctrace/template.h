/* Instruments templates, built from nothing. */
#ifndef XPERF_XCTRACE_TEMPLATE_H
#define XPERF_XCTRACE_TEMPLATE_H

#include "xctrace/recipe.h"

/* For SHAPE_CLASSIC, SHAPE_MODERN and SHAPE_TIME_PROFILER. The caller frees the bytes. */
char *template_build(const struct recipe *recipe, size_t *length);

#endif
