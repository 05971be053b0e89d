#include "util/number.h"

#include <string.h>

static unsigned digit_value(char c)
{
	unsigned decimal = (unsigned)(c - '0');
	unsigned letter = (unsigned)((c | 0x20) - 'a');

	if (decimal < 10)
		return decimal;
	return letter < 6 ? letter + 10 : 16;
}

const char *number_scan(const char *text, const char *end, unsigned base, uint64_t *value)
{
	const char *next = text;
	uint64_t sum = 0;

	for (; next < end && digit_value(*next) < base; next++)
		if (__builtin_mul_overflow(sum, base, &sum) ||
		    __builtin_add_overflow(sum, digit_value(*next), &sum))
			return NULL;
	*value = sum;
	return next == text ? NULL : next;
}

bool number_parse(const char *text, uint64_t min, uint64_t max, uint64_t *value)
{
	const char *end = text + strlen(text);

	return number_scan(text, end, 10, value) == end && *value >= min && *value <= max;
}
