#include "run/route.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "util/cache.h"
#include "util/number.h"

static const char *const breadth_names[] = { "all", "eight", "fixed" };

char *route_name(struct route route)
{
	return xasprintf("%s/%s/%s", setup_shape_names[route.shape],
			 shape_has_counters(route.shape) ? breadth_names[route.breadth] : "none",
			 setup_start_names[route.start]);
}

size_t route_limit(struct route route)
{
	return route.breadth == BREADTH_EIGHT ? 8 : 0;
}

void route_restrict(struct route route, struct abilities *abilities)
{
	if (abilities->pmu == PMU_NONE)
		return;
	if (!shape_has_counters(route.shape)) {
		abilities->pmu = PMU_NONE;
		abilities->why = "xctrace records no counters on this Mac; turn on Developer mode "
				 "('sudo DevToolsSecurity -enable'), then run 'xperf-shim doctor'";
	} else if (route.breadth == BREADTH_FIXED) {
		abilities->pmu = PMU_FIXED;
		abilities->why = "xctrace records only the fixed counters on this Mac; 'xperf-shim "
				 "doctor' shows why, and checks again";
	}
}

/* Probes may not run xctrace to ask for its build, so its file stands for it in the name. */
static char *name_entry(const struct setup *setup, enum trigger_kind kind)
{
	struct stat file = { 0 };
	uint64_t hash = HASH_START;

	stat(setup->xctrace.path, &file);
	char *identity = xasprintf(PACKAGE_VERSION " %s %lld %s %s %s %d", setup->xctrace.path,
				   (long long)file.st_mtime, setup->machine.os_build,
				   setup->machine.cpu, setup->kpep ? setup->kpep_path : "",
				   (int)setup->start);
	for (const char *next = identity; *next; next++)
		hash = number_hash(hash, (uint8_t)*next);
	free(identity);
	return xasprintf("route-%s-%016" PRIx64, kind == TRIGGER_TIMER ? "timer" : "overflow",
			 hash);
}

static bool parse_route(const char *name, struct route *route)
{
	bool found = false;

	for (int shape = SHAPE_CLASSIC; shape < SHAPE_SAVED; shape++) {
		for (int breadth = BREADTH_ALL; breadth <= BREADTH_FIXED; breadth++) {
			for (int start = START_HELD; !found && start <= START_RUNNING; start++) {
				struct route candidate = { shape, breadth, start };
				char *own_name = route_name(candidate);

				found = strcmp(own_name, name) == 0;
				*route = found ? candidate : *route;
				free(own_name);
			}
		}
	}
	return found;
}

bool route_recall(const struct setup *setup, enum trigger_kind kind, struct route *route)
{
	char *entry = name_entry(setup, kind);
	char *text = cache_read(entry);
	char *rest = text;
	const char *build = strsep(&rest, " ");
	const char *name = strsep(&rest, "\n");
	bool found = name && (!setup->xctrace.build || strcmp(build, setup->xctrace.build) == 0) &&
		     parse_route(name, route);

	free(text);
	free(entry);
	return found;
}

bool route_remember(const struct setup *setup, enum trigger_kind kind, struct route route,
		    struct error *error)
{
	char *entry = name_entry(setup, kind);
	char *name = route_name(route);
	char *text = xasprintf("%s %s\n", setup->xctrace.build, name);
	bool ok = cache_write(entry, text, error);

	free(text);
	free(name);
	free(entry);
	return ok;
}
