#include "util/scratch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/file.h"
#include "util/settings.h"

static struct strings created;

static void remove_all(void)
{
	for (size_t i = 0; i < created.count; i++)
		if (*created.at[i])
			file_remove_tree(created.at[i]);
}

const char *scratch_home(void)
{
	const char *home = settings_get("TMPDIR");

	return home ? home : "/tmp";
}

char *scratch_create(struct error *error)
{
	char *folder = xasprintf("%s/xperf-shim.XXXXXX", scratch_home());

	if (!mkdtemp(folder)) {
		file_fail_write(scratch_home(), error);
		free(folder);
		return NULL;
	}
	if (!created.count)
		atexit(remove_all);
	strings_add(&created, folder);
	return folder;
}

void scratch_remove(char *folder)
{
	if (!folder)
		return;
	file_remove_tree(folder);
	/* The name is free again, and may soon be another run's. */
	for (size_t i = 0; i < created.count; i++)
		if (strcmp(created.at[i], folder) == 0)
			created.at[i][0] = '\0';
	free(folder);
}
