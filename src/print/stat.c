#include "print/stat.h"

#include <inttypes.h>
#include <string.h>

#include "util/clock.h"

struct stat_printer stat_printer_make(FILE *out, const char *separator, const char *locale)
{
	if (!separator)
		return (struct stat_printer){ out, &stat_text, NULL, locale };
	return (struct stat_printer){ out, &stat_csv,
				      strcmp(separator, "\\t") == 0 ? "\t" : separator };
}

char *stat_stamp(uint64_t ns)
{
	return xasprintf("%6" PRIu64 ".%09" PRIu64, ns / NS_PER_S, ns % NS_PER_S);
}

const char *stat_placeholder(const struct sheet_row *row)
{
	if (row->count.state == COUNT_KNOWN)
		return NULL;
	return row->count.state == COUNT_UNSUPPORTED ? "<not supported>" : "<not counted>";
}

int stat_metric_decimals(const struct metric *metric)
{
	return metric->style == METRIC_RATE || metric->style == METRIC_FINE_PERCENT ? 3 : 2;
}
