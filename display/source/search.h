/* Lists the places where a source file may be, outside the experiments' archives. */
#pragma once

#include "display/source/paths.h"
#include "display/source/trust.h"

typedef struct {
	const char *file;       /* as recorded */
	const MxObject *object; /* that was built from it, or NULL for Java and Python */
	const char *generated;  /* the C file that Cython may have made of it, or "" */
	bool is_java;
	const MxSourcePaths *paths;
	const MxExperiment *experiment; /* the only run to judge its age by, or NULL for all */
	const MxOwn *own; /* if not NULL, only these are heeded, and may lead anywhere */
} MxSourceQuery;

/** The file @name in @root, which is a directory or a zip file. */
typedef struct {
	char *root; /* "" if @name is the whole path */
	char *name;
} MxCandidate;

/** MxCandidate, likeliest first. @java_roots are those of mx_java_source_roots(). */
GArray *mx_source_candidates(const MxProfile *profile, const MxSourceQuery *query,
			     const GPtrArray *java_roots);
