/* Threads or load objects that the user has named, to be taken as one. */
#pragma once

#include "display/query/analysis.h"

#define MX_MAX_SETS 1000

typedef enum {
	MX_SET_THREADS,
	MX_SET_MODULES,
	MX_SET_KINDS,
} MxSetKind;

/**
 * Makes @name stand for @members, in place of what it did: `/REGEX/`, or a list of threads'
 * numbers or of load objects' names. Returns how many it has, or -1 with *@fault in @members.
 */
int64_t mx_set_define(MxAnalysis *analysis, MxSetKind kind, const char *name, const char *members,
		      const char **fault, GError **error);

/** False if there was none. */
bool mx_set_remove(MxAnalysis *analysis, MxSetKind kind, const char *name);

/*
 * For each thread or load object, the name of the first set that has it, or NULL. The names of
 * one set are one pointer, which is valid until a set changes. Free the array with g_free().
 */
const char **mx_sets_of_threads(MxAnalysis *analysis, GError **error);
const char **mx_sets_of_objects(MxAnalysis *analysis, GError **error);
