/*
 * Candidates are matched by name at run time, because Apple's lists change with the OS as well as
 * with the chip. "Exact" means the event that Linux programs for that name on an equivalent PMU.
 */
#include "events/generic.h"

#include <string.h>
#include <strings.h>

/* Tells Skylake and later from the Intel cores before it. */
#define SKYLAKE "MEM_INST_RETIRED.ALL_LOADS"

#define WITH_STORES "first level, stores included"
#define RETIRED_LOADS "retired loads only"
#define OFFCORE "requests that leave the core, whatever answers them"

/* clang-format off */
const struct generic_event generic_events[] = {
	{ "cycles", "cpu-cycles", EVENT_HARDWARE, QUANTITY_CYCLES, {
		{ "CPU_CLK_UNHALTED.THREAD_P" },
		{ "CORE_ACTIVE_CYCLE" } } },
	{ "instructions", NULL, EVENT_HARDWARE, QUANTITY_INSTRUCTIONS, {
		{ "INST_RETIRED.ANY_P" },
		{ "INST_ALL" } } },
	{ "branches", "branch-instructions", EVENT_HARDWARE, .candidates = {
		{ "BR_INST_RETIRED.ALL_BRANCHES" },
		{ "INST_BRANCH" } } },
	{ "branch-misses", NULL, EVENT_HARDWARE, .candidates = {
		{ "BR_MISP_RETIRED.ALL_BRANCHES" },
		{ "BRANCH_MISPRED_NONSPEC" } } },
	{ "L1-dcache-loads", NULL, EVENT_CACHE, .candidates = {
		{ "MEM_INST_RETIRED.ALL_LOADS" },
		{ "MEM_UOPS_RETIRED.ALL_LOADS" },
		{ "ARM_L1D_CACHE_RD" },
		{ "LD_UNIT_UOP", "load micro-operations, wrong paths included" } } },
	{ "L1-dcache-load-misses", NULL, EVENT_CACHE, .candidates = {
		{ "L1D.REPLACEMENT" },
		{ "L1D_CACHE_MISS_LD_NONSPEC", "loads that miss, not lines filled",
		  .spare = "L1D_CACHE_MISS_LD" },
		{ "L1D_CACHE_MISS_LD", "loads that miss, wrong paths included" } } },
	{ "L1-dcache-stores", NULL, EVENT_CACHE, .candidates = {
		{ "MEM_INST_RETIRED.ALL_STORES" },
		{ "MEM_UOPS_RETIRED.ALL_STORES" },
		{ "ARM_MEM_ACCESS_WR", "wrong paths included" },
		{ "ST_UNIT_UOP", "store micro-operations, wrong paths included" } } },
	{ "LLC-load-misses", NULL, EVENT_CACHE, .candidates = {
		{ "OFFCORE_REQUESTS.L3_MISS_DEMAND_DATA_RD", "demand reads only" },
		{ "MEM_LOAD_UOPS_RETIRED.LLC_MISS", RETIRED_LOADS },
		{ "MEM_LOAD_UOPS_RETIRED.L3_MISS", RETIRED_LOADS },
		{ "MEM_LOAD_UOPS_L3_MISS_RETIRED.LOCAL_DRAM", RETIRED_LOADS },
		{ "LD_SRC_MEMSYS_NONSPEC", "loads fed by the system cache or by memory" } } },
	{ "stalled-cycles-frontend", "idle-cycles-frontend", EVENT_HARDWARE, .candidates = {
		{ "ARM_STALL_FRONTEND" },
		{ "MAP_DISPATCH_BUBBLE", "cycles in which the rename stage has no input" } } },
	{ "stalled-cycles-backend", "idle-cycles-backend", EVENT_HARDWARE, .candidates = {
		{ "ARM_STALL_BACKEND" },
		{ "MAP_STALL", "cycles in which the rename stage stalls, for any reason" } } },
	{ "dTLB-load-misses", NULL, EVENT_CACHE, .candidates = {
		{ "DTLB_LOAD_MISSES.WALK_COMPLETED", .beside = SKYLAKE },
		{ "DTLB_LOAD_MISSES.DEMAND_LD_MISS_CAUSES_A_WALK" },
		{ "DTLB_LOAD_MISSES.MISS_CAUSES_A_WALK" },
		{ "L1D_TLB_FILL", WITH_STORES } } },
	{ "L1-icache-load-misses", NULL, EVENT_CACHE, .candidates = {
		{ "ICACHE_64B.IFTAG_MISS" },
		{ "ICACHE.MISSES" },
		{ "L1I_CACHE_MISS_DEMAND", "demand fetches only" } } },
	{ "L1-dcache-store-misses", NULL, EVENT_CACHE, .candidates = {
		{ "L1D_CACHE_MISS_ST_NONSPEC", "stores that miss, not lines filled",
		  .spare = "L1D_CACHE_MISS_ST" },
		{ "L1D_CACHE_MISS_ST", "stores that miss, wrong paths included" } } },
	{ "iTLB-load-misses", NULL, EVENT_CACHE, .candidates = {
		{ "ITLB_MISSES.WALK_COMPLETED", .beside = SKYLAKE },
		{ "ITLB_MISSES.MISS_CAUSES_A_WALK" },
		{ "L1I_TLB_FILL", "first level" } } },
	{ "dTLB-loads", NULL, EVENT_CACHE, .candidates = {
		{ "MEM_INST_RETIRED.ALL_LOADS" },
		{ "MEM_UOPS_RETIRED.ALL_LOADS" },
		{ "L1D_TLB_ACCESS", WITH_STORES } } },
	{ "L1-icache-loads", NULL, EVENT_CACHE, .candidates = {
		{ "ARM_L1I_CACHE" } } },
	{ "dTLB-stores", NULL, EVENT_CACHE, .candidates = {
		{ "MEM_INST_RETIRED.ALL_STORES" },
		{ "MEM_UOPS_RETIRED.ALL_STORES" } } },
	{ "dTLB-store-misses", NULL, EVENT_CACHE, .candidates = {
		{ "DTLB_STORE_MISSES.WALK_COMPLETED", .beside = SKYLAKE },
		{ "DTLB_STORE_MISSES.MISS_CAUSES_A_WALK" } } },
	{ "LLC-loads", NULL, EVENT_CACHE, .candidates = {
		{ "OFFCORE_REQUESTS.DEMAND_DATA_RD", OFFCORE } } },
	{ "LLC-stores", NULL, EVENT_CACHE, .candidates = {
		{ "OFFCORE_REQUESTS.DEMAND_RFO", OFFCORE } } },
	{ "iTLB-loads", NULL, EVENT_CACHE, .candidates = {
		{ "ITLB_MISSES.STLB_HIT", .max_counters = 4 } } }, /* Linux drops it on Ice Lake */
	{ "cache-references", NULL, EVENT_HARDWARE, .candidates = {
		{ "LONGEST_LAT_CACHE.REFERENCE" },
		{ "ARM_L1D_CACHE" } } },
	{ "cache-misses", NULL, EVENT_HARDWARE, .candidates = {
		{ "LONGEST_LAT_CACHE.MISS", .beside = "LONGEST_LAT_CACHE.REFERENCE" },
		{ "LONGEST_LAT_CACHE.MISS", "Apple gives it another unit mask than Linux does" },
		{ "ARM_L1D_CACHE_REFILL" },
		{ "L1D_CACHE_MISS_LD_NONSPEC", "first-level load misses",
		  .spare = "L1D_CACHE_MISS_LD" } } },

	{ "task-clock", NULL, EVENT_SOFTWARE, QUANTITY_CPU_TIME },
	{ "cpu-clock", NULL, EVENT_SOFTWARE, QUANTITY_CPU_TIME },
	{ "context-switches", "cs", EVENT_SOFTWARE, QUANTITY_SWITCHES },
	{ "page-faults", "faults", EVENT_SOFTWARE, QUANTITY_FAULTS },
	{ "minor-faults", NULL, EVENT_SOFTWARE, QUANTITY_MINOR_FAULTS },
	{ "major-faults", NULL, EVENT_SOFTWARE, QUANTITY_MAJOR_FAULTS },
	{ "duration_time", NULL, EVENT_TOOL, QUANTITY_WALL_TIME },

	/* perf knows these, so they are unsupported rather than misspelt. */
	{ "ref-cycles", NULL, EVENT_HARDWARE },
	{ "bus-cycles", NULL, EVENT_HARDWARE },
	{ "L1-dcache-prefetches", NULL, EVENT_CACHE },
	{ "L1-dcache-prefetch-misses", NULL, EVENT_CACHE },
	{ "L1-icache-prefetches", NULL, EVENT_CACHE },
	{ "L1-icache-prefetch-misses", NULL, EVENT_CACHE },
	{ "LLC-store-misses", NULL, EVENT_CACHE },
	{ "LLC-prefetches", NULL, EVENT_CACHE },
	{ "LLC-prefetch-misses", NULL, EVENT_CACHE },
	{ "dTLB-prefetches", NULL, EVENT_CACHE },
	{ "dTLB-prefetch-misses", NULL, EVENT_CACHE },
	{ "branch-loads", NULL, EVENT_CACHE },
	{ "branch-load-misses", NULL, EVENT_CACHE },
	{ "node-loads", NULL, EVENT_CACHE },
	{ "node-load-misses", NULL, EVENT_CACHE },
	{ "node-stores", NULL, EVENT_CACHE },
	{ "node-store-misses", NULL, EVENT_CACHE },
	{ "node-prefetches", NULL, EVENT_CACHE },
	{ "node-prefetch-misses", NULL, EVENT_CACHE },
	{ "cpu-migrations", "migrations", EVENT_SOFTWARE },
	{ "alignment-faults", NULL, EVENT_SOFTWARE },
	{ "emulation-faults", NULL, EVENT_SOFTWARE },
	{ "cgroup-switches", NULL, EVENT_SOFTWARE },
	{ "bpf-output", NULL, EVENT_SOFTWARE },
	{ "dummy", NULL, EVENT_SOFTWARE },
	{ "user_time", NULL, EVENT_TOOL },
	{ "system_time", NULL, EVENT_TOOL },
};
/* clang-format on */

const size_t generic_event_count = ARRAY_SIZE(generic_events);

const struct generic_event *generic_find(const char *name)
{
	for (size_t i = 0; i < generic_event_count; i++) {
		const struct generic_event *event = &generic_events[i];

		if (strcasecmp(event->name, name) == 0 ||
		    (event->alias && strcasecmp(event->alias, name) == 0))
			return event;
	}
	return NULL;
}

const struct generic_event *generic_find_exact(const char *native)
{
	for (size_t i = 0; i < generic_event_count; i++)
		for (const struct candidate *next = generic_events[i].candidates; next->native;
		     next++)
			if (!next->caveat && strcmp(next->native, native) == 0)
				return &generic_events[i];
	return NULL;
}

static bool suits(const struct candidate *candidate, const struct kpep *kpep)
{
	return kpep_find(kpep, candidate->native) &&
	       (!candidate->beside || kpep_find(kpep, candidate->beside)) &&
	       (!candidate->max_counters || kpep->counters <= candidate->max_counters);
}

const struct candidate *generic_map(const struct generic_event *event, const struct kpep *kpep)
{
	for (const struct candidate *next = event->candidates; kpep && next->native; next++)
		if (suits(next, kpep))
			return next;
	return NULL;
}

const struct kpep_event *generic_native(const struct generic_event *event, const struct kpep *kpep)
{
	const struct candidate *candidate = generic_map(event, kpep);

	return candidate ? kpep_countable(kpep, kpep_find(kpep, candidate->native)) : NULL;
}

bool generic_is(const struct generic_event *event, const char *name)
{
	return event && strcmp(event->name, name) == 0;
}
