#include "xctrace/xml.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/file.h"

char *xml_fault(xmlParserCtxt *parser)
{
	const xmlError *problem = xmlCtxtGetLastError(parser);
	const char *fault = problem && problem->message ? problem->message : "no document";

	return xstrndup(fault, strcspn(fault, "\n"));
}

bool xml_fail(const char *name, uint64_t line, const char *fault, struct error *error)
{
	return FAIL(error, ERROR_FAILED,
		    "%s is cut short or is not XML (line %llu: %s); export it again with xctrace",
		    name, (unsigned long long)line, fault);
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
	if (!document) {
		const xmlError *problem = xmlCtxtGetLastError(parser);
		char *fault = xml_fault(parser);

		xml_fail(path, problem ? (uint64_t)problem->line : 1, fault, error);
		free(fault);
	}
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
