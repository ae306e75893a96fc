/* What an `assert` says: [METRIC of] FUNCTION [grows] RELATION BOUND [or noise] [or absent] */
#pragma once

#include "display/commands/command.h"

typedef enum {
	MX_CLAIM_VALUE,      /* in seconds, if it is a time */
	MX_CLAIM_SHARE,      /* percent of the total */
	MX_CLAIM_GROWTH,     /* percent of the baseline's value */
	MX_CLAIM_DIFFERENCE, /* from the baseline's value */
} MxClaimMeasure;

typedef enum {
	MX_CLAIM_FUNCTION,
	MX_CLAIM_STEADY,
	MX_CLAIM_DEOPTIMIZATIONS,
} MxClaimSubject;

typedef struct {
	MxClaimSubject subject;
	MxMetric metric;         /* of a function */
	char *function;          /* a name or /REGEX/ */
	const char *function_at; /* in the call's argument */
	MxClaimMeasure measure;
	bool is_time; /* the metric is */
	char *relation;
	double bound;
	bool excuses_noise, excuses_absence;
} MxClaim;

static inline bool mx_claim_has_baseline(const MxClaim *claim)
{
	return claim->measure == MX_CLAIM_GROWTH || claim->measure == MX_CLAIM_DIFFERENCE;
}

/** Fills the zeroed @claim from the argument of @call. Clear it even if this fails. */
bool mx_claim_parse(MxClaim *claim, MxCall *call, GError **error);

/** Whether @measured is within the bound. NAN is not. */
bool mx_claim_admits(const MxClaim *claim, double measured);

void mx_claim_clear(MxClaim *claim);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxClaim, mx_claim_clear)
