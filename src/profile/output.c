#include "profile/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/file.h"

/* Such as /dev/null or a pipe, which a rename would destroy. */
static bool is_special(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 && !S_ISREG(info.st_mode);
}

static bool write_to(FILE *stream, const char *name, const struct profile *profile, uint64_t *size,
		     struct error *error)
{
	if (!stream)
		return file_fail_write(name, error);
	*size = datafile_write(stream, profile);
	return file_close(stream, name, error);
}

static bool keep_old(const char *path, struct error *error)
{
	char *backup = xasprintf("%s.old", path);
	struct stat info;
	bool ok = stat(path, &info) != 0 || info.st_size == 0 || rename(path, backup) == 0 ||
		  file_fail_write(backup, error);

	free(backup);
	return ok;
}

/* With no profile, it only finds out whether it could. */
static bool replace(const char *given, const struct profile *profile, uint64_t *size,
		    struct error *error)
{
	char *target = realpath(given, NULL); /* so that a link stays a link */
	const char *path = target ? target : given;
	char *fresh = xasprintf("%s.XXXXXX", path);
	int fd = mkstemp(fresh);
	bool ok = fd >= 0 || file_fail_write(given, error);

	if (ok && profile)
		ok = write_to(fdopen(fd, "w"), given, profile, size, error) &&
		     keep_old(path, error) &&
		     (rename(fresh, path) == 0 || file_fail_write(given, error));
	else if (ok)
		close(fd);
	if (fd >= 0 && !(ok && profile))
		unlink(fresh);
	free(fresh);
	free(target);
	return ok;
}

bool output_check(const char *path, struct error *error)
{
	if (strcmp(path, OUTPUT_STDOUT) == 0)
		return true;
	if (!*path || file_is_folder(path)) {
		errno = *path ? EISDIR : ENOENT;
		return file_fail_write(path, error);
	}
	if (is_special(path))
		return access(path, W_OK) == 0 || file_fail_write(path, error);
	return replace(path, NULL, NULL, error);
}

bool output_save(const char *path, const struct profile *profile, uint64_t *size,
		 struct error *error)
{
	if (strcmp(path, OUTPUT_STDOUT) == 0)
		return write_to(fdopen(dup(STDOUT_FILENO), "w"), "the output", profile, size,
				error);
	if (is_special(path))
		return write_to(fopen(path, "we"), path, profile, size, error);
	return replace(path, profile, size, error);
}
