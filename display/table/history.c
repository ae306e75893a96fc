#include "display/table/history.h"

#include "display/model/frames.h"

static void add_experiment_column(MxTable *table, const MxProfile *profile)
{
	MxColumn column = { .key = "expid",
			    .heading = profile->experiments->len > 1 ? "Exp" : NULL,
			    .type = MX_COLUMN_INTEGER };

	mx_table_add_columns(table, &column, 1);
}

void mx_history_add_process_columns(MxTable *table, const MxProfile *profile)
{
	MxColumn column = { .key = "pid", .type = MX_COLUMN_INTEGER };
	unsigned jvms = 0;

	for (guint i = 0; i < profile->processes->len; i++)
		jvms += ((const MxProcess *)profile->processes->pdata[i])->is_jvm;
	column.heading = jvms > 1 ? "PID" : NULL;
	add_experiment_column(table, profile);
	mx_table_add_columns(table, &column, 1);
}

void mx_history_add_process(MxTable *table, const MxProcess *process)
{
	mx_table_add_number(table, process->experiment->number);
	mx_table_add_number(table, process->info.pid);
}

MxTable *mx_history_start_windows(const MxProfile *profile, const char *key, const char *heading)
{
	const MxColumn columns[] = {
		{ .key = key, .heading = heading, .type = MX_COLUMN_INTEGER },
		{ .key = "start", .heading = "Start", .type = MX_COLUMN_SECONDS },
		{ .key = "end", .heading = "End", .type = MX_COLUMN_SECONDS },
		{ .key = "cpu", .heading = "CPU", .type = MX_COLUMN_SECONDS },
	};
	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

	add_experiment_column(table, profile);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	return table;
}

void mx_history_add_window(MxTable *table, const MxWindow *window, int64_t cpu)
{
	mx_table_add_row(table, NULL);
	mx_table_add_number(table, window->experiment->number);
	mx_table_add_number(table, window->number);
	mx_table_add_number(table, window->first);
	mx_table_add_number(table, MIN(window->last + 1, window->experiment->duration));
	mx_table_add_number(table, cpu);
}

void mx_history_add_code_columns(MxTable *table, const MxProfile *profile, bool shows_traps)
{
	const MxColumn columns[] = {
		{ .key = "time", .heading = "Time", .type = MX_COLUMN_SECONDS },
		{ .key = "id", .heading = "ID", .type = MX_COLUMN_INTEGER },
		{ .key = "tier", .heading = "Tier", .type = MX_COLUMN_INTEGER },
		{ .key = "osr", .heading = "OSR", .type = MX_COLUMN_FLAG },
		{ .key = "size", .heading = "Bytes", .type = MX_COLUMN_INTEGER },
		{ .key = "installed", .type = MX_COLUMN_SECONDS },
		{ .key = "compile_cpu", .heading = "Compiling", .type = MX_COLUMN_SECONDS },
		{ .key = "cpu", .heading = "Running", .type = MX_COLUMN_SECONDS },
		{ .key = "invalidated", .heading = "Until", .type = MX_COLUMN_SECONDS },
		{ .key = "cause", .heading = "Cause" },
		{ .key = "trap", .heading = shows_traps ? "Trap" : NULL },
		{ .key = "freed", .type = MX_COLUMN_SECONDS },
		{ .key = "kind", .heading = "Kind" },
		{ .key = "name", .heading = "Name" },
		{ .key = "action", .heading = shows_traps ? "Action" : NULL },
		{ .key = "bci", .type = MX_COLUMN_INTEGER },
		{ .key = "line",
		  .heading = shows_traps ? "Line" : NULL,
		  .type = MX_COLUMN_INTEGER },
		{ .key = "site", .heading = shows_traps ? "Site" : NULL },
	};

	mx_history_add_process_columns(table, profile);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
}

static const char *name_kind(const MxCode *code)
{
	if (code->type != MX_CODE_COMPILED)
		return code->type == MX_CODE_WRAPPER ? "wrapper" : "interpreter";
	return code->tier >= MX_TIER_C2 ? "C2" : "C1";
}

static void add_version(MxTable *table, const MxAnalysis *analysis, const MxCode *code,
			int64_t compiling, int64_t running)
{
	const char *cause = code->deoptimized ? "deoptimized" : "replaced";

	mx_table_add_row(table, NULL);
	mx_history_add_process(table, analysis->profile->processes->pdata[code->process]);
	mx_table_add_number(table, code->begun);
	mx_table_add_number(table, code->compile_id);
	mx_table_add_number(table, code->tier);
	mx_table_add_number(table, code->osr);
	mx_table_add_number(table, code->size);
	mx_table_add_number(table, code->installed);
	mx_table_add_number(table, compiling);
	mx_table_add_number(table, running);
	mx_table_add_number(table, code->invalidated);
	mx_table_add_text(table, code->invalidated == MX_NEVER ? NULL : cause);
	mx_table_add_text(table, code->trap);
	mx_table_add_number(table, code->freed);
	mx_table_add_text(table, name_kind(code));
	mx_history_add_method(table, analysis, code->method);
	mx_table_add_text(table, code->action);
	mx_table_add_number(table, code->site.method ? code->site.position : MX_NO_NUMBER);
	mx_table_add_number(table, code->site.line ?: MX_NO_NUMBER);
	mx_history_add_method(table, analysis, code->site.method);
}

void mx_history_add_code(MxTable *table, const MxAnalysis *analysis, uint32_t index,
			 const MxCodeTimes *times)
{
	add_version(table, analysis, mx_code(analysis->profile->recorded, index),
		    times->compiling[index], times->running[index]);
}

void mx_history_add_interpreter(MxTable *table, const MxAnalysis *analysis,
				const MxProcess *process, uint32_t method, int64_t cpu)
{
	MxCode code = {
		.type = MX_CODE_INTERPRETER,
		.method = method,
		.process = process->index,
		.compile_id = MX_NO_NUMBER,
		.size = MX_NO_NUMBER,
		.begun = MX_NEVER,
		.installed = MX_NEVER,
		.invalidated = MX_NEVER,
		.freed = MX_NEVER,
	};

	add_version(table, analysis, &code, MX_NO_NUMBER, cpu);
}

void mx_history_add_method(MxTable *table, const MxAnalysis *analysis, uint32_t method)
{
	g_autofree char *name =
		method ? mx_analysis_function_name(analysis,
						   mx_method_function(analysis->profile, method))
		       : NULL;

	mx_table_add_text(table, name);
}

typedef struct {
	const MxTable *table;
	size_t column;
	int direction;
} HistoryOrder;

static bool is_by_name(const MxAnalysis *analysis)
{
	return analysis->sort.kind == MX_METRIC_NAME;
}

bool mx_history_is_sorted(const MxAnalysis *analysis)
{
	return analysis->sort_chosen &&
	       (is_by_name(analysis) ||
		(analysis->sort.kind == MX_METRIC_EVENT &&
		 analysis->sort.event == mx_profile_cpu_event(analysis->profile)));
}

bool mx_history_wants_row(const MxTable *table, const MxAnalysis *analysis)
{
	return mx_history_is_sorted(analysis) || mx_table_has_room(table, analysis->limit);
}

static int compare_rows(const void *a, const void *b, void *context)
{
	const HistoryOrder *order = context;
	MxCell first = mx_table_cell(order->table, *(const guint *)a, order->column);
	MxCell second = mx_table_cell(order->table, *(const guint *)b, order->column);

	return order->direction *
	       (mx_column_is_number(mx_table_column(order->table, order->column))
			? (first.number < second.number) - (first.number > second.number)
			: g_strcmp0(first.text, second.text));
}

/* The rows have no styles, so only their cells move. */
static void sort_section(MxTable *table, const MxAnalysis *analysis)
{
	HistoryOrder order = { table, 0, analysis->sort_reversed ? -1 : 1 };
	g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint));
	g_autoptr(GArray) cells = g_array_copy(table->cells);
	guint width = table->columns->len;

	while (!g_str_equal(mx_table_column(table, order.column)->key,
			    is_by_name(analysis) ? "name" : "cpu"))
		order.column++;
	for (guint i = 0; i < table->rows->len; i++)
		g_array_append_val(rows, i);
	g_array_sort_with_data(rows, compare_rows, &order);
	g_array_set_size(table->rows, MIN(rows->len, analysis->limit ?: G_MAXUINT));
	g_array_set_size(table->cells, 0);
	for (guint i = 0; i < table->rows->len; i++)
		g_array_append_vals(table->cells,
				    &g_array_index(cells, MxCell,
						   (size_t)g_array_index(rows, guint, i) * width),
				    width);
}

MxTable *mx_history_sort(MxTable *table, MxAnalysis *analysis, const char *report)
{
	if (mx_history_is_sorted(analysis))
		for (MxTable *section = table; section; section = section->next)
			sort_section(section, analysis);
	else if (analysis->sort_chosen)
		mx_analysis_warn(analysis,
				 "'%s' sorts only by CPU time or name, so it is in order of time",
				 report);
	return table;
}
