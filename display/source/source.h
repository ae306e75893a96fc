/*
 * Finds and reads the sources of the code that ran. docs/reference/symbols.md says where they are
 * sought. Results belong to the MxSources, and last until its search paths change.
 */
#pragma once

#include "display/model/profile.h"
#include "display/source/paths.h"

/** How a file compares with the one that ran, from best to worst. */
typedef enum {
	MX_SOURCE_MATCHES, /* as far as can be told */
	MX_SOURCE_TOUCHED, /* it was changed during the run */
	MX_SOURCE_NEWER,   /* it was changed after the build or the run */
	MX_SOURCE_DIFFERS, /* its checksum is not the compiler's */
} MxSourceMatch;

typedef struct {
	char *path; /* where it was found; for an archived copy, where that was taken from */
	MxSourceMatch match;
	char *warning; /* why it may not be what ran, or NULL */
	bool archived;
	GBytes *bytes; /* as they are in the file */

	uint32_t line_count;
	char **lines; /* line N is lines[N - 1]: without its end or a BOM, and not always UTF-8 */
} MxSource;

typedef struct MxSources MxSources;

/** It adds text to @warnings. Both must outlive it. */
MxSources *mx_sources_new(MxProfile *profile, GPtrArray *warnings);

/** Comes before any search. While groups are compared, the last one's version is shown. */
void mx_sources_set(MxSources *sources, const MxSourcePaths *paths, bool compares_groups);

void mx_sources_free(MxSources *sources);

/**
 * The source @file, as DWARF or the runtime names it, of code in @function; the function's own if
 * @file is NULL. The first call for a file gives its warning. The error says what is
 * missing and how to supply it.
 */
const MxSource *mx_source_find(MxSources *sources, uint32_t function, const char *file,
			       GError **error);

/**
 * Whether Cython generated @line of @file, in @function, from a line of its own source. If so,
 * sets *@pyx_file, a name for mx_source_find(), and *@pyx_line. Reads nothing for other functions.
 */
bool mx_source_cython_line(MxSources *sources, uint32_t function, const char *file, uint32_t line,
			   const char **pyx_file, uint32_t *pyx_line);
