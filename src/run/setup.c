#include "run/setup.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/settings.h"

const char *const setup_shape_names[] = {
	[SHAPE_CLASSIC] = "classic",
	[SHAPE_MODERN] = "modern",
	[SHAPE_OPTIONS] = "options",
	[SHAPE_TIME_PROFILER] = "time-profiler",
	[SHAPE_STOCK_TIME_PROFILER] = "stock-time-profiler",
	[SHAPE_SAVED] = "saved",
};

const char *const setup_start_names[] = {
	[START_HELD] = "held",
	[START_RUNNING] = "running",
	[START_EITHER] = "either",
};

static bool read_template_setting(struct setup *setup, struct error *error)
{
	const char *value = settings_get("XPERF_TEMPLATE");

	setup->has_shape = value != NULL;
	if (!value)
		return true;
	for (setup->shape = SHAPE_CLASSIC; setup->shape <= SHAPE_OPTIONS; setup->shape++)
		if (strcmp(value, setup_shape_names[setup->shape]) == 0)
			return true;
	setup->shape = SHAPE_SAVED;
	setup->saved_template = value;
	return access(value, R_OK) == 0 || FAIL(error, ERROR_USAGE,
						"XPERF_TEMPLATE is '%s' (%s); give classic, "
						"modern, options or a template's path",
						value, strerror(errno));
}

static bool read_start_setting(struct setup *setup, struct error *error)
{
	const char *value = settings_get("XPERF_START");

	for (setup->start = START_HELD; setup->start < START_EITHER; setup->start++)
		if (value && strcmp(value, setup_start_names[setup->start]) == 0)
			return true;
	return !value ||
	       FAIL(error, ERROR_USAGE, "XPERF_START is '%s'; give held or running", value);
}

/* In Apple's own order. The name is a link, whose target differs between versions of macOS. */
static char *find_kpep(const char *name)
{
	const char *folders[] = { settings_get("KPEP_DB_PATH"), "/usr/local/share/kpep",
				  "/usr/share/kpep" };

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		char *path = folders[i] ? xasprintf("%s/%s", folders[i], name) : NULL;

		if (path && access(path, F_OK) == 0)
			return path;
		free(path);
	}
	return NULL;
}

static const char *find_obstacle(const struct machine *machine, bool is_kpep_chosen)
{
	if (machine->is_virtual && !machine->has_counters)
		return "this virtual machine has no PMU, so hardware events need a real Mac";
	if (is_kpep_chosen)
		return NULL;
	if (machine->is_translated)
		return "this Intel build runs under Rosetta, which hides the chip; build "
		       "xperf-shim for arm64";
	if (!machine->is_mac)
		return "hardware events need a Mac with Xcode (elsewhere, set XPERF_XCTRACE and "
		       "XPERF_KPEP)";
	return NULL;
}

static bool load_kpep(struct setup *setup, struct error *error)
{
	const char *chosen = settings_get("XPERF_KPEP");
	const char *obstacle = find_obstacle(&setup->machine, chosen != NULL);

	if (obstacle) {
		error_format(&setup->no_pmu, ERROR_FAILED, "%s", obstacle);
		return true;
	}
	setup->kpep_path = chosen ? xstrdup(chosen) : find_kpep(setup->machine.kpep_name);
	if (setup->kpep_path)
		setup->kpep = kpep_load(setup->kpep_path, &setup->no_pmu);
	else
		error_format(&setup->no_pmu, ERROR_FAILED,
			     "macOS has no event database for this chip (/usr/share/kpep/%s); "
			     "update macOS, or set XPERF_KPEP",
			     setup->machine.kpep_name);
	return setup->kpep || !chosen ||
	       FAIL(error, ERROR_FAILED, "%s; check XPERF_KPEP", setup->no_pmu.text);
}

bool setup_load(struct setup *setup, struct error *error)
{
	*setup = (struct setup){ 0 };
	platform_describe(&setup->machine);
	return settings_apply(error) && read_template_setting(setup, error) &&
	       read_start_setting(setup, error) && load_kpep(setup, error);
}

void setup_free(struct setup *setup)
{
	xctrace_free(&setup->xctrace);
	kpep_free(setup->kpep);
	free(setup->kpep_path);
}

struct abilities setup_abilities(const struct setup *setup)
{
	return (struct abilities){ setup->kpep, setup->machine.has_counters,
				   setup->kpep ? PMU_ALL : PMU_NONE, setup->no_pmu.text };
}
