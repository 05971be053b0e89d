/* A recording's contents: its best table, cut down to the target's rows, and what is in it. */
#ifndef XPERF_XCTRACE_TRACE_H
#define XPERF_XCTRACE_TRACE_H

#include "xctrace/locate.h"
#include "xctrace/recipe.h"
#include "xctrace/table.h"
#include "xctrace/toc.h"

struct trace {
	struct toc toc;
	const struct toc_table *entry; /* the table's, or NULL without a table of contents */
	struct table table;
	struct lineup columns; /* set by trace_verify(); NULL for an event that the chip lacks */
};

/* Exports a .trace bundle into `folder`, as toc.xml and export.xml, and reads those. */
bool trace_export(struct trace *trace, const struct xctrace *xctrace, const char *bundle,
		  const char *folder, struct error *error);
/* For a table that is already read: applies a table of contents, or for NULL does without. */
bool trace_describe(struct trace *trace, const char *toc_path, struct error *error);
/* xctrace fails silently, so this compares what it recorded with what was asked. */
bool trace_verify(struct trace *trace, const struct recipe *recipe, struct error *error);
/* The event whose overflow was sampled, or NULL. */
const struct kpep_event *trace_trigger(const struct trace *trace, const struct kpep *kpep);
/* Also takes a trace that is all zeros. */
void trace_free(struct trace *trace);

#endif
