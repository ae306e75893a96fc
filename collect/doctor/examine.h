/* Finds out what this user may do, by trying it on a child of its own where that is possible. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
	bool perf, kernel_frames, kernel_names, whole_system;
	bool ptrace, reads_memory;
	bool has_room; /* for perf's smallest buffers */

	/* What stands in the way. A setting that this kernel lacks is 0. */
	bool kernel_has_perf, kernel_has_schedstat;
	bool perf_is_filtered, ptrace_is_filtered; /* by seccomp */
	int paranoid, ptrace_scope, kptr_restrict;
	bool traces_all; /* it has CAP_SYS_PTRACE */
} MxFindings;

bool mx_examine(MxFindings *findings, GError **error);

/** A line for each thing that can be recorded or not, and remedies below. Free with g_free(). */
char *mx_advise(const MxFindings *findings);
