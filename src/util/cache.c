#include "util/cache.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "platform/platform.h"
#include "util/file.h"
#include "util/settings.h"

static char *cache_path(const char *name)
{
	const char *chosen = settings_get("XPERF_CACHE");
	const char *home = settings_get("HOME");

	if (chosen)
		return xasprintf("%s/%s", chosen, name);
	const struct passwd *user = home ? NULL : getpwuid(getuid());
	if (user)
		home = user->pw_dir;
	return xasprintf("%s/%s/xperf-shim/%s", home ? home : "", platform_cache_home, name);
}

char *cache_read(const char *name)
{
	char *path = cache_path(name);
	char *text = file_read(path, NULL);

	free(path);
	return text;
}

bool cache_write(const char *name, const char *text, struct error *error)
{
	char *folder = cache_path("");
	char *path = cache_path(name);
	char *fresh = xasprintf("%s.new-%d", folder, (int)getpid());
	bool ok = file_make_folders(folder, error) &&
		  file_write(fresh, text, strlen(text), error) &&
		  (rename(fresh, path) == 0 || file_fail_write(path, error));

	if (!ok) {
		unlink(fresh);
		error_format(error, ERROR_FAILED, "%s, or set XPERF_CACHE", error->text);
	}
	free(fresh);
	free(path);
	free(folder);
	return ok;
}

void cache_list(const char *pattern, struct strings *paths)
{
	char *folder = cache_path("");

	file_list(folder, pattern, paths);
	free(folder);
}
