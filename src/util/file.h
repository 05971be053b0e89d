/* Whole files and folders. The caller frees returned strings; failures leave errno set. */
#ifndef XPERF_UTIL_FILE_H
#define XPERF_UTIL_FILE_H

#include <stdio.h>

#include "util/error.h"
#include "util/strings.h"

/* The most that file_read() takes: it is for logs, plists and other small files. */
#define FILE_READ_LIMIT ((size_t)64 << 20)

/* The contents with a NUL added, or NULL. `length` may be NULL. */
char *file_read(const char *path, size_t *length);
bool file_write(const char *path, const void *data, size_t length, struct error *error);
/* Closes a written stream and tells whether everything reached the file. */
bool file_close(FILE *stream, const char *path, struct error *error);
/* Reports errno for a file that cannot be written. */
bool file_fail_write(const char *path, struct error *error);

bool file_is_folder(const char *path);
bool file_is_program(const char *path);
/* Whether both paths lead to one file. */
bool file_is_same(const char *path, const char *other);
bool file_make_folders(const char *path, struct error *error);
void file_remove_tree(const char *path);
/* Adds the path of each entry of `folder` that matches a shell pattern, in order. */
void file_list(const char *folder, const char *pattern, struct strings *paths);
/* Looks a command up as a shell does. */
char *file_find_program(const char *name);

#endif
