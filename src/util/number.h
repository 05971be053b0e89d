/* Whole numbers from text, with no sign, no locale and no overflow. */
#ifndef XPERF_UTIL_NUMBER_H
#define XPERF_UTIL_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Reads digits in base 10 or 16 and returns what follows, or NULL if there is no number. */
const char *number_scan(const char *text, const char *end, unsigned base, uint64_t *value);
/* Reads a string that is one decimal number from `min` to `max`. */
bool number_parse(const char *text, uint64_t min, uint64_t max, uint64_t *value);

static inline uint64_t number_min(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t number_max(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

/* FNV-1a, a byte at a time. */
#define HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t number_hash(uint64_t hash, uint8_t byte)
{
	return (hash ^ byte) * UINT64_C(0x100000001b3);
}

#endif
