/* Tests of a sample's stack or thread against patterns. Each is worked out once, in advance. */
#pragma once

#include "display/filter/pattern.h"
#include "display/filter/token.h"

typedef enum {
	MX_RELATION_ANY,      /* some frame matches */
	MX_RELATION_ONLY,     /* every frame matches */
	MX_RELATION_ALL,      /* every function that matches is there */
	MX_RELATION_SEQUENCE, /* neighbouring frames match the patterns in turn */
} MxRelation;

typedef struct {
	const MxToken *token; /* FNAME, TNAME or the like */
	MxPattern *pattern;
} MxNames;

typedef struct MxNameTest MxNameTest;

/** @subject is a leaf, a stack, a label or a thread. Copies @names (MxNames), but not their
 * patterns. */
MxNameTest *mx_name_test_new(const MxToken *subject, MxRelation relation, const GArray *names);

/** Warns, once, of each pattern that matches nothing. */
bool mx_name_test_prepare(MxNameTest *test, MxAnalysis *analysis, GError **error);

bool mx_name_test_holds(const MxNameTest *test, const MxThread *thread, const MxSample *sample);

void mx_name_test_free(MxNameTest *test);

/** Whether the prepared @test holds for only some names of a thread. */
bool mx_name_test_splits_thread(const MxNameTest *test);
