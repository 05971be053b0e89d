/*
 * Writes NSKeyedArchiver property lists. Each function adds an object to the archive and returns
 * a reference to it, which is used once: as a field, an item or a root.
 */
#ifndef XPERF_XCTRACE_ARCHIVE_H
#define XPERF_XCTRACE_ARCHIVE_H

#include <stdbool.h>
#include <stddef.h>

#include <plist/plist.h>

struct archive;

/* Lists of these end with a NULL key. A value is a reference or, in a field, a plain node. */
struct entry {
	const char *key;
	plist_t value;
};

#define ENTRIES(...) ((const struct entry[]){ __VA_ARGS__, { 0 } })

struct archive *archive_new(void);
/* Frees the archive and returns it as a binary plist, which the caller frees. */
char *archive_finish(struct archive *archive, const struct entry *top, size_t *length);

plist_t archive_nil(void);
plist_t archive_text(struct archive *archive, const char *text);
plist_t archive_integer(struct archive *archive, long long value);
plist_t archive_boolean(struct archive *archive, bool value);
plist_t archive_real(struct archive *archive, double value);
plist_t archive_data(struct archive *archive, const char *bytes, size_t length);

/* `classes` is the class and its ancestors short of NSObject, as "NSMutableArray NSArray". */
plist_t archive_object(struct archive *archive, const char *classes, const struct entry *fields);
plist_t archive_mutable_text(struct archive *archive, const char *text);
/* Takes over `items`, a plist array of references. */
plist_t archive_array(struct archive *archive, plist_t items);
plist_t archive_dictionary(struct archive *archive, const struct entry *entries);
plist_t archive_mutable_dictionary(struct archive *archive, const struct entry *entries);

#endif
