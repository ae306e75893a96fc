/* What `source` or `disasm` is asked to show. */
#pragma once

#include "display/query/place.h"

typedef struct {
	GArray *functions; /* uint32_t: those with that name, or with places in that file */
	GHashTable *set;   /* the same */
	const char *file;  /* the user's name for it, or NULL if functions were named */
	uint32_t margin;   /* unless 0, only so many source lines are listed around its own */
} MxCodeChoice;

MxCodeChoice *mx_code_choice_new(void);
void mx_code_choice_add(MxCodeChoice *choice, uint32_t function);

/** Adds the functions with samples in the files called @name, which must outlive @choice. */
bool mx_code_choice_add_file(MxCodeChoice *choice, MxAnalysis *analysis, const char *name,
			     GError **error);

/** This is asked of every place and instruction, and mostly one function is chosen. */
static inline bool mx_code_choice_has(const MxCodeChoice *choice, uint32_t function)
{
	return choice->functions->len == 1
		       ? g_array_index(choice->functions, uint32_t, 0) == function
		       : g_hash_table_contains(choice->set, GUINT_TO_POINTER(function));
}

bool mx_code_choice_has_place(const MxCodeChoice *choice, const MxPlace *place);

void mx_code_choice_free(MxCodeChoice *choice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxCodeChoice, mx_code_choice_free)
