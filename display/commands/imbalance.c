/* How unevenly ranks, hosts or threads share the work, and in which functions. */
#include <math.h>

#include "display/analysis/group/imbalance.h"
#include "display/analysis/group/keys.h"
#include "display/commands/command.h"

static const char *const key_names[] = { "rank", "host", "experiment", "process", "thread", NULL };
static const MxGroupKey *const keys[] = { &mx_group_by_rank, &mx_group_by_host,
					  &mx_group_by_experiment, &mx_group_by_process,
					  &mx_group_by_whole_thread };

typedef struct {
	const MxAnalysis *analysis;
	const MxImbalance *imbalance;
	const char *key;
	char *metric;
	MxColumnType type;
} ImbalanceReport;

static bool has_ranks(const MxProfile *profile)
{
	for (guint i = 0; i < profile->experiments->len; i++)
		if (((MxExperiment *)profile->experiments->pdata[i])->manifest->rank >= 0)
			return true;
	return false;
}

static const MxGroupKey *choose_key(MxCall *call, GError **error)
{
	const MxProfile *profile = call->analysis->profile;

	if (call->arguments[0]) {
		int key = mx_choice_find(key_names, call->arguments[0], error);

		return key < 0 ? NULL : keys[key];
	}
	if (profile->experiments->len > 1)
		return has_ranks(profile) ? &mx_group_by_rank : &mx_group_by_experiment;
	return profile->processes->len > 1 ? &mx_group_by_process : &mx_group_by_whole_thread;
}

static int64_t work_of(const MxGroupWork *share)
{
	return share->total - share->in_mpi;
}

static int compare_shares(const void *a, const void *b)
{
	return (work_of(a) < work_of(b)) - (work_of(a) > work_of(b));
}

static void add_verdict(MxTable *table, const ImbalanceReport *report, const MxGroupWork *most,
			double mean)
{
	double ratio = (double)work_of(most) / mean;

	if (report->imbalance->shares->len < 2)
		mx_table_add_preamble(table, "There is only one %s.", report->key);
	else if (mean > 0)
		mx_table_add_preamble(table,
				      "%s does %.2f times the mean work. An even spread would take "
				      "%.0f%% off it.",
				      most->group->name, ratio, 100 * (1 - 1 / ratio));
}

static MxTable *list_shares(const ImbalanceReport *report)
{
	g_autoptr(GArray) shares = g_array_copy(report->imbalance->shares);
	MxTable *table = mx_table_new(MX_LAYOUT_METRICS);
	bool has_mpi = false;
	double mean = 0;

	g_array_sort(shares, compare_shares);
	for (guint i = 0; i < shares->len; i++) {
		mean += (double)work_of(&g_array_index(shares, MxGroupWork, i)) / shares->len;
		has_mpi |= g_array_index(shares, MxGroupWork, i).in_mpi > 0;
	}

	const MxColumn columns[] = {
		{ .key = "total", .heading = has_mpi ? "Total" : NULL, .type = report->type },
		{ .key = "mpi", .heading = has_mpi ? "In MPI" : NULL, .type = report->type },
		{ .key = "work", .heading = "Work", .type = report->type },
		{ .key = "ratio", .heading = "Times the mean", .type = MX_COLUMN_REAL },
		{ .key = "name", .heading = "Name" },
	};

	mx_table_set_title(table, "Imbalance by %s: %s", report->key, report->metric);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	if (shares->len)
		add_verdict(table, report, &g_array_index(shares, MxGroupWork, 0), mean);
	for (guint i = 0; i < MIN(shares->len, report->analysis->limit ?: G_MAXUINT); i++) {
		const MxGroupWork *share = &g_array_index(shares, MxGroupWork, i);

		mx_table_add_row(table, NULL);
		mx_table_add_number(table, share->total);
		mx_table_add_number(table, share->in_mpi);
		mx_table_add_number(table, work_of(share));
		mx_table_add_real(table, mean > 0 ? (double)work_of(share) / mean : NAN);
		mx_table_add_text(table, share->group->name);
	}
	return table;
}

static void list_functions(MxTable *table, const ImbalanceReport *report)
{
	const GArray *functions = report->imbalance->functions;
	const MxColumn columns[] = {
		{ .key = "excess", .heading = "Most over mean", .type = report->type },
		{ .key = "least", .heading = "Least", .type = report->type },
		{ .key = "mean", .heading = "Mean", .type = report->type },
		{ .key = "most", .heading = "Most", .type = report->type },
		{ .key = "most_in", .heading = "Most in" },
		{ .key = "name", .heading = "Name" },
	};

	mx_table_set_title(table, "Functions outside MPI, the least even first");
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < MIN(functions->len, report->analysis->limit ?: G_MAXUINT); i++) {
		const MxFunctionImbalance *range =
			&g_array_index(functions, MxFunctionImbalance, i);
		g_autofree char *name =
			mx_analysis_function_name(report->analysis, range->function);

		mx_table_add_row(table, NULL);
		mx_table_add_number(table, range->most - range->mean);
		mx_table_add_number(table, range->least);
		mx_table_add_number(table, range->mean);
		mx_table_add_number(table, range->most);
		mx_table_add_text(table, range->most_in->name);
		mx_table_add_text(table, name);
	}
}

static MxTable *report_imbalance(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	const MxGroupKey *key = choose_key(call, error);
	g_autoptr(MxGrouping) grouping = key ? mx_grouping_new(analysis, key, error) : NULL;
	MxMetric metric = { .kind = MX_METRIC_EVENT };

	if (mx_metric_is_measured(&analysis->sort)) {
		metric.event = analysis->sort.event;
		metric.flavour = analysis->sort.flavour;
	}

	g_autoptr(MxImbalance) imbalance =
		grouping ? mx_imbalance_query(grouping, &metric, error) : NULL;

	if (!imbalance)
		return NULL;

	g_autofree char *title = mx_metric_title(analysis->profile, &metric);
	bool is_time = mx_event_is_time(analysis->profile->events->pdata[metric.event]);
	ImbalanceReport report = { analysis, imbalance, key->name, title,
				   is_time ? MX_COLUMN_SECONDS : MX_COLUMN_INTEGER };
	MxTable *table = list_shares(&report);

	list_functions(mx_table_add_section(table, "functions", MX_LAYOUT_METRICS), &report);
	return table;
}

const MxCommand mx_command_imbalance = {
	.name = "imbalance",
	.usage = "[rank|host|experiment|process|thread]",
	.help = "Show how unevenly the work is shared, and in which functions",
	.choices = key_names,
	.flags = MX_COMMAND_PER_SIDE,
	.report = report_imbalance,
};
