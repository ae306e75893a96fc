/* The compilations of the JVMs, and the CPU time that went into and was spent in each. */
#pragma once

#include "display/analysis/work.h"
#include "display/query/query.h"

/** Whether @code is a JVM's compilation of a method, or its wrapper for a native one. */
bool mx_code_is_compilation(const MxProfile *profile, const MxCode *code);

/** The selected compilations as moments of their start. The items are codes. */
GArray *mx_compilations_select(MxAnalysis *analysis, GError **error);

/** The same for deoptimisations. */
GArray *mx_deoptimizations_select(MxAnalysis *analysis, GError **error);

/** Orders such moments by their compile ids, for g_array_sort_with_data() with the MxRecorded. */
int mx_compilations_compare_ids(const void *a, const void *b, void *recorded);

/** Selected CPU time, by code. */
typedef struct {
	int64_t *compiling;
	int64_t *running;  /* with what is inlined in it, but not what it calls */
	int64_t *by_stack; /* all selected CPU time, by recorded stack */
	MxWork *work;
} MxCodeTimes;

MxCodeTimes *mx_code_times_find(MxAnalysis *analysis, GError **error);

void mx_code_times_free(MxCodeTimes *times);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxCodeTimes, mx_code_times_free)

/** The method whose own code or bytecodes run in the Java @frame, or 0. */
uint32_t mx_frame_method(const MxRecorded *recorded, const MxFrame *frame);
