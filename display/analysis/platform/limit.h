/* What held the machine's work back, by rules that docs/reference/platform.md states. */
#pragma once

#include "display/analysis/platform/usage.h"

typedef enum {
	MX_LIMIT_THROTTLING,
	MX_LIMIT_MEMORY,
	MX_LIMIT_DISK,
	MX_LIMIT_NETWORK,
	MX_LIMIT_CPU,
	MX_LIMIT_ONE_CORE,
	MX_LIMIT_NONE,
	MX_LIMIT_IDLE,
	MX_LIMITS
} MxBottleneck;

/** "cpu", "one core" and so on. NULL for MX_LIMITS. */
const char *mx_limit_name(MxBottleneck limit);

#define MX_LIMIT_RULES 14
#define MX_LOAD_STATES 10

/** What the rules find in one step. */
typedef struct {
	unsigned rule;   /* the first that holds, or MX_LIMIT_RULES in a gap */
	unsigned states; /* a bit for each of mx_load_states that holds */
} MxFinding;

typedef struct {
	const char *resource; /* "cpu", "disk", ... or "machine" */
	bool is_idle;         /* and not saturated */
} MxLoadState;

extern const MxLoadState mx_load_states[MX_LOAD_STATES];

/** Appends the curves of @usage that the rules need to @curves. */
void mx_limit_add_curves(const MxUsage *usage, GPtrArray *curves);

/** Judges the @values of those @curves. */
MxFinding mx_limit_judge(const MxCurve *const *curves, const double *values);

/** For how long each rule was the first to hold. */
typedef struct {
	int64_t by_rule[MX_LIMIT_RULES + 1];
} MxLimitTimes;

typedef struct {
	MxBottleneck limit; /* MX_LIMITS without data */
	const char *reason; /* of its most frequent rule, or NULL */
	double percent;     /* of the time that could be judged, or NAN */
} MxLimitVerdict;

/** The limit that held for longest. */
MxLimitVerdict mx_limit_verdict(const MxLimitTimes *times);

/** The same for a given limit. */
MxLimitVerdict mx_limit_account(const MxLimitTimes *times, MxBottleneck limit);
