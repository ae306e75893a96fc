/* Repeats a command for each part of the selection. */
#include "common/base/units.h"
#include "display/analysis/group/keys.h"
#include "display/analysis/phases.h"
#include "display/commands/command.h"
#include "display/commands/statement.h"
#include "display/query/marks.h"
#include "display/query/query.h"
#include "display/query/scan.h"
#include "display/table/format.h"

#define MAX_TIME_SLICES 1000000

static const char *const slicings[] = { "second", "thread", "process", "phase", "mark", NULL };

typedef enum {
	BY_SECOND,
	BY_THREAD,
	BY_PROCESS,
	BY_PHASE,
	BY_MARK
} Slicing;

typedef struct {
	MxCall *call;
	MxStatement body;
} Loop;

static void blame_body(Loop *loop)
{
	size_t fault = loop->body.fault;

	loop->call->fault = loop->call->arguments[1] + (fault == SIZE_MAX ? 0 : fault);
}

/* Runs the body with @slice, which it takes, added to the selection. */
static bool run_slice(Loop *loop, MxCondition *slice, GError **error)
{
	MxFrontend *frontend = loop->call->frontend;
	GPtrArray *selection = loop->call->analysis->selection;
	const char *outer = frontend->output.slice;
	g_autofree char *label =
		outer ? g_strjoin(" / ", outer, slice->text, NULL) : g_strdup(slice->text);

	g_ptr_array_add(selection, slice);
	frontend->output.slice = label;

	bool done = frontend->quitting || frontend->execute(frontend, &loop->body, error);

	frontend->output.slice = outer;
	g_ptr_array_remove(selection, slice);
	if (!done)
		blame_body(loop);
	return done;
}

static bool repeat_by_time(Loop *loop, int64_t step, GError **error)
{
	const MxAnalysis *analysis = loop->call->analysis;
	int64_t first = 0, last = mx_profile_duration(analysis->profile);

	mx_analysis_clip(analysis, &first, &last);
	if (last / step - first / step >= MAX_TIME_SLICES)
		return mx_fail(error, MX_ERROR_USAGE, "that is more than %d slices",
			       MAX_TIME_SLICES);
	if (!mx_scan_ahead(loop->call->analysis, error))
		return false;
	for (int64_t i = first / step; first <= last && i <= last / step; i++) {
		/* Neither overflows: @last is small, and a large @step gives only slice 0. */
		int64_t start = i * step, end = start + step;
		g_autofree char *label =
			g_strdup_printf("%ss-%ss", mx_format_exact(MX_COLUMN_SECONDS, start).text,
					mx_format_exact(MX_COLUMN_SECONDS, end).text);

		if (!run_slice(loop, mx_condition_new_window(start, end - 1, label), error))
			return false;
	}
	return true;
}

static bool repeat_by_key(Loop *loop, const MxGroupKey *key, GError **error)
{
	g_autoptr(MxGrouping) grouping = mx_grouping_new(loop->call->analysis, key, error);
	g_autoptr(MxTally) tally = grouping ? mx_groupings_query(&grouping, 1, error) : NULL;
	/* The conditions add the groups of threads that are not selected. */
	guint count = tally ? grouping->groups->len : 0;

	for (guint i = 0; i < count; i++)
		if (!run_slice(loop,
			       mx_grouping_condition(grouping, mx_grouping_group(grouping, i)),
			       error))
			return false;
	return tally;
}

static char *label_window(const MxProfile *profile, const MxWindow *window)
{
	g_autofree char *own =
		window->name ? g_strdup(window->name) : g_strdup_printf("Phase %u", window->number);

	return profile->experiments->len > 1
		       ? g_strdup_printf("Experiment %u, %s", window->experiment->number, own)
		       : g_steal_pointer(&own);
}

/* Takes @all, which is NULL after a failure. */
static bool repeat_by_window(Loop *loop, GArray *all, GError **error)
{
	MxAnalysis *analysis = loop->call->analysis;
	g_autoptr(GArray) windows = all;
	g_autofree int64_t *times = windows ? mx_query_windows(analysis, windows, error) : NULL;

	for (guint i = 0; times && i < windows->len; i++) {
		const MxWindow *window = &g_array_index(windows, MxWindow, i);
		g_autofree char *label = label_window(analysis->profile, window);

		if (!run_slice(loop, mx_condition_new_windows(window, 1, label), error))
			return false;
	}
	return times;
}

static bool repeat(Loop *loop, GError **error)
{
	MxCall *call = loop->call;
	int slicing = mx_choice_find(slicings, call->arguments[0], NULL);
	int64_t step = MX_SECOND;

	if (slicing < 0 && (!mx_parse_quantity(call->arguments[0], mx_time_units, &step) || !step))
		return mx_fail(error, MX_ERROR_USAGE,
			       "expected second, thread, process, phase, mark or a duration such "
			       "as 250ms");
	if (!mx_statement_parse(&loop->body, call->arguments[1], error)) {
		blame_body(loop);
		return false;
	}
	const MxCommand *command = loop->body.command;

	if (!command || !(command->report || command->flags & MX_COMMAND_REPEATABLE))
		return mx_call_fail(call, call->arguments[1], error,
				    "foreach repeats a report, an export or a script");
	switch (slicing) {
	case BY_THREAD:
		return repeat_by_key(loop, &mx_group_by_whole_thread, error);
	case BY_PROCESS:
		return repeat_by_key(loop, &mx_group_by_process, error);
	case BY_PHASE:
		return repeat_by_window(loop, mx_phase_windows(call->analysis, error), error);
	case BY_MARK:
		return repeat_by_window(loop, mx_mark_windows(call->analysis, error), error);
	default:
		return repeat_by_time(loop, step, error);
	}
}

static bool run_foreach(MxCall *call, GError **error)
{
	Loop loop = { .call = call };
	bool done = repeat(&loop, error);

	mx_statement_clear(&loop.body);
	return done;
}

const MxCommand mx_command_foreach = {
	.section = "Loops and checks",
	.name = "foreach",
	.usage = "SLICE COMMAND",
	.help = "Repeat a command for each second, DURATION, thread, process, phase or mark",
	.flags = MX_COMMAND_REST | MX_COMMAND_REPEATABLE,
	.choices = slicings,
	.completion = MX_COMPLETE_COMMAND,
	.run = run_foreach,
};
