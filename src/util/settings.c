#include "util/settings.h"

#include <stdlib.h>

#include "util/clock.h"
#include "util/message.h"
#include "util/number.h"

#define MAX_TIMEOUT_S 86400

const char *settings_get(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

uint64_t settings_timeout(uint64_t usual)
{
	const char *text = settings_get("XPERF_TIMEOUT");
	uint64_t seconds;

	return text && number_parse(text, 1, MAX_TIMEOUT_S, &seconds) ? seconds * NS_PER_S : usual;
}

bool settings_apply(struct error *error)
{
	const char *timeout = settings_get("XPERF_TIMEOUT");
	const char *log = settings_get("XPERF_LOG");

	if (timeout && !settings_timeout(0))
		return FAIL(error, ERROR_USAGE,
			    "XPERF_TIMEOUT is '%s'; give a number of seconds from 1 to %d", timeout,
			    MAX_TIMEOUT_S);
	return !log || message_log_open(log, error);
}
