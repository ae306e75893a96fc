/* What an `assert` says: [METRIC of] FUNCTION [grows] RELATION BOUND [or noise] */
#pragma once

#include "display/commands/command.h"

typedef enum {
	MX_MEASURE_VALUE,      /* in seconds, if it is a time */
	MX_MEASURE_SHARE,      /* percent of the total */
	MX_MEASURE_GROWTH,     /* percent of the baseline's value */
	MX_MEASURE_DIFFERENCE, /* from the baseline's value */
} MxMeasure;

typedef struct {
	MxMetric metric;
	char *function;          /* a name or /REGEX/ */
	const char *function_at; /* in the call's argument */
	MxMeasure measure;
	bool is_time; /* the metric is */
	char *relation;
	double bound;
	bool excuses_noise;
} MxAssertion;

/** Fills the zeroed @assertion from the argument of @call. Clear it even if this fails. */
bool mx_assertion_parse(MxAssertion *assertion, MxCall *call, GError **error);

static inline bool mx_assertion_has_baseline(const MxAssertion *assertion)
{
	return assertion->measure == MX_MEASURE_GROWTH ||
	       assertion->measure == MX_MEASURE_DIFFERENCE;
}

/** Whether @measured is within the bound. NAN is not. */
bool mx_assertion_admits(const MxAssertion *assertion, double measured);

void mx_assertion_clear(MxAssertion *assertion);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxAssertion, mx_assertion_clear)
