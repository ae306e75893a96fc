/* What `source` or `disasm` is asked to show, and those reports. */
#pragma once

#include "display/code/place.h"
#include "display/shell/command.h"

typedef struct {
	GArray *functions; /* uint32_t: those with that name, or with places in that file */
	GHashTable *set;   /* the same */
	const char *file;  /* the user's name for it, or NULL if functions were named */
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

MxTable *mx_annotate_source(MxCall *call, const MxSubject *subject, GError **error);
MxTable *mx_annotate_instructions(MxCall *call, const MxSubject *subject, GError **error);
