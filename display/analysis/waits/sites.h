/* Tells which function of a waiting stack its programmer would recognise. */
#pragma once

#include "display/query/analysis.h"

typedef struct {
	uint32_t function; /* the innermost that is not a library's means of waiting */
	uint32_t call;     /* what that has called, other than the kernel; or 0 */
} MxWaitSite;

typedef struct MxWaitSites MxWaitSites;

/** For the current view mode. */
MxWaitSites *mx_wait_sites_new(MxAnalysis *analysis);

/** The site of a recorded stack. Its function is 0 on failure. */
MxWaitSite mx_wait_sites_find(MxWaitSites *sites, uint32_t stack, GError **error);

void mx_wait_sites_free(MxWaitSites *sites);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxWaitSites, mx_wait_sites_free)
