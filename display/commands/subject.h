/* What `source` or `disasm` is asked to show, and those reports. */
#pragma once

#include "display/analysis/code/measure.h"
#include "display/commands/annotated.h"
#include "display/commands/command.h"

typedef struct {
	GArray *functions; /* uint32_t: those with that name, or with places in that file */
	GHashTable *set;   /* the same */
	const char *file;  /* the user's name for it, or NULL if functions were named */
	uint32_t margin;   /* unless 0, only so many source lines are listed around its own */
} MxSubject;

MxSubject *mx_subject_new(void);
void mx_subject_add(MxSubject *subject, uint32_t function);

/** The functions or else the files that the arguments of @call name, whatever is selected. */
MxSubject *mx_subject_find(MxCall *call, GError **error);

bool mx_subject_has_place(const MxSubject *subject, const MxPlace *place);

void mx_subject_free(MxSubject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxSubject, mx_subject_free)

/** The place that declares the native @function. It has no line for any other. */
MxPlace mx_declaration_place(MxAnalysis *analysis, uint32_t function);

/* One measure serves any number of listings. */

/**
 * Adds the rows of the source of @subject to @table, and their files to the set @shown, which is
 * for mx_warn_of_other_versions(). Fails if no lines of it are known.
 */
bool mx_list_source(MxAnnotated *table, const MxSubject *subject, const MxLineMeasure *compiled,
		    const MxLineMeasure *origins, GHashTable *shown, GError **error);

void mx_list_instructions(MxAnnotated *table, const MxSubject *subject, const MxPcMeasure *measure);

MxTable *mx_annotate_source(MxCall *call, const MxSubject *subject, GError **error);
MxTable *mx_annotate_instructions(MxCall *call, const MxSubject *subject, GError **error);
