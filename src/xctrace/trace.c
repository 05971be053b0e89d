#include "xctrace/trace.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/message.h"
#include "util/settings.h"
#include "util/subprocess.h"
#include "xctrace/diagnostics.h"
#include "xctrace/reader.h"

/* `xctrace export` crashes at random on Xcode 26, and a retry succeeds. */
#define EXPORT_TRIES 5
#define EXPORT_TIMEOUT (300 * NS_PER_S)
#define EXPORT_TIME_PER_RECORDED_TIME 10

#define SEE_DOCTOR "; run 'xperf-shim doctor'"

struct export
{
	const struct xctrace *xctrace;
	const char *bundle, *folder;
	const char *output;
	const char *xpath; /* NULL for the table of contents */
};

static bool run_export(const struct export *export, uint64_t recorded, struct error *error)
{
	uint64_t timeout =
		settings_timeout(EXPORT_TIMEOUT + recorded * EXPORT_TIME_PER_RECORDED_TIME);
	struct strings argv = { 0 };
	struct subprocess child;

	strings_add_all(&argv, (const char *[]){ export->xctrace->path, "export", "--input",
						 export->bundle, "--output", export->output,
						 export->xpath ? "--xpath" : "--toc", export->xpath,
						 NULL });
	unlink(export->output);
	bool ok = subprocess_start(&child, argv.at, export->folder, error) &&
		  subprocess_finish(&child, timeout, error) &&
		  (child.status == 0 ||
		   diagnostics_fail(&child, "could not export the recording", error));
	subprocess_close(&child);
	strings_free(&argv);
	return ok;
}

static bool read_export(struct trace *trace, const struct export *export, struct error *error)
{
	if (!export->xpath) {
		toc_free(&trace->toc);
		return toc_read(&trace->toc, export->output, 1, error);
	}
	FILE *stream = fopen(export->output, "re");
	if (!stream)
		return FAIL(error, ERROR_FAILED, "xctrace exported nothing" SEE_DOCTOR);
	table_free(&trace->table);
	bool ok = reader_read(&trace->table, stream, "xctrace's export", error);
	fclose(stream);
	return ok;
}

static bool export_with_retries(struct trace *trace, const struct export *export,
				struct error *error)
{
	for (int tries = 1;; tries++) {
		if (run_export(export, trace->toc.duration, error)) {
			if (read_export(trace, export, error))
				return true;
			if (error->kind == ERROR_FAILED)
				error->kind = ERROR_REFUSED;
		}
		if (error->kind != ERROR_REFUSED || tries == EXPORT_TRIES)
			return false;
		message_log("trying again after: %s", error->text);
	}
}

static bool export_part(struct trace *trace, struct export export, const char *file,
			struct error *error)
{
	char *output = xasprintf("%s/%s", export.folder, file);

	export.output = output;
	bool ok = export_with_retries(trace, &export, error);
	free(output);
	return ok;
}

static void keep_target(struct trace *trace)
{
	if (trace->toc.pid != TOC_ALL_PROCESSES)
		table_keep_process(&trace->table, trace->toc.pid);
}

bool trace_export(struct trace *trace, const struct xctrace *xctrace, const char *bundle,
		  const char *folder, struct error *error)
{
	struct export export = { .xctrace = xctrace, .bundle = bundle, .folder = folder };

	if (!export_part(trace, export, "toc.xml", error))
		return false;
	for (const char *const *schema = reader_schemas; *schema && !trace->entry; schema++)
		trace->entry = toc_find(&trace->toc, *schema);
	if (!trace->entry)
		return FAIL(error, ERROR_REFUSED,
			    "xctrace saved no table of counters or samples, as it does when "
			    "Developer mode is off or it refuses an event" SEE_DOCTOR);

	const char *schema = trace->entry->schema;
	char *xpath = xasprintf("/trace-toc/run[@number=\"1\"]/data/table[@schema=\"%s\"]%s",
				schema, toc_count(&trace->toc, schema) > 1 ? "[1]" : "");
	export.xpath = xpath;
	bool ok = export_part(trace, export, "export.xml", error);
	free(xpath);
	if (ok)
		keep_target(trace);
	return ok;
}

bool trace_describe(struct trace *trace, const char *toc_path, struct error *error)
{
	struct table *table = &trace->table;
	bool had_rows = table->rows.count > 0;

	if (!toc_path) {
		table_keep_processes_with_stacks(table);
		return table->rows.count || !had_rows ||
		       FAIL(error, ERROR_FAILED,
			    "no row of the export has a stack, so its target is unknown; give its "
			    "table of contents with --toc");
	}
	if (!toc_read(&trace->toc, toc_path, table->run, error))
		return false;
	trace->entry = toc_find(&trace->toc, table->schema);
	if (!trace->entry)
		return FAIL(
			error, ERROR_FAILED,
			"%s lists no %s table; give the table of contents of the same recording",
			toc_path, table->schema);
	keep_target(trace);
	return table->rows.count || !had_rows ||
	       FAIL(error, ERROR_FAILED,
		    "the export has no row of process %d, the target in %s; give the table of "
		    "contents of the same recording",
		    trace->toc.pid, toc_path);
}

/* The table of contents may use an event's alias. */
static const struct kpep_event *find_event(const struct kpep *kpep, const char *name)
{
	return name ? kpep_countable(kpep, kpep_find(kpep, name)) : NULL;
}

const struct kpep_event *trace_trigger(const struct trace *trace, const struct kpep *kpep)
{
	return find_event(kpep, trace->entry->trigger);
}

static bool check_events(const struct trace *trace, const struct recipe *recipe,
			 struct error *error)
{
	for (size_t i = 0; i < recipe->events.count; i++) {
		if (lineup_find(&trace->columns, recipe->events.at[i]) >= 0)
			continue;
		char *recorded = strings_join(trace->entry->events.at, " ");
		error_format(error, ERROR_REFUSED,
			     "xctrace recorded other events than were asked for (%s, without "
			     "%s)" SEE_DOCTOR,
			     *recorded ? recorded : "none", recipe->events.at[i]->name);
		free(recorded);
		return false;
	}
	return true;
}

static bool check_trigger(const struct trace *trace, const struct recipe *recipe,
			  struct error *error)
{
	const char *trigger = trace->entry->trigger;

	if (recipe->trigger ? trace_trigger(trace, recipe->kpep) == recipe->trigger : !trigger)
		return true;
	return FAIL(error, ERROR_REFUSED, "xctrace sampled on %s, not on %s; %s",
		    trigger ? trigger : "the timer",
		    recipe->trigger ? recipe->trigger->name : "the timer",
		    recipe->shape == SHAPE_SAVED ? "change the template or unset XPERF_TEMPLATE" :
						   "run 'xperf-shim doctor'");
}

bool trace_verify(struct trace *trace, const struct recipe *recipe, struct error *error)
{
	const struct strings *names = &trace->entry->events;

	for (size_t i = 0; i < names->count && i < KPEP_MAX_COUNTERS; i++)
		trace->columns.at[trace->columns.count++] = find_event(recipe->kpep, names->at[i]);
	if (table_find_misfit(&trace->table, names->count))
		return FAIL(error, ERROR_REFUSED,
			    "xctrace's rows do not hold the %zu counters that it lists, so they "
			    "cannot be told apart" SEE_DOCTOR,
			    names->count);
	/* A saved template chooses its own events, and for counting any trigger will do. */
	if (recipe->shape == SHAPE_SAVED)
		return !recipe->trigger || check_trigger(trace, recipe, error);
	return check_events(trace, recipe, error) && check_trigger(trace, recipe, error);
}

void trace_free(struct trace *trace)
{
	toc_free(&trace->toc);
	table_free(&trace->table);
	trace->entry = NULL;
}
