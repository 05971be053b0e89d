#include "xctrace/xml.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/file.h"

bool xml_fail(xmlParserCtxt *parser, const char *name, struct error *error)
{
	const xmlError *problem = xmlCtxtGetLastError(parser);
	const char *cause = problem && problem->message ? problem->message : "no document";

	return FAIL(error, ERROR_FAILED,
		    "%s is cut short or is not XML (line %d: %.*s); export it again with xctrace",
		    name, problem ? problem->line : 1, (int)strcspn(cause, "\n"), cause);
}

xmlDoc *xml_load(const char *path, struct error *error)
{
	size_t length;
	char *bytes = file_read(path, &length);

	if (!bytes) {
		error_format(error, ERROR_FAILED, "cannot read %s: %s", path, strerror(errno));
		return NULL;
	}
	xmlParserCtxt *parser = xcheck(xmlNewParserCtxt());
	xmlDoc *document = xmlCtxtReadMemory(parser, bytes, (int)length, NULL, NULL, XML_QUIET);
	if (!document)
		xml_fail(parser, path, error);
	xmlFreeParserCtxt(parser);
	free(bytes);
	return document;
}

bool xml_is(const xmlNode *node, const char *name)
{
	return node && node->type == XML_ELEMENT_NODE &&
	       strcmp((const char *)node->name, name) == 0;
}

xmlNode *xml_child(xmlNode *parent, const char *name)
{
	xmlNode *child = parent ? parent->children : NULL;

	while (child && !xml_is(child, name))
		child = child->next;
	return child;
}

char *xml_text(const xmlNode *node, const char *attribute)
{
	xmlChar *value = attribute ? xmlGetProp(node, (const xmlChar *)attribute) :
				     xmlNodeGetContent(node);
	char *copy = xstrdup(value ? (const char *)value : "");

	xmlFree(value);
	return copy;
}
