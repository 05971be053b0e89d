#include "util/file.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *read_stream(FILE *stream, size_t *length)
{
	size_t used = 0;
	size_t capacity = 0;
	char *text = NULL;

	do {
		text = xgrow(text, &capacity, used + 4096, 1);
		used += fread(text + used, 1, capacity - used - 1, stream);
	} while (!feof(stream) && !ferror(stream) && used <= FILE_READ_LIMIT);
	if (!feof(stream)) {
		int cause = ferror(stream) ? errno : EFBIG;

		free(text);
		errno = cause;
		return NULL;
	}
	text[used] = '\0';
	if (length)
		*length = used;
	return text;
}

char *file_read(const char *path, size_t *length)
{
	FILE *stream = fopen(path, "re");

	if (!stream)
		return NULL;
	char *text = read_stream(stream, length);
	int cause = errno;
	fclose(stream);
	errno = cause;
	return text;
}

bool file_fail_write(const char *path, struct error *error)
{
	return FAIL(error, ERROR_FAILED, "cannot write %s: %s; %s", path, strerror(errno),
		    errno == ENOSPC ? "free some space" : "check the path and its permissions");
}

bool file_close(FILE *stream, const char *path, struct error *error)
{
	bool failed = ferror(stream);

	return (fclose(stream) == 0 && !failed) || file_fail_write(path, error);
}

bool file_write(const char *path, const void *data, size_t length, struct error *error)
{
	FILE *stream = fopen(path, "we");

	if (!stream)
		return file_fail_write(path, error);
	fwrite(data, 1, length, stream);
	return file_close(stream, path, error);
}

bool file_is_folder(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool file_is_program(const char *path)
{
	if (file_is_folder(path)) {
		errno = EISDIR;
		return false;
	}
	return access(path, X_OK) == 0;
}

bool file_is_same(const char *path, const char *other)
{
	struct stat a;
	struct stat b;

	return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}

bool file_make_folders(const char *path, struct error *error)
{
	for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
		char *parent = xstrndup(path, (size_t)(slash - path));

		mkdir(parent, 0777); /* a failure shows below */
		free(parent);
	}
	return file_is_folder(path) || mkdir(path, 0700) == 0 || file_fail_write(path, error);
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
	remove(path);
	return 0;
}

void file_remove_tree(const char *path)
{
	nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void file_list(const char *folder, const char *pattern, struct strings *paths)
{
	struct dirent **entries;
	int count = scandir(folder, &entries, NULL, alphasort);

	if (count < 0)
		return;
	for (int i = 0; i < count; i++) {
		if (fnmatch(pattern, entries[i]->d_name, FNM_PERIOD) == 0)
			strings_take(paths, xasprintf("%s/%s", folder, entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
}

char *file_find_program(const char *name)
{
	if (strchr(name, '/'))
		return file_is_program(name) ? xstrdup(name) : NULL;

	const char *search = getenv("PATH");
	int cause = ENOENT;
	for (const char *next = search ? search : "/usr/bin:/bin";; next++) {
		int length = (int)strcspn(next, ":");
		char *path = xasprintf("%.*s/%s", length ? length : 1, length ? next : ".", name);

		if (file_is_program(path))
			return path;
		if (errno == EACCES && access(path, F_OK) == 0)
			cause = EACCES;
		free(path);
		next += length;
		if (!*next)
			break;
	}
	errno = cause;
	return NULL;
}
