/* One copy of each name. Equal names get equal pointers, which live as long as the pool. */
#ifndef XPERF_UTIL_INTERN_H
#define XPERF_UTIL_INTERN_H

#include <stddef.h>

struct intern;

struct intern *intern_new(void);
void intern_free(struct intern *pool);
/* Control characters become blanks: no name can break a line of output. */
const char *intern_name(struct intern *pool, const char *text, size_t length);

#endif
