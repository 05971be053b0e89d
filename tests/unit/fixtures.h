#ifndef TESTS_FIXTURES_H
#define TESTS_FIXTURES_H

#include "events/event.h"
#include "xctrace/table.h"

/* A chip with two fixed counters and four others, of which only the last takes the SCARCE events.
 */
const struct kpep *fixture_chip(void);
/* Parsed and resolved for that chip, on a kernel that counts cycles and instructions. */
struct events fixture_events(const char *list);
/* Reads a time-profile export with the columns time and stack. */
bool fixture_read(struct table *table, const char *rows, struct error *error);

#endif
