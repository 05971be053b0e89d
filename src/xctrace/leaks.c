#include "xctrace/leaks.h"

#include <unistd.h>

#include "platform/platform.h"
#include "util/file.h"
#include "util/message.h"
#include "util/scratch.h"

void leaks_list(struct strings *paths)
{
	const char *system_home = platform_user_temp();

	file_list(system_home ? system_home : scratch_home(), "instruments*.ktrace", paths);
}

void leaks_begin(struct leaks *leaks)
{
	leaks_list(&leaks->earlier);
}

void leaks_claim(struct leaks *leaks, pid_t xctrace)
{
	struct strings present = { 0 };

	leaks_list(&present);
	for (size_t i = 0; xctrace && i < present.count; i++) {
		const char *path = present.at[i];

		if (!strings_contain(&leaks->earlier, path) &&
		    !strings_contain(&leaks->ours, path) && platform_group_has_open(xctrace, path))
			strings_add(&leaks->ours, path);
	}
	strings_free(&present);
}

void leaks_end(struct leaks *leaks)
{
	for (size_t i = 0; i < leaks->ours.count; i++)
		if (unlink(leaks->ours.at[i]) == 0)
			message_log("removed %s", leaks->ours.at[i]);
	strings_free(&leaks->ours);
	strings_free(&leaks->earlier);
}
