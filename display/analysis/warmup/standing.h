/* Tells how far the code in a sample had come through the JIT's tiers, and what had set it back. */
#pragma once

#include "common/base/intern.h"
#include "display/analysis/work.h"

/** A place where compiled code trapped, or else a method that was deoptimised without a trap. */
typedef struct {
	MxScope place;      /* its position is -1 in the second case */
	const char *reason; /* of its first trap, or NULL */
	int64_t first;      /* when it first deoptimised code, or MX_NEVER */
	int64_t polluted;   /* when its call first met one type too many, or MX_NEVER */
	unsigned count;     /* of the compilations that it deoptimised */
	unsigned repeats;   /* the most of those that were of one method */
} MxTrapSite;

/** The compilations that a method is in: its own, and those in which a sample saw it inlined. */
typedef struct {
	int8_t final_tier;              /* the best of them, or 0 */
	int64_t reached;                /* when the first of that tier was installed, or MX_NEVER */
	int64_t latest[MX_TIER_C2 + 1]; /* the same for the last of each tier */
	GArray *codes;                  /* MxMoment: its own, as they were installed; or NULL */
	GArray *setbacks; /* MxMoment: when C2's of those were deoptimised, and the site; or NULL */
} MxMethodHistory;

typedef struct {
	const MxRecorded *recorded;
	MxWork *work;
	MxMethodHistory *methods; /* by recorded method */
	GArray *sites;            /* MxTrapSite; 0 is none */
	MxInterner site_ids;
} MxJitHistory;

/** Fails if no process was a JVM. */
MxJitHistory *mx_jit_history_new(MxAnalysis *analysis, GError **error);

void mx_jit_history_free(MxJitHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxJitHistory, mx_jit_history_free)

/** The index of the site at @place, which is added if it has had no trap. */
uint32_t mx_jit_history_site(MxJitHistory *history, const MxScope *place);

static inline const MxTrapSite *mx_trap_site(const MxJitHistory *history, uint32_t site)
{
	return &g_array_index(history->sites, MxTrapSite, site);
}

/** The site that last deoptimised C2's code for @method before @time, or 0. */
uint32_t mx_jit_history_setback(const MxJitHistory *history, uint32_t method, int64_t time);

/** Orders the tiers by speed. Tier 1 does not profile, and so is faster than 2 and 3. */
static inline int mx_tier_rank(int tier)
{
	return tier == 1 ? 2 * MX_TIER_C2 - 1 : 2 * MIN(tier, MX_TIER_C2);
}

typedef struct {
	enum {
		MX_NOT_JAVA,
		/* In C2's code, in C1's for a trivial method, or in a stub, a native method or the
		 * kernel. */
		MX_AT_TOP,
		MX_RISING,  /* below that, and better code is still to come */
		MX_STAYING, /* below that for the rest of the run */
	} state;
	uint32_t method; /* whose own code or bytecodes run */
	int tier;
	uint32_t line; /* in that method, or 0 */
	int64_t ready; /* since when it has run as it does here, or MX_NEVER; not for a rising one
			*/
	uint32_t site; /* whose trap it suffers from, or 0 */
} MxStanding;

MxStanding mx_standing_of(const MxJitHistory *history, const MxSample *sample);
