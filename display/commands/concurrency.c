/* The report of how many threads ran at once. */
#include <math.h>

#include "display/analysis/waits/states.h"
#include "display/commands/command.h"

/** At @time a thread goes from one state to another. */
typedef struct {
	int64_t time;
	uint8_t left, entered;
} Edge;

typedef struct {
	int64_t elapsed;
	double runnable; /* the time of threads that waited for a CPU meanwhile */
} Degree;

static void add_edges(const MxThread *thread, const MxStateSpan *span, void *context)
{
	GArray *edges = ((GPtrArray *)context)->pdata[thread->process->experiment->number - 1];
	Edge *last = edges->len ? &g_array_index(edges, Edge, edges->len - 1) : NULL;

	if (last && last->time == span->from)
		last->entered = span->state;
	else
		g_array_append_vals(edges, &(Edge){ span->from, MX_THREAD_UNWATCHED, span->state },
				    1);
	g_array_append_vals(edges, &(Edge){ span->to, span->state, MX_THREAD_UNWATCHED }, 1);
}

static void sweep(GArray *edges, GArray *degrees)
{
	int64_t counts[MX_THREAD_UNWATCHED + 1] = { 0 };

	mx_times_sort(edges);
	for (guint i = 0; i + 1 < edges->len; i++) {
		const Edge *edge = &g_array_index(edges, Edge, i);
		int64_t length = edge[1].time - edge->time;

		counts[edge->left]--;
		counts[edge->entered]++;
		/* The count of the unwatched is that of the others, negated. */
		if (!length || !counts[MX_THREAD_UNWATCHED])
			continue;
		g_array_set_size(degrees, MAX(degrees->len, counts[MX_THREAD_RUNNING] + 1));

		Degree *degree = &g_array_index(degrees, Degree, counts[MX_THREAD_RUNNING]);

		degree->elapsed += length;
		degree->runnable += (double)length * (double)counts[MX_THREAD_RUNNABLE];
	}
}

static MxTable *list_degrees(const GArray *degrees)
{
	MxTable *table = mx_table_new(MX_LAYOUT_METRICS);
	const Degree *all = (Degree *)degrees->data;
	Degree total = { 0 };
	double running = 0;

	for (guint i = 0; i < degrees->len; i++) {
		total.elapsed += all[i].elapsed;
		total.runnable += all[i].runnable;
		running += (double)all[i].elapsed * i;
	}
	const MxColumn columns[] = {
		{ "elapsed", "Elapsed", MX_COLUMN_SECONDS, true, .total = total.elapsed },
		{ "runnable", "Threads Waiting for a CPU", .type = MX_COLUMN_REAL },
		{ .key = "name", .heading = "Threads Running" },
		{ .key = "running", .type = MX_COLUMN_REAL },
	};

	running = total.elapsed ? running / (double)total.elapsed : NAN;
	mx_table_set_title(table, "Threads running at once: %.2f on average",
			   total.elapsed ? running : 0);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i <= degrees->len; i++) {
		const Degree *degree = i ? &all[i - 1] : &total;

		mx_table_add_row(table, NULL);
		mx_table_add_number(table, degree->elapsed);
		mx_table_add_real(
			table, degree->elapsed ? degree->runnable / (double)degree->elapsed : NAN);
		if (i)
			mx_table_add_printf(table, "%u", i - 1);
		else
			mx_table_add_text(table, "<Total>");
		mx_table_add_real(table, i ? i - 1 : running);
	}
	return table;
}

static MxTable *report_concurrency(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	g_autoptr(GPtrArray) edges = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	g_autoptr(GArray) degrees = g_array_new(FALSE, TRUE, sizeof(Degree));

	while (edges->len < analysis->profile->experiments->len)
		g_ptr_array_add(edges, g_array_new(FALSE, FALSE, sizeof(Edge)));
	if (!mx_require_waits(analysis->profile, error) ||
	    !mx_states_scan(analysis, analysis->selection, add_edges, edges, error))
		return NULL;
	for (guint i = 0; i < edges->len; i++)
		sweep(edges->pdata[i], degrees);
	return list_degrees(degrees);
}

const MxCommand mx_command_concurrency = {
	.name = "concurrency",
	.help = "Show for how long each number of threads ran at once",
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_concurrency,
};
