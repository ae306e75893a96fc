/* What the reports about a run's history share. Their rows are added in order of time. */
#pragma once

#include "display/analysis/compilations.h"
#include "display/table/table.h"

G_STATIC_ASSERT(MX_NEVER == MX_NO_NUMBER);

/** Adds `expid` and `pid`. Text shows each only if there are several experiments, or JVMs. */
void mx_history_add_process_columns(MxTable *table, const MxProfile *profile);
void mx_history_add_process(MxTable *table, const MxProcess *process);

/** Starts a table of windows with `expid`, their number under @key and @heading, times and CPU. */
MxTable *mx_history_start_windows(const MxProfile *profile, const char *key, const char *heading);
void mx_history_add_window(MxTable *table, const MxWindow *window, int64_t cpu);

/** Starts a table of compilations. Text has their traps only if it @shows_traps. */
void mx_history_add_code_columns(MxTable *table, const MxProfile *profile, bool shows_traps);

/** Adds the row of the compilation @index. */
void mx_history_add_code(MxTable *table, const MxAnalysis *analysis, uint32_t index,
			 const MxCodeTimes *times);

/** Adds the row of what @process interpreted of @method, which took @cpu. */
void mx_history_add_interpreter(MxTable *table, const MxAnalysis *analysis,
				const MxProcess *process, uint32_t method, int64_t cpu);

/** Adds the name of the recorded @method as a cell, or no value if that is 0. */
void mx_history_add_method(MxTable *table, const MxAnalysis *analysis, uint32_t method);

/** Whether the user has chosen an order that these reports can have. */
bool mx_history_is_sorted(const MxAnalysis *analysis);

/** As mx_table_has_room(), for a table that goes to mx_history_sort(), which may need all rows.
 */
bool mx_history_wants_row(const MxTable *table, const MxAnalysis *analysis);

/** Returns @table, whose column `cpu` or `name` then has the user's order, if one was chosen. */
MxTable *mx_history_sort(MxTable *table, MxAnalysis *analysis, const char *report);
