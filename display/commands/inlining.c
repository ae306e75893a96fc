#include "display/analysis/warmup/inlining.h"

#include "display/commands/command.h"
#include "display/model/frames.h"
#include "display/table/history.h"

#define NO_CALLEE "A row without a callee is the search for a virtual call's target."

static bool is_named(MxAnalysis *analysis, uint32_t method, const char *name)
{
	return method &&
	       mx_analysis_is_called(analysis, mx_method_function(analysis->profile, method), name);
}

static bool check_name(MxAnalysis *analysis, const char *name, GError **error)
{
	for (guint i = 1; i < analysis->profile->recorded->methods->len; i++)
		if (is_named(analysis, i, name))
			return true;
	return mx_fail(error, MX_ERROR_USAGE,
		       "no sampled or compiled Java method is called '%.200s'", name);
}

static bool has_refusals(const MxProfile *profile)
{
	for (guint i = 0; i < profile->processes->len; i++)
		if (((const MxProcess *)profile->processes->pdata[i])->refusals)
			return true;
	return false;
}

static MxTable *report_inlining(MxCall *call, GError **error)
{
	bool has_log = has_refusals(call->analysis->profile);
	const MxColumn columns[] = {
		{ .key = "cpu", .heading = "CPU", .type = MX_COLUMN_SECONDS },
		{ .key = "reason", .heading = has_log ? "Reason" : "Likely reason" },
		{ .key = "stated", .heading = has_log ? "Stated" : NULL, .type = MX_COLUMN_FLAG },
		{ .key = "line", .heading = "Line", .type = MX_COLUMN_INTEGER },
		{ .key = "caller", .heading = "Caller" },
		{ .key = "callee", .heading = "Callee" },
	};
	MxAnalysis *analysis = call->analysis;
	const char *name = call->arguments[0];
	g_autoptr(MxJitHistory) history = mx_jit_history_new(analysis, error);
	g_autoptr(GArray) calls = history && (!name || check_name(analysis, name, error))
					  ? mx_kept_calls(analysis, history, error)
					  : NULL;

	if (!calls)
		return NULL;

	MxTable *table = mx_table_new(MX_LAYOUT_LIST);

	mx_table_set_title(table, "Calls that C2 did not inline, by the callee's own CPU time");
	table->legend = has_log ? "mx infers the reasons that C2 has not stated. " NO_CALLEE
				: "mx infers the reasons. " NO_CALLEE;
	mx_history_add_process_columns(table, analysis->profile);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < calls->len && mx_table_has_room(table, analysis->limit); i++) {
		const MxKeptCall *kept = &g_array_index(calls, MxKeptCall, i);

		if (name && !is_named(analysis, kept->caller, name) &&
		    !is_named(analysis, kept->callee, name))
			continue;
		mx_table_add_row(table, NULL);
		mx_history_add_process(table, kept->process);
		mx_table_add_number(table, kept->cpu);
		mx_table_add_text(table, kept->reason);
		mx_table_add_number(table, kept->is_stated);
		mx_table_add_number(table, kept->line ?: MX_NO_NUMBER);
		mx_history_add_method(table, analysis, kept->caller);
		mx_history_add_method(table, analysis, kept->callee);
	}
	return table;
}

const MxCommand mx_command_inlining = {
	.name = "inlining",
	.usage = "[METHOD]",
	.help = "List the hot calls that the JIT did not inline, from or to a method, and why",
	.flags = MX_COMMAND_PER_SIDE,
	.completion = MX_COMPLETE_FUNCTION,
	.report = report_inlining,
};
