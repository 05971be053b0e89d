#include "xctrace/locate.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/file.h"
#include "util/regex.h"
#include "util/settings.h"
#include "util/subprocess.h"
#include "xctrace/diagnostics.h"

/* As for xcrun, the folder may be Xcode's bundle or the Developer folder inside it. */
static char *find_under(const char *folder)
{
	static const char *const places[] = { "usr/bin", "Contents/Developer/usr/bin" };

	for (size_t i = 0; folder && i < ARRAY_SIZE(places); i++) {
		char *path = xasprintf("%s/%s/xctrace", folder, places[i]);

		if (file_is_program(path))
			return path;
		free(path);
	}
	return NULL;
}

static char *find_selected(void)
{
	struct strings argv = { 0 };
	struct error ignored;
	bool succeeded;

	strings_add_all(&argv, (const char *[]){ "xcode-select", "-p", NULL });
	char *folder = subprocess_ask(argv.at, &succeeded, &ignored);
	if (folder)
		folder[strcspn(folder, "\n")] = '\0';
	char *path = succeeded ? find_under(folder) : NULL;
	free(folder);
	strings_free(&argv);
	return path;
}

/* An installed Xcode works even while the Command Line Tools are the ones selected. */
static char *find_installed(void)
{
	struct strings bundles = { 0 };
	char *path = find_under("/Applications/Xcode.app");

	file_list("/Applications", "Xcode*.app", &bundles);
	for (size_t i = bundles.count; !path && i > 0; i--)
		path = find_under(bundles.at[i - 1]);
	strings_free(&bundles);
	return path;
}

/* Never /usr/bin/xctrace: that stub exists on every Mac, with or without Xcode. */
bool xctrace_locate(struct xctrace *xctrace, const struct machine *machine, struct error *error)
{
	const char *chosen = settings_get("XPERF_XCTRACE");

	if (chosen) {
		xctrace->path = file_find_program(chosen);
		return xctrace->path || FAIL(error, ERROR_NO_XCODE,
					     "cannot run XPERF_XCTRACE (%s): %s; point it at "
					     "Xcode's xctrace or unset it",
					     chosen, strerror(errno));
	}
	if (!machine->is_mac)
		return FAIL(error, ERROR_NO_XCODE,
			    "hardware events and samples need xctrace, which comes with Xcode on a "
			    "Mac");
	xctrace->path = find_under(settings_get("DEVELOPER_DIR"));
	if (!xctrace->path)
		xctrace->path = find_selected();
	if (!xctrace->path)
		xctrace->path = find_installed();
	return xctrace->path || FAIL(error, ERROR_NO_XCODE, "%s", diagnostics_no_xcode);
}

/* The version number is no use (Xcode 26.4 says 16.0), but the build's first number is. */
static bool parse_version(struct xctrace *xctrace, const char *banner, struct error *error)
{
	xctrace->build = regex_extract("version \\S+ \\((\\d{1,3}[A-Z]\\w*)\\)", banner);
	if (!xctrace->build)
		return FAIL(
			error, ERROR_NO_XCODE,
			"%s does not print xctrace's version; install Xcode or check XPERF_XCTRACE",
			xctrace->path);
	unsigned number = (unsigned)strtoul(xctrace->build, NULL, 10);
	xctrace->xcode = number == 17 ? 26 : number;
	return true;
}

bool xctrace_identify(struct xctrace *xctrace, struct error *error)
{
	struct strings argv = { 0 };
	bool ok;

	strings_add_all(&argv, (const char *[]){ xctrace->path, "version", NULL });
	char *banner = subprocess_ask(argv.at, &ok, error);
	if (banner && !ok) {
		diagnostics_explain(banner, "does not run", error);
		error->kind = ERROR_NO_XCODE;
	}
	ok = ok && parse_version(xctrace, banner, error);
	free(banner);
	strings_free(&argv);
	return ok;
}

void xctrace_free(struct xctrace *xctrace)
{
	free(xctrace->path);
	free(xctrace->build);
}
