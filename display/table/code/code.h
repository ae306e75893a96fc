/* The listings of `source` and `disasm`. */
#pragma once

#include "display/analysis/code/choice.h"
#include "display/analysis/code/measure.h"
#include "display/table/code/annotated.h"

/* One measure serves any number of listings. */

/**
 * Adds the rows of the source of @choice to @table, and their files to the set @shown, which is
 * for mx_warn_of_other_versions(). Fails if no lines of it are known.
 */
bool mx_list_source(MxAnnotated *table, const MxCodeChoice *choice, const MxLineMeasure *compiled,
		    const MxLineMeasure *origins, GHashTable *shown, GError **error);

void mx_list_instructions(MxAnnotated *table, const MxCodeChoice *choice,
			  const MxPcMeasure *measure);

/* These measure the selection, and make the whole table. */

MxTable *mx_annotate_source(MxAnalysis *analysis, const MxCodeChoice *choice, GError **error);
MxTable *mx_annotate_instructions(MxAnalysis *analysis, const MxCodeChoice *choice, GError **error);
