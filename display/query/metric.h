/* The columns that the user asks for, and their spelling: `e.%totalcpu:i.%totalcpu:name`. */
#pragma once

#include "display/query/formula.h"

typedef enum {
	MX_METRIC_EVENT,
	MX_METRIC_FORMULA,
	MX_METRIC_SIZE,
	MX_METRIC_ADDRESS,
	MX_METRIC_NAME,
	MX_METRIC_KINDS,
} MxMetricKind;

typedef enum {
	MX_FLAVOUR_EXCLUSIVE,
	MX_FLAVOUR_INCLUSIVE,
	MX_FLAVOUR_ATTRIBUTED,
} MxFlavour;

typedef enum {
	MX_COMPARE_OFF,
	MX_COMPARE_ON,
	MX_COMPARE_DELTA,
	MX_COMPARE_RATIO,
} MxCompareMode;

typedef struct {
	MxMetricKind kind;
	MxFlavour flavour; /* of an event or a formula */
	unsigned event;    /* of a formula, its main one */
	const MxFormula *formula;
	bool value;   /* is shown */
	bool percent; /* is shown */
} MxMetric;

/**
 * Reads a list of metrics into a GArray of MxMetric, each once, with the name added if it is
 * missing. With any_event, what the profile lacks is left out. On failure, *@fault points into
 * @text.
 */
GArray *mx_metrics_parse(const MxVocabulary *vocabulary, const char *text, const char **fault,
			 GError **error);

/** The main events and the name. CPU time is first, or last if it was not sampled. */
GArray *mx_metrics_default(const MxProfile *profile);

/** Every event, exclusive and inclusive, then the size, the address and the name. */
GArray *mx_metrics_available(const MxProfile *profile);

/** Inserts at @index the metrics of those @formulas (MxFormula) that lack no event. */
void mx_metrics_insert_formulas(GArray *metrics, guint index, const GPtrArray *formulas);

/** Whether samples give it its value, which can then differ between sides. */
static inline bool mx_metric_is_measured(const MxMetric *metric)
{
	return metric->kind == MX_METRIC_EVENT || metric->kind == MX_METRIC_FORMULA;
}

/** Whether the two measure the same, however they are shown. */
bool mx_metric_equal(const MxMetric *a, const MxMetric *b);

/** The one in @metrics that is equal to @metric, or NULL. */
MxMetric *mx_metrics_find(const GArray *metrics, const MxMetric *metric);

/* Free these results with g_free(). */

/** "e.%totalcpu" */
char *mx_metric_spelling(const MxProfile *profile, const MxMetric *metric);

/** "e.totalcpu" */
char *mx_metric_key(const MxProfile *profile, const MxMetric *metric);

/** "Exclusive Total CPU Time" */
char *mx_metric_title(const MxProfile *profile, const MxMetric *metric);

/** "Excl. Total CPU" */
char *mx_metric_heading(const MxProfile *profile, const MxMetric *metric);
