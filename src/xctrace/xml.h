/* What the readers of xctrace's XML share. */
#ifndef XPERF_XCTRACE_XML_H
#define XPERF_XCTRACE_XML_H

#include <stdint.h>

#include <libxml/parser.h>

#include "util/error.h"

#define XML_QUIET (XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING)

/* Reads a small document whole. The caller frees it with xmlFreeDoc(). */
xmlDoc *xml_load(const char *path, struct error *error);
/* Why a parser stopped. The caller frees it. */
char *xml_fault(xmlParserCtxt *parser);
/* Reports such a fault. Returns false. */
bool xml_fail(const char *name, uint64_t line, const char *fault, struct error *error);

/* These pass NULL through, so that calls can nest. */
bool xml_is(const xmlNode *node, const char *name);
xmlNode *xml_child(xmlNode *parent, const char *name);
/* An attribute's value or, for a NULL name, the text; "" if absent. The caller frees it. */
char *xml_text(const xmlNode *node, const char *attribute);

#endif
