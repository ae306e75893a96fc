/* Measures source lines and instructions, whichever functions run on them. */
#pragma once

#include "display/query/place.h"
#include "display/query/tally.h"

typedef struct {
	GArray *places; /* uint32_t: those of all samples, or of the selected ones */
	MxView *view;
	MxTally *tally;
	MxFlat *flat; /* by mx_line_class() */
} MxLineMeasure;

/** The distinct places (uint32_t) in @view of all samples, as its tallies have them. */
GArray *mx_places_sampled(MxAnalysis *analysis, MxView *view, GError **error);

/** The one place that stands for all on the line of @place. One without a line is its own. */
uint32_t mx_line_class(MxPlaces *places, MxPlace place);

/**
 * Fills the zeroed @compiled, and if Cython generated any of those lines, @origins for its sources.
 * The caller clears both, also after a failure. Unless @only_selected, this reads all samples.
 */
bool mx_measure_lines(MxAnalysis *analysis, bool only_selected, MxLineMeasure *compiled,
		      MxLineMeasure *origins, GError **error);

void mx_line_measure_clear(MxLineMeasure *measure);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxLineMeasure, mx_line_measure_clear)

typedef struct {
	uint32_t pc;
	uint32_t function; /* whose code holds it, or which is inlined there */
} MxPcUse;

typedef struct {
	MxView *view;
	MxTally *tally;
	MxFlat *flat; /* by instruction */
	GArray *uses; /* MxPcUse, of the selected instructions in the order of @flat */
} MxPcMeasure;

/** Fills the zeroed @measure, which the caller clears, also after a failure. */
bool mx_measure_pcs(MxAnalysis *analysis, MxPcMeasure *measure, GError **error);

void mx_pc_measure_clear(MxPcMeasure *measure);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxPcMeasure, mx_pc_measure_clear)
