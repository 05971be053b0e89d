/* Allocation that cannot fail: running out of memory ends the program. */
#ifndef XPERF_UTIL_ALLOC_H
#define XPERF_UTIL_ALLOC_H

#include <stddef.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

/* A growing array. All zeros is empty; the owner frees `at`. */
#define VECTOR(type) \
	struct { \
		type *at; \
		size_t count, capacity; \
	}

/* The value must not itself push to the same vector. */
#define VECTOR_PUSH(vector, ...) \
	do { \
		if ((vector).count == (vector).capacity) \
			(vector).at = xgrow((vector).at, &(vector).capacity, (vector).count + 1, \
					    sizeof(*(vector).at)); /* NOLINT(*-sizeof-*) */ \
		(vector).at[(vector).count] = (__VA_ARGS__); \
		(vector).count++; \
	} while (0)

/* Passes on what a library allocated. */
void *xcheck(void *allocation) __attribute__((returns_nonnull));
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
/* Makes room for `needed` items. New ones are not initialised. */
void *xgrow(void *array, size_t *capacity, size_t needed, size_t size)
	__attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xstrndup(const char *text, size_t length) __attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

#endif
