/* The classes into which the page's numbers come sorted, with their titles and colours. */
#pragma once

#include <jansson.h>

#include "display/analysis/work.h"

/** How a Java frame ran. */
typedef enum {
	MX_SHOWN_OTHER,
	MX_SHOWN_INTERPRETER,
	MX_SHOWN_C1,
	MX_SHOWN_C2,
	MX_SHOWN_C1_INLINED,
	MX_SHOWN_C2_INLINED,
} MxShownTier;

/** What the timeline adds to MxWorkKind for processes that are no JVM. */
enum {
	MX_SHOWN_PYTHON = MX_WORK_KINDS,
	MX_SHOWN_KERNEL,
	MX_SHOWN_WORK_KINDS,
};

MxShownTier mx_shown_tier(const MxProfile *profile, const MxCode *code, bool inlined);

/** Classes in page/types.js. */
json_t *mx_classes_json(const MxProfile *profile);

/** The Kind of a platform's @resource, such as "disk". */
json_t *mx_resource_kind_json(const char *resource);
