/* What every format says about the data in an export. */
#pragma once

#include "display/query/analysis.h"

/** The event that the sort metric counts. */
unsigned mx_export_event(const MxAnalysis *analysis);

const MxEventType *mx_export_event_type(const MxAnalysis *analysis);

/** The manifest of the first experiment. */
const MxManifest *mx_export_manifest(const MxAnalysis *analysis);

/** What a function is, as far as colours show it. */
typedef enum {
	MX_CATEGORY_OTHER,
	MX_CATEGORY_NATIVE,
	MX_CATEGORY_MANAGED,
	MX_CATEGORY_GENERATED,
	MX_CATEGORY_RUNTIME,
	MX_CATEGORY_KERNEL,
	MX_CATEGORIES,
} MxCategory;

extern const char *const mx_category_names[MX_CATEGORIES];

MxCategory mx_function_category(const MxCatalog *catalog, uint32_t function);

/* These are printable text. Free with g_free(). */

/** The paths of the experiments, or the two sides that are compared. */
char *mx_export_title(const MxAnalysis *analysis);

/** The view mode and the selection: "user view; time_select 2s-3s". */
char *mx_export_settings(const MxAnalysis *analysis);

char *mx_export_function_name(const MxAnalysis *analysis, uint32_t function);
