/* Tells which function of a waiting stack its programmer would recognise. */
#pragma once

#include "display/model/analysis.h"

typedef struct {
	uint32_t function; /* the innermost that is not a library's means of waiting */
	uint32_t call;     /* what that has called, other than the kernel; or 0 */
} MxSite;

typedef struct MxSites MxSites;

/** For the current view mode. */
MxSites *mx_sites_new(MxAnalysis *analysis);

/** The site of a recorded stack. Its function is 0 on failure. */
MxSite mx_sites_find(MxSites *sites, uint32_t stack, GError **error);

void mx_sites_free(MxSites *sites);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxSites, mx_sites_free)
