#include "display/query/ratios.h"

/* An event is named as it was asked for, so one may have several names. */
#define CYCLES "[cycles cpu_cycles unhalted_core_cycles cycles_not_in_halt]"
#define INSTRUCTIONS "[instructions insts instructions_retired retired_instructions]"
#define BRANCHES "[branches branch_instructions br_ins]"
#define BRANCH_MISSES "[branch_misses br_msp]"
#define CACHE_MISSES "[cache_misses llm]"
#define L1D_MISSES "[l1_dcache_load_misses dcm]"
#define DTLB_MISSES "[dtlb_load_misses dtlbm]"

#define PERCENT(part, whole) "100 * " part " / " whole
#define MPKI(misses) "1000 * " misses " / " INSTRUCTIONS
#define TOPDOWN_PART "slots_"

/* Of those with one name, the first that can be had. */
static const struct {
	const char *name, *text;
} ratios[] = {
	{ "CPI", CYCLES " / " INSTRUCTIONS },
	{ "IPC", INSTRUCTIONS " / " CYCLES },
	{ "branch_miss_rate", PERCENT(BRANCH_MISSES, BRANCHES) },
	{ "cache_miss_rate", PERCENT(CACHE_MISSES, "cache_references") },
	{ "l1d_miss_rate", PERCENT(L1D_MISSES, "l1_dcache_loads") },
	{ "llc_miss_rate", PERCENT("llc_load_misses", "llc_loads") },
	{ "dtlb_miss_rate", PERCENT(DTLB_MISSES, "dtlb_loads") },
	{ "l1i_mpki", MPKI("[l1_icache_load_misses icm]") },
	{ "itlb_mpki", MPKI("[itlb_load_misses itlbm]") },
	{ "retiring", PERCENT("slots_retired", "slots") },
	{ "frontend_bound", PERCENT("slots_frontend", "slots") },
	{ "bad_speculation", PERCENT("(slots_issued - slots_retired + slots_recovery)", "slots") },
	{ "bad_speculation", PERCENT("(slots_issued - slots_retired)", "slots") },
	{ "bad_speculation",
	  PERCENT("(slots - slots_retired - slots_frontend - slots_backend)", "slots") },
	{ "backend_bound", PERCENT("slots_backend", "slots") },
	{ "backend_bound", "100 - retiring - frontend_bound - bad_speculation" },
};

static char *choose_names(const MxProfile *profile, const char *text)
{
	g_auto(GStrv) parts = g_strsplit_set(text, "[]", 0);
	GString *chosen = g_string_new(NULL);

	for (int i = 0; parts[i]; i++) {
		g_auto(GStrv) names = g_strsplit(parts[i], " ", 0);
		char **name = names;

		while (i % 2 && name[1] && mx_profile_find_event(profile, *name) == MX_MAX_EVENTS)
			name++;
		g_string_append(chosen, i % 2 ? *name : parts[i]);
	}
	return g_string_free(chosen, FALSE);
}

void mx_ratios_define(const MxProfile *profile, GPtrArray *formulas)
{
	MxVocabulary vocabulary = { .profile = profile, .formulas = formulas };

	for (size_t i = 0; i < G_N_ELEMENTS(ratios); i++) {
		const char *name = ratios[i].name, *fault;
		g_autofree char *text = choose_names(profile, ratios[i].text);
		MxFormula *formula =
			mx_formulas_find(formulas, name)
				? NULL
				: mx_formula_parse(&vocabulary, name, text, &fault, NULL);

		if (formula) {
			formula->is_ratio = true;
			g_ptr_array_add(formulas, formula);
		}
	}
}

GArray *mx_ratios_with_defaults(const MxProfile *profile, const GPtrArray *formulas)
{
	GArray *metrics = mx_metrics_default(profile);

	for (guint i = metrics->len; mx_formulas_find(formulas, "retiring") && i-- > 0;) {
		const MxMetric *metric = &g_array_index(metrics, MxMetric, i);

		if (metric->kind == MX_METRIC_EVENT &&
		    g_str_has_prefix(((MxEventType *)profile->events->pdata[metric->event])->name,
				     TOPDOWN_PART))
			g_array_remove_index(metrics, i);
	}
	for (guint i = 0; i < formulas->len; i++) {
		const MxFormula *formula = formulas->pdata[i];
		MxMetric metric = { .kind = MX_METRIC_FORMULA,
				    .flavour = MX_FLAVOUR_EXCLUSIVE,
				    .event = mx_formula_main_event(formula),
				    .formula = formula,
				    .value = true };

		if (formula->is_ratio)
			g_array_insert_val(metrics, metrics->len - 1, metric);
	}
	return metrics;
}
