/* The reports of the heap and of I/O that are laid out as gprofng's. They fail without a trace. */
#pragma once

#include "display/analysis/trace/events.h"
#include "display/table/table.h"

typedef struct {
	MxTraceEvent event;
	const char *caption;
	bool starts_line;
} MxStackField;

typedef struct {
	/** "Leak", in a report that puts it on one line with all the fields; else NULL. */
	const char *noun;
	const MxStackField *fields; /* ends in one without a caption */
	MxTraceSet order;
} MxStackFormat;

/** Whole stacks, each with what it allocated or its I/O. */
MxTable *mx_table_of_stacks(MxAnalysis *analysis, const MxStackFormat *format, GError **error);

/* The sizes of calls, for one side. The heap's table starts with its peak. */
MxTable *mx_table_of_heap_sizes(MxAnalysis *analysis, GError **error);
MxTable *mx_table_of_io_sizes(MxAnalysis *analysis, GError **error);
