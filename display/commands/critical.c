/* The report of the critical path. */
#include "display/analysis/row-names.h"
#include "display/analysis/waits/path.h"
#include "display/analysis/waits/states.h"
#include "display/analysis/waits/wakers.h"
#include "display/commands/command.h"
#include "display/table/format.h"

typedef struct {
	const MxThread *thread; /* NULL for the total */
	int64_t length, steps;
	int64_t times[MX_WATCHED_STATES];
} Share;

typedef struct {
	bool *threads;
	int64_t *ends; /* by experiment */
} Extent;

static void extend(const MxThread *thread, const MxStateSpan *span, void *context)
{
	const Extent *extent = context;
	uint32_t at = thread->process->experiment->number - 1;

	extent->threads[thread->index] = true;
	extent->ends[at] = MAX(extent->ends[at], span->to);
}

static void add_step(Share *share, const MxPathStep *step)
{
	share->steps++;
	for (int state = 0; state < MX_WATCHED_STATES; state++) {
		share->times[state] += step->times[state];
		share->length += step->times[state];
	}
}

static int compare_shares(const void *a, const void *b)
{
	int64_t first = ((const Share *)a)->length, second = ((const Share *)b)->length;

	return (first < second) - (first > second);
}

static void add_path(MxTable *table, GArray *shares, const MxProfile *profile, const GArray *steps,
		     int64_t first)
{
	if (!steps->len)
		return;

	const MxPathStep *start = (MxPathStep *)steps->data, *last = start + steps->len - 1;
	g_autofree char *goal = mx_thread_row_name(profile, last->thread, last->thread->name);
	g_autofree char *origin = mx_thread_row_name(profile, start->thread, start->thread->name);

	mx_table_add_preamble(table, "To %s at %s s", goal,
			      mx_format_rounded(MX_COLUMN_SECONDS, last->to).text);
	if (start->from > first && start->thread->number > 1)
		mx_table_add_preamble(
			table, "It is not known before %s s, where the record of %s starts",
			mx_format_rounded(MX_COLUMN_SECONDS, start->from).text, origin);
	for (const MxPathStep *step = start; step <= last; step++) {
		Share *own = &g_array_index(shares, Share, step->thread->index + 1);

		own->thread = step->thread;
		add_step(own, step);
		add_step(&g_array_index(shares, Share, 0), step);
	}
}

static void add_rows(MxTable *table, const MxAnalysis *analysis, const GArray *shares)
{
	const Share *total = (Share *)shares->data;
	const MxColumn columns[] = {
		{ "time", "On the Path", MX_COLUMN_SECONDS, true, .total = total->length },
		{ "running", "Running", .type = MX_COLUMN_SECONDS },
		{ "runnable", "Waiting for a CPU", .type = MX_COLUMN_SECONDS },
		{ "waiting", "Waiting for Outside", .type = MX_COLUMN_SECONDS },
		{ "steps", "Steps", .type = MX_COLUMN_INTEGER },
		{ .key = "name", .heading = "Name" },
		{ .key = "expid", .type = MX_COLUMN_INTEGER },
		{ .key = "thrid", .type = MX_COLUMN_INTEGER },
	};

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (const Share *share = total;
	     share < total + MIN(shares->len, analysis->limit ?: UINT32_MAX) &&
	     (share == total || share->length);
	     share++) {
		const MxThread *thread = share->thread;
		g_autofree char *name =
			thread ? mx_thread_row_name(analysis->profile, thread, thread->name) : NULL;

		mx_table_add_row(table, NULL);
		mx_table_add_number(table, share->length);
		mx_table_add_number(table, share->times[MX_THREAD_RUNNING]);
		mx_table_add_number(table, share->times[MX_THREAD_RUNNABLE]);
		mx_table_add_number(table, share->times[MX_THREAD_BLOCKED]);
		mx_table_add_number(table, share->steps);
		mx_table_add_text(table, name ?: "<Total>");
		mx_table_add_number(table,
				    thread ? thread->process->experiment->number : MX_NO_NUMBER);
		mx_table_add_number(table, thread ? thread->number : MX_NO_NUMBER);
	}
}

static MxTable *report_critical_path(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	const MxProfile *profile = analysis->profile;
	g_autofree bool *selected = g_new0(bool, profile->threads->len + 1);
	g_autofree int64_t *ends = g_new0(int64_t, profile->experiments->len);
	int64_t first = 0, last = INT64_MAX;

	mx_analysis_clip(analysis, &first, &last);
	if (!mx_require_wakeups(analysis, error) ||
	    !mx_states_scan(analysis, analysis->selection, extend, &(Extent){ selected, ends },
			    error))
		return NULL;

	g_autoptr(GArray) shares = g_array_new(FALSE, TRUE, sizeof(Share));
	MxTable *table = mx_table_new(MX_LAYOUT_METRICS);

	g_array_set_size(shares, profile->threads->len + 1);
	mx_table_set_title(table, "Critical path, by thread");
	table->legend = "'filters CRITICAL' selects the samples on the path of the whole run.";
	for (guint i = 0; i < profile->experiments->len; i++) {
		const MxExperiment *experiment = profile->experiments->pdata[i];
		g_autoptr(GArray) steps = mx_path_find(analysis, experiment, selected, first,
						       experiment->has_wakeups ? ends[i] : 0);

		add_path(table, shares, profile, steps, first);
	}
	g_array_sort(shares, compare_shares);
	add_rows(table, analysis, shares);
	return table;
}

const MxCommand mx_command_critical_path = {
	.name = "critical_path",
	.help = "Show the threads whose work and waits the end of the run had to wait for",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_critical_path,
};
