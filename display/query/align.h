/*
 * Lines up what is the same in different experiments, although it was rebuilt or has another
 * number. Each function returns the one that stands for all counterparts, which is the last
 * side's. Unless groups are being compared, that is its argument.
 */
#pragma once

#include "display/query/analysis.h"

/** By name; where one side has several with a name, also by load object and source file. */
uint32_t mx_align_function(MxAnalysis *analysis, uint32_t function);

/** By file name without a version. The programs that were launched match whatever their names. */
uint32_t mx_align_object(MxAnalysis *analysis, uint32_t object);

/** An item of @view. Places match by function, line and file name; addresses match nothing. */
uint32_t mx_align_item(MxAnalysis *analysis, const MxView *view, uint32_t item);

/* By index. Processes, and the threads in them, match by name and then by order. */
uint32_t mx_align_process(MxAnalysis *analysis, uint32_t process);
uint32_t mx_align_thread(MxAnalysis *analysis, uint32_t thread);
