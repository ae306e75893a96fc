/* Repeats a command for each part of the selection. */
#include "common/base/units.h"
#include "display/analysis/group/aspects.h"
#include "display/analysis/phases.h"
#include "display/model/marks.h"
#include "display/query/query.h"
#include "display/shell/shell.h"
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
	MxShell *shell = loop->call->shell;
	const char *outer = shell->output.slice;
	g_autofree char *label =
		outer ? g_strjoin(" / ", outer, slice->text, NULL) : g_strdup(slice->text);

	g_ptr_array_add(shell->analysis->selection, slice);
	shell->output.slice = label;

	bool done = shell->quitting || mx_shell_execute(shell, &loop->body, error);

	shell->output.slice = outer;
	g_ptr_array_remove(shell->analysis->selection, slice);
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

static bool repeat_by_aspect(Loop *loop, const MxAspect *aspect, GError **error)
{
	g_autoptr(MxLevel) level = mx_level_new(loop->call->analysis, aspect, error);
	g_autoptr(MxTally) tally = level ? mx_levels_query(&level, 1, error) : NULL;
	/* The conditions add the groups of threads that are not selected. */
	guint count = tally ? level->groups->len : 0;

	for (guint i = 0; i < count; i++)
		if (!run_slice(loop, mx_level_condition(level, mx_level_group(level, i)), error))
			return false;
	return tally;
}

static char *label_span(const MxProfile *profile, const MxSpan *span)
{
	g_autofree char *own =
		span->name ? g_strdup(span->name) : g_strdup_printf("Phase %u", span->number);

	return profile->experiments->len > 1
		       ? g_strdup_printf("Experiment %u, %s", span->experiment->number, own)
		       : g_steal_pointer(&own);
}

/* Takes @all, which is NULL after a failure. */
static bool repeat_by_span(Loop *loop, GArray *all, GError **error)
{
	MxAnalysis *analysis = loop->call->analysis;
	g_autoptr(GArray) spans = all;
	g_autofree int64_t *times = spans ? mx_query_spans(analysis, spans, error) : NULL;

	for (guint i = 0; times && i < spans->len; i++) {
		const MxSpan *span = &g_array_index(spans, MxSpan, i);
		g_autofree char *label = label_span(analysis->profile, span);

		if (!run_slice(loop, mx_condition_new_spans(span, 1, label), error))
			return false;
	}
	return times;
}

static bool repeat(Loop *loop, GError **error)
{
	MxCall *call = loop->call;
	/* As with commands, a prefix keeps the meaning that it had before there were phases. */
	int slicing = g_ascii_strcasecmp(call->arguments[0], "p")
			      ? mx_choice_find(slicings, call->arguments[0], NULL)
			      : BY_PROCESS;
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
		return repeat_by_aspect(loop, &mx_aspect_whole_thread, error);
	case BY_PROCESS:
		return repeat_by_aspect(loop, &mx_aspect_process, error);
	case BY_PHASE:
		return repeat_by_span(loop, mx_phase_spans(call->analysis, error), error);
	case BY_MARK:
		return repeat_by_span(loop, mx_mark_spans(call->analysis, error), error);
	default:
		return repeat_by_time(loop, step, error);
	}
}

static bool run_foreach(MxCall *call, GError **error)
{
	Loop loop = { .call = call };
	bool done = repeat(&loop, error);

	mx_statement_clear(&loop.body);
	if (!call->shell->output.slice)
		g_clear_pointer(&call->shell->last_keys, g_free);
	return done;
}

const MxCommand mx_command_foreach = {
	.name = "foreach",
	.usage = "SLICE COMMAND",
	.help = "Repeat a command for each second, DURATION, thread, process, phase or mark",
	.required = 2,
	.flags = MX_COMMAND_REST | MX_COMMAND_REPEATABLE,
	.choices = slicings,
	.completion = MX_COMPLETE_COMMAND,
	.run = run_foreach,
};
