#include "events/plan.h"

#include <stdlib.h>
#include <string.h>

/* This share of a turn's counters stays with the most important events. */
#define STANDING_SHARE 4

/* A native event, on behalf of all the names that it stands for. */
struct claim {
	const struct kpep_event *native;
	size_t rank; /* 0 is the most important */
	size_t names;
	size_t position;
	bool is_standing;
	bool had_turn;
};

struct claims {
	struct claim *at;
	size_t count, capacity;
};

int lineup_find(const struct lineup *lineup, const struct kpep_event *event)
{
	for (size_t i = 0; i < lineup->count; i++)
		if (lineup->at[i] == event)
			return (int)i;
	return -1;
}

/* Apple's allocator gives each event the lowest free counter that it allows, and never undoes. */
static bool allocator_accepts(const struct lineup *lineup)
{
	uint32_t taken = 0;

	for (size_t i = 0; i < lineup->count; i++) {
		uint32_t usable = lineup->at[i]->counters & ~taken;

		if (!usable)
			return false;
		taken |= usable & -usable;
	}
	return true;
}

/* The choosiest events go first. Apple's masks nest, so no other order fits more. */
static bool try_add(struct lineup *lineup, const struct kpep_event *event, size_t limit)
{
	struct lineup grown = *lineup;
	size_t at = grown.count;

	if (lineup_find(lineup, event) >= 0)
		return true;
	if (grown.count >= (limit ? limit : KPEP_MAX_COUNTERS))
		return false;
	for (int choice = __builtin_popcount(event->counters);
	     at > 0 && __builtin_popcount(grown.at[at - 1]->counters) > choice; at--)
		grown.at[at] = grown.at[at - 1];
	grown.at[at] = event;
	grown.count++;
	if (!allocator_accepts(&grown))
		return false;
	*lineup = grown;
	return true;
}

static struct lineup start_turn(const struct plan_request *request)
{
	const struct kpep_event *always[] = { request->kpep->cycles, request->kpep->instructions,
					      request->required };
	struct lineup lineup = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(always); i++)
		if (always[i])
			try_add(&lineup, always[i], request->limit);
	return lineup;
}

/* Whoever names a native event wants it more than one of perf's defaults. */
static size_t rank_of(const struct event *event)
{
	return event->generic ? (size_t)(event->generic - generic_events) : 1;
}

static bool is_essential(const struct claim *claim)
{
	return claim->rank <= 1; /* cycles, instructions and native names */
}

static int compare_claims(const void *left, const void *right)
{
	const struct claim *a = left;
	const struct claim *b = right;

	if (is_essential(a) != is_essential(b))
		return is_essential(a) ? -1 : 1;
	if (a->names != b->names)
		return a->names > b->names ? -1 : 1;
	if (a->rank != b->rank)
		return a->rank < b->rank ? -1 : 1;
	return a->position < b->position ? -1 : 1;
}

static void add_claim(struct claims *claims, const struct event *event)
{
	size_t rank = rank_of(event);

	for (size_t i = 0; i < claims->count; i++) {
		struct claim *claim = &claims->at[i];

		if (claim->native != event->native)
			continue;
		claim->names += claim->rank != rank;
		claim->rank = rank < claim->rank ? rank : claim->rank;
		return;
	}
	VECTOR_PUSH(*claims, (struct claim){ event->native, rank, 1, claims->count });
}

static struct claims gather_claims(const struct plan_request *request)
{
	struct lineup given = start_turn(request);
	struct claims claims = { 0 };

	for (size_t i = 0; i < request->events.count; i++)
		if (lineup_find(&given, request->events.at[i]->native) < 0)
			add_claim(&claims, request->events.at[i]);
	if (claims.count)
		qsort(claims.at, claims.count, sizeof(*claims.at), compare_claims);
	return claims;
}

/* Standing events, then those that have waited, then any other. Tells if a waiting one got in. */
static bool fill_turn(const struct plan_request *request, struct claims *claims, bool with_standing,
		      struct lineup *lineup)
{
	bool advanced = false;

	*lineup = start_turn(request);
	for (size_t i = 0; i < claims->count; i++)
		if (with_standing && claims->at[i].is_standing)
			try_add(lineup, claims->at[i].native, request->limit);
	for (size_t i = 0; i < claims->count; i++) {
		struct claim *claim = &claims->at[i];

		if (!claim->had_turn && try_add(lineup, claim->native, request->limit))
			advanced = claim->had_turn = true;
	}
	for (size_t i = 0; i < claims->count; i++)
		try_add(lineup, claims->at[i].native, request->limit);
	return advanced;
}

/* After the first turn: picks the most important of the events in it. */
static void choose_standing(struct claims *claims)
{
	size_t placed = 0;

	for (size_t i = 0; i < claims->count; i++)
		placed += claims->at[i].had_turn;
	for (size_t left = placed / STANDING_SHARE; left > 0; left--) {
		struct claim *best = NULL;

		for (struct claim *next = claims->at; next < claims->at + claims->count; next++)
			if (next->had_turn && !next->is_standing &&
			    (!best || next->rank < best->rank))
				best = next;
		if (best)
			best->is_standing = true;
	}
}

/* A spare changes what a name means, so it is taken only if then nothing is left out. */
static void use_spares(const struct plan_request *request, const struct lineup *first)
{
	struct lineup lineup = *first;

	for (size_t i = 0; i < request->events.count; i++) {
		const struct event *event = request->events.at[i];

		if (lineup_find(first, event->native) < 0 &&
		    !(event->spare && try_add(&lineup, event->spare, request->limit)))
			return;
	}
	for (size_t i = 0; i < request->events.count; i++)
		if (lineup_find(first, request->events.at[i]->native) < 0)
			request->events.at[i]->native = request->events.at[i]->spare;
}

size_t plan_make(const struct plan_request *request, size_t turn, struct lineup *lineup)
{
	VECTOR(struct lineup) turns = { 0 };
	struct claims claims = gather_claims(request);

	fill_turn(request, &claims, false, lineup);
	use_spares(request, lineup);
	free(claims.at);

	claims = gather_claims(request);
	fill_turn(request, &claims, false, lineup);
	choose_standing(&claims);
	do
		VECTOR_PUSH(turns, *lineup);
	while (fill_turn(request, &claims, true, lineup) ||
	       fill_turn(request, &claims, false, lineup));

	*lineup = turns.at[turn % turns.count];
	free(turns.at);
	free(claims.at);
	return turns.count;
}
