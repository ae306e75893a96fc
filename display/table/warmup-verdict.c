#include "display/table/warmup-verdict.h"

#include "common/base/units.h"
#include "display/analysis/row-names.h"
#include "display/table/history.h"

#define DEFAULT_LATE_METHODS 5

static char *state_outcome(const MxVerdict *verdict)
{
	if (!verdict->compiled && !verdict->compiling)
		return g_strdup("No method was compiled, so there was no warm-up.");
	if (verdict->steady == MX_NEVER)
		return g_strdup_printf("No steady state was reached in %.3f s of CPU time.",
				       mx_seconds(verdict->total));
	if (!verdict->before)
		return g_strdup_printf("Steady from the first sample, at %.3f s.",
				       mx_seconds(verdict->steady));
	return g_strdup_printf("Steady from %.3f s, after %.3f s of CPU time.",
			       mx_seconds(verdict->steady), mx_seconds(verdict->before));
}

static void add_verdict(MxTable *table, const MxVerdict *verdict, const char *whose)
{
	g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *outcome = state_outcome(verdict);
	double percent = 100.0 / (double)verdict->total;

	g_ptr_array_add(lines, g_strconcat(whose, outcome, NULL));
	if (verdict->until != MX_NEVER)
		g_ptr_array_add(
			lines,
			g_strdup_printf(
				"At %.3f s warm-up set in again, and the run ended before it did.",
				mx_seconds(verdict->until)));
	if (verdict->compiled || verdict->compiling)
		g_ptr_array_add(
			lines,
			g_strdup_printf("Compiling took %.3f s of CPU time (%.1f%%), and code "
					"below its final tier %.3f s (%.1f%%).",
					mx_seconds(verdict->compiling),
					(double)verdict->compiling * percent,
					mx_seconds(verdict->below_final),
					(double)verdict->below_final * percent));
	mx_table_add_row(table, NULL);
	mx_table_add_number(table, verdict->process->experiment->number);
	mx_table_add_number(table, verdict->process->info.pid);
	mx_table_add_number(table, verdict->steady);
	mx_table_add_number(table, verdict->until);
	mx_table_add_number(table, verdict->before);
	mx_table_add_number(table, verdict->compiling);
	mx_table_add_number(table, verdict->below_final);
	mx_table_add_lines(table, lines);
}

static void add_verdicts(MxTable *table, const MxProfile *profile, const GArray *verdicts)
{
	static const MxColumn columns[] = {
		{ .key = "expid", .type = MX_COLUMN_INTEGER },
		{ .key = "pid", .type = MX_COLUMN_INTEGER },
		{ .key = "steady", .type = MX_COLUMN_SECONDS },
		{ .key = "relapse", .type = MX_COLUMN_SECONDS },
		{ .key = "cpu_until_steady", .type = MX_COLUMN_SECONDS },
		{ .key = "compile_cpu", .type = MX_COLUMN_SECONDS },
		{ .key = "below_final_cpu", .type = MX_COLUMN_SECONDS },
		{ .key = "text", .heading = "", .type = MX_COLUMN_LINES },
	};

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < verdicts->len; i++) {
		const MxVerdict *verdict = &g_array_index(verdicts, MxVerdict, i);
		g_autofree char *process = mx_process_row_name(profile, verdict->process);
		g_autofree char *whose = g_strconcat(process, ": ", NULL);

		add_verdict(table, verdict, verdicts->len > 1 ? whose : "");
	}
}

static void add_late(MxTable *table, const MxAnalysis *analysis, const GArray *late)
{
	static const MxColumn columns[] = {
		{ .key = "interpreter", .heading = "Interp", .type = MX_COLUMN_SECONDS },
		{ .key = "c1", .heading = "C1", .type = MX_COLUMN_SECONDS },
		{ .key = "tier", .heading = "Final tier", .type = MX_COLUMN_INTEGER },
		{ .key = "reached", .heading = "Reached", .type = MX_COLUMN_SECONDS },
		{ .key = "name", .heading = "Name" },
	};

	mx_table_set_title(table, "Methods with the most CPU time below their final tier");
	mx_history_add_process_columns(table, analysis->profile);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < MIN(late->len, analysis->limit ?: DEFAULT_LATE_METHODS); i++) {
		const MxLateMethod *method = &g_array_index(late, MxLateMethod, i);

		mx_table_add_row(table, NULL);
		mx_history_add_process(table, method->process);
		mx_table_add_number(table, method->interpreted);
		mx_table_add_number(table, method->compiled);
		mx_table_add_number(table, method->final_tier);
		mx_table_add_number(table, method->reached);
		mx_history_add_method(table, analysis, method->method);
	}
}

void mx_warmup_add_verdict(MxTable *table, const MxAnalysis *analysis, const MxWarmup *warmup)
{
	add_verdicts(mx_table_add_section(table, "verdict", MX_LAYOUT_RECORDS), analysis->profile,
		     warmup->verdicts);
	add_late(mx_table_add_section(table, "late", MX_LAYOUT_LIST), analysis, warmup->late);
}
