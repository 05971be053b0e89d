#include "fixtures.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "xctrace/reader.h"

#define ANY 0x3c
#define SCARCE 0x20

const struct kpep *fixture_chip(void)
{
	/* In order of name. */
	static const struct {
		const char *name;
		uint32_t counters;
	} events[] = {
		{ "BRANCH_MISPRED_NONSPEC", ANY },
		{ "CORE_ACTIVE_CYCLE", ANY },
		{ "FIXED_CYCLES", 1 },
		{ "FIXED_INSTRUCTIONS", 2 },
		{ "INST_ALL", SCARCE },
		{ "INST_BRANCH", ANY },
		{ "L1D_CACHE_MISS_LD_NONSPEC", SCARCE },
		{ "LD_UNIT_UOP", ANY },
		{ "MAP_STALL", ANY },
		{ "ST_UNIT_UOP", ANY },
	};
	static struct kpep chip;

	for (size_t i = chip.events.count; i < ARRAY_SIZE(events); i++)
		VECTOR_PUSH(chip.events,
			    (struct kpep_event){ .name = xstrdup(events[i].name),
						 .counters = events[i].counters,
						 .is_fixed = events[i].counters <= 2 });
	chip.cycles = kpep_find(&chip, "FIXED_CYCLES");
	chip.instructions = kpep_find(&chip, "FIXED_INSTRUCTIONS");
	return &chip;
}

struct events fixture_events(const char *list)
{
	struct abilities abilities = { fixture_chip(), true, PMU_ALL };
	struct events events = { 0 };
	struct error error;

	cr_assert(events_parse(&events, list, abilities.kpep, &error), "%s", error.text);
	for (size_t i = 0; i < events.count; i++)
		event_resolve(&events.at[i], &abilities);
	return events;
}

bool fixture_read(struct table *table, const char *rows, struct error *error)
{
	char *text = xasprintf(
		"<trace-query-result><node><schema name='time-profile'>"
		"<col><mnemonic>time</mnemonic></col><col><mnemonic>stack</mnemonic></col>"
		"</schema>%s</node></trace-query-result>",
		rows);
	FILE *stream = fmemopen(text, strlen(text), "r");
	bool ok = reader_read(table, stream, "test", error);

	fclose(stream);
	free(text);
	return ok;
}
