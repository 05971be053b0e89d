#include <criterion/criterion.h>
#include <stdlib.h>

#include "events/plan.h"
#include "fixtures.h"
#include "util/strings.h"

static void expect_turn(const char *list, size_t turn, size_t turns, const char *expected)
{
	struct events events = fixture_events(list);
	struct plan_request request = { fixture_chip() };
	struct strings names = { 0 };
	struct lineup lineup;

	for (size_t i = 0; i < events.count; i++)
		VECTOR_PUSH(request.events, &events.at[i]);
	cr_expect_eq(plan_make(&request, turn, &lineup), turns);
	cr_expect_eq(lineup.at[0], request.kpep->cycles);
	cr_expect_eq(lineup.at[1], request.kpep->instructions);
	for (size_t i = 2; i < lineup.count; i++)
		strings_add(&names, lineup.at[i]->name);
	char *joined = strings_join(names.at, " ");
	cr_expect_str_eq(joined, expected);
	free(joined);
	strings_free(&names);
	free(request.events.at);
	events_free(&events);
}

Test(plan, the_choosiest_event_comes_first)
{
	expect_turn("branches,INST_ALL", 0, 1, "INST_ALL INST_BRANCH");
}

Test(plan, names_for_one_native_event_share_a_counter)
{
	expect_turn("cache-misses,L1-dcache-load-misses,branches,INST_BRANCH,branches:u", 0, 1,
		    "L1D_CACHE_MISS_LD_NONSPEC INST_BRANCH");
}

Test(plan, importance_decides_not_order_and_the_first_event_stays)
{
	const char *list = "stalled-cycles-backend,L1-dcache-stores,L1-dcache-load-misses,"
			   "L1-dcache-loads,branch-misses,branches";
	const char *first =
		"L1D_CACHE_MISS_LD_NONSPEC INST_BRANCH BRANCH_MISPRED_NONSPEC LD_UNIT_UOP";

	expect_turn(list, 0, 2, first);
	expect_turn(list, 1, 2, "INST_BRANCH ST_UNIT_UOP MAP_STALL BRANCH_MISPRED_NONSPEC");
	expect_turn(list, 2, 2, first);
}

Test(plan, a_standing_event_yields_to_one_that_needs_its_counter)
{
	expect_turn("INST_ALL,L1-dcache-load-misses,branches,branch-misses,L1-dcache-loads", 1, 2,
		    "L1D_CACHE_MISS_LD_NONSPEC INST_BRANCH BRANCH_MISPRED_NONSPEC LD_UNIT_UOP");
}
