#include "doctor/bundle.h"

#include <stdlib.h>
#include <string.h>

#include "doctor/scrub.h"
#include "util/file.h"
#include "util/message.h"
#include "util/regex.h"
#include "util/scratch.h"

struct bundle {
	const char *folder;
	char *scratch;
	char *log; /* until it is scrubbed */
	struct scrub scrub;
	unsigned trials;
	struct error failure;
};

static bool check_empty(const char *folder, struct error *error)
{
	struct strings present = { 0 };

	file_list(folder, "*", &present);
	bool is_empty = !present.count;
	strings_free(&present);
	return is_empty ||
	       FAIL(error, ERROR_USAGE, "%s is not empty; give --bundle a new folder", folder);
}

static void bundle_free(struct bundle *bundle)
{
	scrub_free(&bundle->scrub);
	scratch_remove(bundle->scratch);
	free(bundle->log);
	free(bundle);
}

struct bundle *bundle_open(const char *folder, struct error *error)
{
	char *scratch = check_empty(folder, error) && file_make_folders(folder, error) ?
				scratch_create(error) :
				NULL;

	if (!scratch)
		return NULL;
	struct bundle *bundle = xcalloc(1, sizeof(*bundle));
	*bundle = (struct bundle){ folder, scratch, xasprintf("%s/log", scratch) };
	scrub_init(&bundle->scrub);
	if (message_log_open(bundle->log, error))
		return bundle;
	bundle_free(bundle);
	return NULL;
}

/* A template holds only what we put in it. */
static void copy_as_is(struct bundle *bundle, const char *from, const char *to)
{
	size_t length;
	char *bytes = file_read(from, &length);

	if (bytes)
		file_write(to, bytes, length, &bundle->failure);
	free(bytes);
}

static void copy_part(struct bundle *bundle, const struct trial *trial, const char *name,
		      const char *folder)
{
	char *from = xasprintf("%s/%s", trial->outcome.folder, name);
	char *to = xasprintf("%s/%s", folder, name);
	struct error unread;

	if (!strstr(name, ".xml"))
		copy_as_is(bundle, from, to);
	else if (!scrub_xml(&bundle->scrub, from, to, trial->outcome.trace.toc.pid, &unread))
		message_log("not in the bundle: %s", unread.text);
	free(to);
	free(from);
}

void bundle_add_trial(struct bundle *bundle, const struct trial *trial)
{
	static const char *const parts[] = { PACKAGE_NAME ".tracetemplate", "options.json",
					     "toc.xml", "export.xml" };
	char *route = route_name(trial->route);
	char *flat = regex_replace("/", route, "-");
	char *folder = xasprintf("%s/%02u-%s-%s-%s", bundle->folder, ++bundle->trials,
				 trial->kind == TRIGGER_TIMER ? "timer" : "overflow", flat,
				 trial->failure.kind ? "fails" : "works");

	if (trial->outcome.folder && file_make_folders(folder, &bundle->failure))
		for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
			copy_part(bundle, trial, parts[i], folder);
	free(folder);
	free(flat);
	free(route);
}

/* Takes over the text. */
static void add_text(struct bundle *bundle, const char *name, char *text)
{
	char *path = xasprintf("%s/%s", bundle->folder, name);
	char *clean = scrub_text(&bundle->scrub, text ? text : "");

	file_write(path, clean, strlen(clean), &bundle->failure);
	free(clean);
	free(path);
	free(text);
}

bool bundle_close(struct bundle *bundle, const struct findings *findings, struct error *error)
{
	add_text(bundle, "doctor.txt", strings_join(findings->lines.at, ""));
	add_text(bundle, "log.txt", file_read(bundle->log, NULL));
	*error = bundle->failure;
	bundle_free(bundle);
	return error->kind == ERROR_NONE;
}
