/* Tests of a sample's stack or thread against patterns. Each is worked out once, in advance. */
#pragma once

#include "display/filter/expression.h"
#include "display/query/analysis.h"

typedef struct MxNameMatcher MxNameMatcher;

/** @test must outlive it. */
MxNameMatcher *mx_name_matcher_new(const MxNameTest *test);

/** Warns, once, of each pattern that matches nothing. */
bool mx_name_matcher_prepare(MxNameMatcher *matcher, MxAnalysis *analysis, GError **error);

bool mx_name_matcher_holds(const MxNameMatcher *matcher, const MxThread *thread,
			   const MxSample *sample);

void mx_name_matcher_free(MxNameMatcher *matcher);

/** Whether the prepared @matcher holds for only some names of a thread. */
bool mx_name_matcher_splits_thread(const MxNameMatcher *matcher);
