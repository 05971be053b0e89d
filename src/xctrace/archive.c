#include "xctrace/archive.h"

#include <stdlib.h>
#include <string.h>

#include "util/alloc.h"

struct archive {
	plist_t objects;
	plist_t classes; /* references to those already described, by name */
};

static plist_t add(struct archive *archive, plist_t object)
{
	plist_array_append_item(archive->objects, object);
	return plist_new_uid(plist_array_get_size(archive->objects) - 1);
}

static plist_t new_dict(const struct entry *entries)
{
	plist_t dict = plist_new_dict();

	for (; entries && entries->key; entries++)
		plist_dict_set_item(dict, entries->key, entries->value);
	return dict;
}

struct archive *archive_new(void)
{
	struct archive *archive = xcalloc(1, sizeof(*archive));

	archive->objects = plist_new_array();
	archive->classes = plist_new_dict();
	plist_array_append_item(archive->objects, plist_new_string("$null"));
	return archive;
}

char *archive_finish(struct archive *archive, const struct entry *top, size_t *length)
{
	plist_t root = new_dict(ENTRIES({ "$version", plist_new_uint(100000) },
					{ "$archiver", plist_new_string("NSKeyedArchiver") },
					{ "$top", new_dict(top) },
					{ "$objects", archive->objects }));
	char *bytes = NULL;
	uint32_t size = 0;

	plist_to_bin(root, &bytes, &size);
	plist_free(root);
	plist_free(archive->classes);
	free(archive);
	*length = size;
	return xcheck(bytes);
}

plist_t archive_nil(void)
{
	return plist_new_uid(0);
}

plist_t archive_text(struct archive *archive, const char *text)
{
	return add(archive, plist_new_string(text));
}

/* Through XML, as no one call makes a negative number in both libplist 2.2 and its successors. */
plist_t archive_integer(struct archive *archive, long long value)
{
	char *xml = xasprintf("<plist><integer>%lld</integer></plist>", value);
	plist_t node = NULL;

	plist_from_xml(xml, (uint32_t)strlen(xml), &node);
	free(xml);
	return add(archive, xcheck(node));
}

plist_t archive_boolean(struct archive *archive, bool value)
{
	return add(archive, plist_new_bool(value));
}

plist_t archive_real(struct archive *archive, double value)
{
	return add(archive, plist_new_real(value));
}

plist_t archive_data(struct archive *archive, const char *bytes, size_t length)
{
	/* The pointer's type differs between versions of libplist. */
	return add(archive, plist_new_data((const void *)bytes, length));
}

static plist_t describe_class(const char *classes)
{
	char *names = xasprintf("%s NSObject", classes);
	plist_t ancestry = plist_new_array();

	for (char *rest = names; rest;)
		plist_array_append_item(ancestry, plist_new_string(strsep(&rest, " ")));
	plist_t class = new_dict(
		ENTRIES({ "$classname", plist_new_string(names) }, { "$classes", ancestry }));
	free(names);
	return class;
}

plist_t archive_object(struct archive *archive, const char *classes, const struct entry *fields)
{
	plist_t object = new_dict(fields);

	if (!plist_dict_get_item(archive->classes, classes))
		plist_dict_set_item(archive->classes, classes,
				    add(archive, describe_class(classes)));
	plist_dict_set_item(object, "$class",
			    plist_copy(plist_dict_get_item(archive->classes, classes)));
	return add(archive, object);
}

plist_t archive_mutable_text(struct archive *archive, const char *text)
{
	return archive_object(archive, "NSMutableString NSString",
			      ENTRIES({ "NS.string", plist_new_string(text) }));
}

plist_t archive_array(struct archive *archive, plist_t items)
{
	return archive_object(archive, "NSArray", ENTRIES({ "NS.objects", items }));
}

static plist_t add_dictionary(struct archive *archive, const char *classes,
			      const struct entry *entries)
{
	plist_t keys = plist_new_array();
	plist_t values = plist_new_array();

	for (; entries && entries->key; entries++) {
		plist_array_append_item(keys, archive_text(archive, entries->key));
		plist_array_append_item(values, entries->value);
	}
	return archive_object(archive, classes,
			      ENTRIES({ "NS.keys", keys }, { "NS.objects", values }));
}

plist_t archive_dictionary(struct archive *archive, const struct entry *entries)
{
	return add_dictionary(archive, "NSDictionary", entries);
}

plist_t archive_mutable_dictionary(struct archive *archive, const struct entry *entries)
{
	return add_dictionary(archive, "NSMutableDictionary NSDictionary", entries);
}
