/*
 * Measures the selected samples. Every report and export gets its numbers here. While sides are
 * compared, a tally has weights for each, with functions, lines, threads and processes lined up.
 * The other queries measure only the selection, so their reports are run once for each side.
 */
#pragma once

#include "display/query/analysis.h"
#include "display/query/tally.h"

/** By stack, as the current view mode shows it. The tally's items are functions. */
MxTally *mx_query_stacks(MxAnalysis *analysis, GError **error);

/** By stack, as @view shows it. */
MxTally *mx_query_view(MxAnalysis *analysis, MxView *view, GError **error);

/**
 * That tally flattened, with only the classes that occur, in less time and memory. *@total is set
 * to a tally that has only the root, which is the caller's to free.
 */
MxFlat *mx_query_flat(MxAnalysis *analysis, MxView *view, MxTally **total, GError **error);

/** The node of @paths, which it may add to, that @sample counts under; or 0 with @error set. */
typedef uint32_t (*MxPathFunc)(const MxThread *thread, const MxSample *sample, MxTree *paths,
			       void *context, GError **error);

/** By any path of items. */
MxTally *mx_query_paths(MxAnalysis *analysis, MxPathFunc path_of, void *context, GError **error);

/** The class of @sample. It is left out if that is too large. */
typedef size_t (*MxClassifier)(const MxThread *thread, const MxSample *sample, void *context);

/** The CPU time in each of @count classes. Free with g_free(). */
int64_t *mx_query_cpu(MxAnalysis *analysis, MxClassifier classify, void *context, size_t count,
		      GError **error);

/** The CPU time in each recorded stack. Free with g_free(). */
int64_t *mx_query_cpu_by_stack(MxAnalysis *analysis, GError **error);

/** The same as a list (MxWeight) of those that have any, in order. It suits a small selection. */
GArray *mx_query_cpu_of_stacks(MxAnalysis *analysis, GError **error);

/**
 * Removes from @windows (MxWindow, in order) those that have no selected CPU time and whose start
 * is not selected. Returns the CPU time in the rest. Free with g_free().
 */
int64_t *mx_query_windows(MxAnalysis *analysis, GArray *windows, GError **error);

/** Something that happened in a process, such as a compilation. */
typedef struct {
	int64_t time; /* one before the start counts as the start */
	const MxProcess *process;
	uint32_t item; /* for the caller */
} MxMoment;

/**
 * Sorts @moments by time, and keeps those at which a sample of their process could be selected.
 * What the selection says about stacks, tiers and CPUs rules none out.
 */
bool mx_query_moments(MxAnalysis *analysis, GArray *moments, GError **error);
