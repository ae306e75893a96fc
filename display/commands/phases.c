#include "display/analysis/phases.h"

#include "display/commands/command.h"
#include "display/table/history.h"

#define TOP_FUNCTIONS 3

/* Inclusive and exclusive CPU time by function. */
typedef struct {
	MxCatalog *catalog;
	MxFlat *flat;
	unsigned event;
	int64_t total;
} Mix;

static void clear_mix(Mix *mix)
{
	g_clear_pointer(&mix->flat, mx_flat_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mix, clear_mix)

/* Of the selection, and within it of @window unless that is NULL. */
static bool measure(Mix *mix, MxAnalysis *analysis, const MxWindow *window, GError **error)
{
	MxCondition *within = window ? mx_condition_new_windows(window, 1, "") : NULL;

	if (within)
		g_ptr_array_add(analysis->selection, within);

	g_autoptr(MxTally) tally = mx_query_stacks(analysis, error);

	g_ptr_array_remove(analysis->selection, within);
	if (!tally)
		return false;
	mix->catalog = analysis->profile->catalog;
	mix->flat = mx_tally_flatten(tally, NULL, mix->catalog->functions->len);
	mix->event = mx_profile_cpu_event(analysis->profile);
	mix->total = mix->event < tally->events ? mx_tally_total(tally, 0)[mix->event] : 0;
	return true;
}

static int64_t time_in(const Mix *mix, const int64_t *weights, uint32_t function)
{
	return weights[(size_t)function * mix->flat->events + mix->event];
}

/* These stand for time that is not the program's own, and so describe no phase. */
static int64_t own_time(const Mix *mix, uint32_t function)
{
	return function == MX_FUNCTION_JVM_SYSTEM || function == MX_FUNCTION_UNSAMPLED
		       ? 0
		       : time_in(mix, mix->flat->exclusive, function);
}

static int compare_exclusive(const void *a, const void *b, void *context)
{
	const Mix *mix = context;
	uint32_t one = *(const uint32_t *)a, other = *(const uint32_t *)b;
	int64_t first = own_time(mix, one), second = own_time(mix, other);

	return (first < second) - (first > second)
		       ?: g_strcmp0(mx_function_name(mix->catalog, one, MX_NAME_SHORT),
				    mx_function_name(mix->catalog, other, MX_NAME_SHORT));
}

/* The function whose inclusive share most exceeds its share outside @phase, or else <Total>. */
static uint32_t find_typical(const MxCatalog *catalog, const Mix *phase, const Mix *all)
{
	uint32_t best = MX_FUNCTION_TOTAL;
	double most = 0;

	if (!phase->total || phase->total == all->total)
		return best;
	for (guint i = 0; i < phase->flat->classes->len; i++) {
		uint32_t function = g_array_index(phase->flat->classes, uint32_t, i);
		int64_t inside = time_in(phase, phase->flat->inclusive, function);
		int64_t outside = time_in(all, all->flat->inclusive, function) - inside;
		double lead = (double)inside / (double)phase->total -
			      (double)outside / (double)(all->total - phase->total);

		if (lead > most && mx_function(catalog, function)->object != MX_OBJECT_NONE) {
			most = lead;
			best = function;
		}
	}
	return best;
}

static void add_functions(MxTable *table, const MxAnalysis *analysis, Mix *phase, const Mix *all)
{
	MxCatalog *catalog = analysis->profile->catalog;
	uint32_t typical = find_typical(catalog, phase, all);
	g_autoptr(GString) top = g_string_new(NULL);
	GArray *functions = phase->flat->classes;

	g_array_set_size(functions, phase->total ? functions->len : 0);
	g_array_sort_with_data(functions, compare_exclusive, phase);
	for (guint i = 0; i < MIN(functions->len, TOP_FUNCTIONS); i++) {
		uint32_t function = g_array_index(functions, uint32_t, i);
		double percent = 100.0 * (double)own_time(phase, function) / (double)phase->total;

		if (percent == 0 || (i && percent < 1))
			break;
		typical = typical ?: function;
		g_string_append_printf(top, "%s%s %.0f%%", i ? ", " : "",
				       mx_function_name(catalog, function, MX_NAME_SHORT), percent);
	}
	mx_table_add_text(table,
			  typical ? mx_function_name(catalog, typical, MX_NAME_SHORT) : NULL);
	mx_table_add_text(table, top->str);
}

static MxTable *report_phases(MxCall *call, GError **error)
{
	static const MxColumn columns[] = {
		{ .key = "name", .heading = "Typical function" },
		{ .key = "top", .heading = "Top functions" },
	};
	MxAnalysis *analysis = call->analysis;
	g_autoptr(GArray) windows = mx_phase_windows(analysis, error);
	g_autofree int64_t *times = windows ? mx_query_windows(analysis, windows, error) : NULL;
	g_autoptr(MxTable) table =
		mx_history_start_windows(call->analysis->profile, "phase", "Phase");
	g_auto(Mix) all = { 0 };

	if (!times || !measure(&all, analysis, NULL, error))
		return NULL;
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < windows->len && mx_history_wants_row(table, analysis); i++) {
		const MxWindow *window = &g_array_index(windows, MxWindow, i);
		g_auto(Mix) phase = { 0 };

		mx_history_add_window(table, window, times[i]);
		if (!measure(&phase, analysis, window, error))
			return NULL;
		add_functions(table, analysis, &phase, &all);
	}
	return mx_history_sort(g_steal_pointer(&table), analysis, call->command->name);
}

const MxCommand mx_command_phases = {
	.section = "Phases and marks",
	.name = "phases",
	.help = "Divide the run where the program turns to other work",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_phases,
};
