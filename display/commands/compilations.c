/* The reports that list compilations. */
#include "display/commands/command.h"
#include "display/table/history.h"

typedef struct {
	GArray *(*select)(MxAnalysis *analysis, GError **error);
	const char *title, *sorted_title;
} Log;

static const char *const orders[] = { "cost", "methods", NULL };

/* The compilations of one method. */
typedef struct {
	const MxProcess *process;
	uint32_t method;
	int64_t count, deoptimized, compiling, running;
} MethodCost;

static int compare_compiling(const void *a, const void *b, void *times)
{
	int64_t first = ((const int64_t *)times)[((const MxMoment *)a)->item];
	int64_t second = ((const int64_t *)times)[((const MxMoment *)b)->item];

	return (first < second) - (first > second);
}

static int compare_methods(const void *a, const void *b)
{
	const MethodCost *first = a, *second = b;

	return (first->compiling < second->compiling) - (first->compiling > second->compiling)
		       ?: (first->count < second->count) - (first->count > second->count);
}

static GArray *sum_by_method(const MxRecorded *recorded, const GArray *moments,
			     const MxCodeTimes *times)
{
	GArray *costs = g_array_new(FALSE, TRUE, sizeof(MethodCost));

	g_array_set_size(costs, recorded->methods->len);
	for (guint i = 0; i < moments->len; i++) {
		const MxMoment *moment = &g_array_index(moments, MxMoment, i);
		const MxCode *code = mx_code(recorded, moment->item);
		MethodCost *cost = &g_array_index(costs, MethodCost, code->method);

		*cost = (MethodCost){ moment->process,
				      code->method,
				      cost->count + 1,
				      cost->deoptimized + code->deoptimized,
				      cost->compiling + times->compiling[moment->item],
				      cost->running + times->running[moment->item] };
	}
	g_array_sort(costs, compare_methods);
	return costs;
}

static MxTable *list_methods(MxAnalysis *analysis, const GArray *moments, const MxCodeTimes *times)
{
	static const MxColumn columns[] = {
		{ .key = "compile_cpu", .heading = "Compiling", .type = MX_COLUMN_SECONDS },
		{ .key = "cpu", .heading = "Running", .type = MX_COLUMN_SECONDS },
		{ .key = "compilations", .heading = "Comp", .type = MX_COLUMN_INTEGER },
		{ .key = "deoptimizations", .heading = "Deopt", .type = MX_COLUMN_INTEGER },
		{ .key = "name", .heading = "Name" },
	};
	g_autoptr(GArray) costs = sum_by_method(analysis->profile->recorded, moments, times);
	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

	mx_table_set_title(table, "Methods, by the CPU time of compiling them");
	mx_history_add_process_columns(table, analysis->profile);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < costs->len && mx_table_has_room(table, analysis->limit); i++) {
		const MethodCost *cost = &g_array_index(costs, MethodCost, i);

		if (!cost->count)
			break;
		mx_table_add_row(table, NULL);
		mx_history_add_process(table, cost->process);
		mx_table_add_number(table, cost->compiling);
		mx_table_add_number(table, cost->running);
		mx_table_add_number(table, cost->count);
		mx_table_add_number(table, cost->deoptimized);
		mx_history_add_method(table, analysis, cost->method);
	}
	return table;
}

static MxTable *list_codes(MxCall *call, GArray *moments, const MxCodeTimes *times, bool by_cost)
{
	const Log *log = call->command->data;
	MxAnalysis *analysis = call->analysis;
	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

	if (by_cost)
		g_array_sort_with_data(moments, compare_compiling, times->compiling);
	mx_table_set_title(table, "%s: %u",
			   by_cost || mx_history_is_sorted(analysis) ? log->sorted_title
								     : log->title,
			   moments->len);
	mx_history_add_code_columns(table, analysis->profile,
				    log->select == mx_deoptimizations_select);
	for (guint i = 0; i < moments->len && (by_cost ? mx_table_has_room(table, analysis->limit)
						       : mx_history_wants_row(table, analysis));
	     i++)
		mx_history_add_code(table, analysis, g_array_index(moments, MxMoment, i).item,
				    times);
	return by_cost ? table : mx_history_sort(table, analysis, call->command->name);
}

static MxTable *report_compilations(MxCall *call, GError **error)
{
	const Log *log = call->command->data;
	int order = call->arguments[0] ? mx_choice_find(orders, call->arguments[0], error) : 0;
	g_autoptr(GArray) moments = order >= 0 ? log->select(call->analysis, error) : NULL;
	g_autoptr(MxCodeTimes) times = moments ? mx_code_times_find(call->analysis, error) : NULL;

	if (!times)
		return NULL;
	return order ? list_methods(call->analysis, moments, times)
		     : list_codes(call, moments, times, call->arguments[0]);
}

const MxCommand mx_command_compilations = {
	.name = "compilations",
	.usage = "[cost|methods]",
	.help = "List what the JVM compiled and what became of it: in order, or the costliest "
		"first",
	.flags = MX_COMMAND_PER_SIDE,
	.choices = orders,
	.data = &(const Log){ mx_compilations_select, "Compilations, in order of start",
			      "Compilations" },
	.report = report_compilations,
};

const MxCommand mx_command_deoptimizations = {
	.name = "deoptimizations",
	.alias = "deopts",
	.help = "List the compilations that the JVM gave up, in the order in which it did",
	.flags = MX_COMMAND_PER_SIDE,
	.data = &(const Log){ mx_deoptimizations_select,
			      "Deoptimized compilations, in order of end",
			      "Deoptimized compilations" },
	.report = report_compilations,
};
