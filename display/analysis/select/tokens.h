/* The names that filters can use, and what they are in a sample. */
#pragma once

#include "display/filter/token.h"
#include "display/query/analysis.h"

/** In place of a view mode: whichever is current. */
#define MX_VIEW_CURRENT MX_VIEW_MODES

typedef struct {
	MxToken token; /* without a name after the last */
	const char *help;
	/** Of a number. */
	int64_t (*value)(const MxAnalysis *analysis, const MxThread *thread,
			 const MxSample *sample);
	/** NULL, or what must be called before @value. */
	bool (*prepare)(MxAnalysis *analysis, GError **error);
	int64_t time_unit;  /* if not 0, the value is the sample's time divided by this */
	MxViewMode mode;    /* of a leaf or a stack */
	bool is_compiled;   /* the leaf is the method that is being compiled */
	size_t thread_text; /* the offset in MxThread of the text that threads are matched by */
} MxSampleToken;

extern const MxSampleToken mx_tokens[];

/** An MxTokenFunc for those, in any letter case. */
const MxToken *mx_token_find(const char *name);

/** @token is NULL or from mx_token_find(). */
static inline const MxSampleToken *mx_sample_token(const MxToken *token)
{
	return (const MxSampleToken *)token;
}
