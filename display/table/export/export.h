/* Writes the selected samples in the formats of other tools. */
#pragma once

#include "display/query/query.h"
#include "display/table/render.h"

typedef struct {
	bool is_binary;
	bool has_slices;    /* the outputs for the slices of a `foreach` make one file */
	unsigned max_sides; /* of a comparison; 0 if it can't show one */
	/** Fails before it writes anything. The caller checks for write errors and interrupts. */
	bool (*write)(MxAnalysis *analysis, const MxOutput *output, GError **error);
} MxExporter;

/** `root;...;leaf WEIGHT`, with a weight for each side. A slice is the root of its stacks. */
extern const MxExporter mx_exporter_folded;

/** An SVG picture that a browser can zoom and search. */
extern const MxExporter mx_exporter_flamegraph;

/** pprof's gzipped protocol buffer, with all events. */
extern const MxExporter mx_exporter_pprof;

/** speedscope's JSON, with a profile for each thread. */
extern const MxExporter mx_exporter_speedscope;

/** The Firefox Profiler's processed JSON. */
extern const MxExporter mx_exporter_firefox;
