#include "doctor/scrub.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/file.h"
#include "util/regex.h"
#include "util/settings.h"
#include "xctrace/xml.h"

#define MAX_ROWS 300
#define NO_UUID "00000000-0000-0000-0000-000000000000"
#define OTHER_PROCESS "other"

struct copy {
	struct scrub *scrub;
	int target_pid;
	size_t rows;
};

/* `name` may be NULL. Only whole words are replaced, so that a short name spares longer ones. */
static void hide(struct scrub *scrub, const char *name, const char *replacement)
{
	if (!name || strlen(name) < 2)
		return;
	char *quoted = regex_quote(name);
	strings_take(&scrub->patterns, xasprintf("(?<![[:alnum:]])%s(?![[:alnum:]])", quoted));
	strings_add(&scrub->replacements, replacement);
	free(quoted);
}

void scrub_init(struct scrub *scrub)
{
	const struct passwd *user = getpwuid(getuid());
	char host[256] = "";

	*scrub = (struct scrub){ 0 };
	strings_add(&scrub->patterns, "/(?:Users|home)/[^/\\s\"]+");
	strings_add(&scrub->replacements, "/Users/user");
	gethostname(host, sizeof(host) - 1);
	host[strcspn(host, ".")] = '\0';
	hide(scrub, host, "Mac");
	hide(scrub, settings_get("HOME"), "/Users/user");
	hide(scrub, user ? user->pw_gecos : NULL, "user");
	hide(scrub, user ? user->pw_name : NULL, "user");
	hide(scrub, settings_get("USER"), "user");
	hide(scrub, settings_get("LOGNAME"), "user");
}

void scrub_free(struct scrub *scrub)
{
	strings_free(&scrub->patterns);
	strings_free(&scrub->replacements);
}

/* The latest first: a device's name often holds its owner's. */
char *scrub_text(const struct scrub *scrub, const char *text)
{
	char *result = xstrdup(text);

	for (size_t i = scrub->patterns.count; i > 0; i--) {
		char *next = regex_replace(scrub->patterns.at[i - 1], result,
					   scrub->replacements.at[i - 1]);

		free(result);
		result = next;
	}
	return result;
}

static void replace_attribute(xmlNode *node, const char *name, const char *value)
{
	if (xmlHasProp(node, (const xmlChar *)name))
		xmlSetProp(node, (const xmlChar *)name, (const xmlChar *)value);
}

static void hide_device(struct scrub *scrub, xmlNode *device)
{
	char *name = xml_text(device, "name");
	char *uuid = xml_text(device, "uuid");

	hide(scrub, name, "Mac");
	hide(scrub, uuid, NO_UUID);
	free(uuid);
	free(name);
}

/* What else runs on the Mac is nobody's business. The kernel's rows are of interest. */
static void hide_other_process(const struct copy *copy, xmlNode *node)
{
	char *label = xml_text(node, "fmt");
	char *pid = *label ? regex_extract("(\\d+)\\)$", label) : xml_text(node, "pid");
	long number = pid ? strtol(pid, NULL, 10) : 0;

	if (number && number != copy->target_pid) {
		replace_attribute(node, "fmt", OTHER_PROCESS);
		replace_attribute(node, "name", OTHER_PROCESS);
		replace_attribute(node, "path", OTHER_PROCESS);
	}
	free(pid);
	free(label);
}

static void scrub_attributes(const struct copy *copy, xmlNode *node)
{
	xmlUnsetProp(node, (const xmlChar *)"environment");
	xmlUnsetProp(node, (const xmlChar *)"arguments");
	for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next) {
		const char *name = (const char *)attribute->name;

		if (strcmp(name, "id") == 0 || strcmp(name, "ref") == 0)
			continue;
		char *value = xml_text(node, name);
		char *clean = scrub_text(copy->scrub, value);
		replace_attribute(node, name, clean);
		free(clean);
		free(value);
	}
}

static void scrub_content(const struct copy *copy, xmlNode *node)
{
	const char *text = (const char *)node->content;

	if (!text || !text[strspn(text, "0123456789 \n")])
		return;
	char *clean = scrub_text(copy->scrub, text);
	xmlNodeSetContent(node, (const xmlChar *)clean);
	free(clean);
}

static bool is_unwanted(struct copy *copy, const xmlNode *node)
{
	copy->rows += xml_is(node, "row");
	return xml_is(node, "environment") ||
	       (copy->rows > MAX_ROWS && xml_is(node->parent, "node"));
}

/* NOLINTNEXTLINE(misc-no-recursion): the parser limits the depth */
static void scrub_nodes(struct copy *copy, xmlNode *node)
{
	for (xmlNode *next; node; node = next) {
		next = node->next;
		if (is_unwanted(copy, node)) {
			xmlUnlinkNode(node);
			xmlFreeNode(node);
		} else if (node->type != XML_ELEMENT_NODE) {
			scrub_content(copy, node);
		} else {
			if (xml_is(node, "device"))
				hide_device(copy->scrub, node);
			if (xml_is(node, "process") || xml_is(node, "thread"))
				hide_other_process(copy, node);
			scrub_attributes(copy, node);
			scrub_nodes(copy, node->children);
		}
	}
}

bool scrub_xml(struct scrub *scrub, const char *from, const char *to, int target_pid,
	       struct error *error)
{
	struct copy copy = { scrub, target_pid };
	xmlDoc *document = xml_load(from, error);
	xmlChar *bytes;
	int length;

	if (!document)
		return false;
	scrub_nodes(&copy, xmlDocGetRootElement(document));
	xmlDocDumpMemoryEnc(document, &bytes, &length, "UTF-8");
	bool ok = file_write(to, xcheck(bytes), (size_t)length, error);
	xmlFree(bytes);
	xmlFreeDoc(document);
	return ok;
}
