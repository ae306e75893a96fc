/* Puts a cause of slow warming up into words. */
#pragma once

#include "display/analysis/warmup/causes.h"

/** What happened, and then what to try. Free with g_free(). */
char *mx_cause_explain(MxProfile *profile, const MxJitHistory *history, const MxCause *cause);
