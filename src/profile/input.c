#include "profile/input.h"

#include <errno.h>
#include <string.h>

#include "profile/datafile.h"
#include "util/file.h"
#include "util/scratch.h"
#include "util/settings.h"
#include "util/signals.h"
#include "xctrace/reader.h"

static bool load_bundle(struct input *input, const char *path, struct error *error)
{
	struct xctrace xctrace = { 0 };
	struct machine machine;
	char *folder = NULL;

	platform_describe(&machine);
	signals_catch();
	bool ok = settings_apply(error) && xctrace_locate(&xctrace, &machine, error) &&
		  (folder = scratch_create(error)) != NULL &&
		  trace_export(&input->trace, &xctrace, path, folder, error);
	scratch_remove(folder);
	signals_release();
	xctrace_free(&xctrace);
	return ok || FAIL(error, error->kind, "cannot read the folder %s as a .trace bundle: %s",
			  path, error->text);
}

static bool load_stream(struct input *input, FILE *stream, const char *name, const char *toc_path,
			struct error *error)
{
	int first = ungetc(getc(stream), stream);

	if (first == EOF)
		return FAIL(error, ERROR_FAILED, "%s is empty; record or export it again", name);
	if (first == 'P') /* as in PERFILE2 */
		return FAIL(error, ERROR_FAILED,
			    "%s is neither ours nor an xctrace export; if Linux perf wrote it, "
			    "only that can read it",
			    name);
	input->is_data_file = first == (uint8_t)DATAFILE_MAGIC[0];
	if (input->is_data_file)
		return datafile_read(stream, name, &input->profile, error);
	return reader_read(&input->trace.table, stream, name, error) &&
	       trace_describe(&input->trace, toc_path, error);
}

static bool load_file(struct input *input, const char *path, const char *toc_path,
		      struct error *error)
{
	if (strcmp(path, "-") == 0)
		return load_stream(input, stdin, "the input", toc_path, error);

	FILE *stream = fopen(path, "re");
	if (!stream)
		return FAIL(error, ERROR_FAILED,
			    "cannot open %s: %s; give -i a file from 'record' or 'xctrace export'",
			    path, strerror(errno));
	bool ok = load_stream(input, stream, path, toc_path, error);
	fclose(stream);
	return ok;
}

/* What the weights count. Only the table of contents knows which counter overflowed. */
static const char *name_event(const struct trace *trace)
{
	const char *trigger = trace->entry ? trace->entry->trigger : NULL;

	if (trace->table.unit == WEIGHT_CYCLES)
		return "cycles";
	if (trace->table.unit != WEIGHT_EVENTS)
		return "cpu-clock";
	return trigger ? intern_name(trace->table.names, trigger, strlen(trigger)) : "pmi";
}

bool input_load(struct input *input, const char *path, const char *toc_path, struct error *error)
{
	bool is_bundle = file_is_folder(path);

	*input = (struct input){ .profile = { &input->trace.table, .has_call_chains = true } };
	if (!(is_bundle ? load_bundle(input, path, error) :
			  load_file(input, path, toc_path, error)))
		return false;
	if (toc_path && (is_bundle || input->is_data_file))
		return FAIL(error, ERROR_USAGE, "%s describes itself; --toc is for an XML export",
			    path);
	if (!input->is_data_file)
		input->profile.event = name_event(&input->trace);
	return true;
}

void input_free(struct input *input)
{
	trace_free(&input->trace);
}
