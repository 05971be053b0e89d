#include <criterion/criterion.h>

#include "fixtures.h"

Test(events, each_name_gets_its_source)
{
	static const struct {
		const char *name;
		enum event_source source;
		const char *native;
	} cases[] = {
		{ "cycles", SOURCE_ACCOUNTED },
		{ "cpu-cycles:ppp", SOURCE_ACCOUNTED },
		{ "FIXED_CYCLES", SOURCE_ACCOUNTED },
		{ "cycles:u", SOURCE_SAMPLED, "CORE_ACTIVE_CYCLE" },
		{ "instructions:k", SOURCE_REMAINDER, "INST_ALL" },
		{ "branches:up", SOURCE_SAMPLED, "INST_BRANCH" },
		{ "inst_branch", SOURCE_SAMPLED, "INST_BRANCH" },
		{ "branches:k", SOURCE_UNSUPPORTED },
		{ "branches:uk", SOURCE_UNSUPPORTED },
		{ "INST_ALL:k", SOURCE_UNSUPPORTED },
		{ "FIXED_CYCLES:u", SOURCE_UNSUPPORTED },
		{ "cycles:G", SOURCE_UNSUPPORTED },
		{ "cycles:h", SOURCE_UNSUPPORTED },
		{ "LLC-loads", SOURCE_UNSUPPORTED },
		{ "r1a8", SOURCE_UNSUPPORTED },
		{ "faults:k", SOURCE_UNSUPPORTED },
		{ "task-clock:k", SOURCE_ACCOUNTED },
		{ "cs:u", SOURCE_NEVER },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct events events = fixture_events(cases[i].name);

		cr_expect_eq(events.at->source, cases[i].source, "%s", cases[i].name);
		cr_expect_str_eq(events.at->native ? events.at->native->name : "none",
				 cases[i].native ? cases[i].native : "none");
		events_free(&events);
	}
}

Test(events, malformed_lists_are_refused)
{
	static const char *const lists[] = { "",	  ",",	   "cs,,cs", "{}",
					     "{cs,{cs}}", "cs cs", "cs:u:x", "r" };

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		struct events events = { 0 };
		struct error error;

		cr_expect_not(events_parse(&events, lists[i], NULL, &error), "'%s'", lists[i]);
		events_free(&events);
	}
}
