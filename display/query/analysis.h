/* A profile with the settings and the selection under which it is queried. */
#pragma once

#include "display/model/interrupt.h"
#include "display/query/condition.h"
#include "display/query/metric.h"
#include "display/query/view.h"

struct MxAnalysis {
	MxProfile *profile;
	const MxInterrupt *interrupt; /* or NULL */

	GPtrArray *selection;                   /* MxCondition */
	bool was_scanned, is_selection_checked; /* since it last changed */
	MxViewMode mode;
	GArray *metrics; /* MxMetric */
	MxMetric sort;
	bool sort_chosen; /* by the user, and not as the first metric */
	bool sort_reversed;
	unsigned sort_side; /* from 1; or 0 for the largest value, or the last side's difference */
	MxCompareMode sort_by;                  /* the delta or the ratio, or else the value */
	GPtrArray *formulas;                    /* MxFormula */
	char *chosen_metrics, *default_metrics; /* as the user gave them, or NULL */
	uint32_t limit;                         /* 0 for none */
	MxNameForm name_form;
	bool name_objects; /* function names end in their load object's */

	MxCompareMode compare;
	GPtrArray *baseline; /* MxCondition: what the baseline selects in place of @selection's */
	double noise;        /* the fraction by which the machine's speed varies between runs */

	GPtrArray *warnings; /* text for the user, which whoever shows it removes */

	MxStackRole *roles;
	MxBits *sampled_stacks; /* NULL until a view has been completed */
	MxView *views[MX_VIEW_MODES];
	GHashTable *attached; /* state by its MxAttachment */
};

/** Describes the state that one family of commands keeps with an analysis. */
typedef struct {
	void *(*create)(MxAnalysis *analysis);
	GDestroyNotify free;
	/** It refers to nothing in the profile, so it is kept when other experiments are opened. */
	bool is_setting;
} MxAttachment;

/** The state that @attachment describes, which is created when it is first asked for. */
void *mx_analysis_attached(MxAnalysis *analysis, const MxAttachment *attachment);

/** Takes @profile, which must not change afterwards. */
MxAnalysis *mx_analysis_new(MxProfile *profile);

/** All that can be shown (MxMetric), the user's own included. The name is last. */
GArray *mx_analysis_metrics(const MxAnalysis *analysis);

/* On failure, these three point *@fault into @text. */

/** As mx_metrics_parse(), with the user's own metrics and default. */
GArray *mx_analysis_parse_metrics(const MxAnalysis *analysis, const char *text, const char **fault,
				  GError **error);

bool mx_analysis_choose_metrics(MxAnalysis *analysis, const char *text, const char **fault,
				GError **error);

/** Reads `[-]METRIC[.SIDE][.delta|.ratio]`. `delta` and `ratio` alone keep the metric. */
bool mx_analysis_choose_sort(MxAnalysis *analysis, const char *text, const char **fault,
			     GError **error);

/** Takes @formula, which replaces any with its name. */
void mx_analysis_define_metric(MxAnalysis *analysis, MxFormula *formula);

/** Takes over the formulas, metrics and order of @old, and warns of those that don't apply. */
void mx_analysis_inherit_metrics(MxAnalysis *analysis, MxAnalysis *old);

/** Replaces what @owner selected with @condition, which it takes. NULL lifts the restriction. */
void mx_analysis_select(MxAnalysis *analysis, const char *owner, MxCondition *condition);

/** What @owner selected, or NULL. */
const MxCondition *mx_analysis_selected(const MxAnalysis *analysis, const char *owner);

/** Narrows [*@first, *@last] to the times that the selection allows. */
void mx_analysis_clip(const MxAnalysis *analysis, int64_t *first, int64_t *last);

MxView *mx_analysis_view(MxAnalysis *analysis, MxViewMode mode);

/** Maps the stack of every sample in @view, so that its tree no longer grows. It costs the whole.
 */
bool mx_analysis_complete(MxAnalysis *analysis, MxView *view, GError **error);

/** The view of @mode, completed. */
MxView *mx_analysis_complete_view(MxAnalysis *analysis, MxViewMode mode, GError **error);

/** The name of @function under the current settings. Free with g_free(). */
char *mx_analysis_function_name(const MxAnalysis *analysis, uint32_t function);

/** Whether @name is that name, or the long, short or mangled one. */
bool mx_analysis_is_called(const MxAnalysis *analysis, uint32_t function, const char *name);

void mx_analysis_warn(MxAnalysis *analysis, const char *format, ...) G_GNUC_PRINTF(2, 3);

void mx_analysis_free(MxAnalysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxAnalysis, mx_analysis_free)
