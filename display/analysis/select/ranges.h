/* Selections by lists of numbers and by time. On failure, *@fault points into @text. */
#pragma once

#include "display/query/analysis.h"

/** Things that each experiment numbers. */
typedef struct {
	const char *command; /* that selects them */
	const char *noun;
	const char *token; /* gives a sample's number */
	int64_t first;     /* the lowest number */
	int64_t (*count)(const MxExperiment *experiment);
} MxSelectable;

extern const MxSelectable mx_selectable_threads;
extern const MxSelectable mx_selectable_lwps;
extern const MxSelectable mx_selectable_cpus;
extern const MxSelectable mx_selectable_periods;
/** Only after mx_phases_find(). */
extern const MxSelectable mx_selectable_phases;

/** Reads `all`, `2-3`, `1,4` or, with experiments before the colons, `1:1+2:1`. */
MxCondition *mx_ranges_parse(const MxAnalysis *analysis, const MxSelectable *what, const char *text,
			     const char **fault, GError **error);
