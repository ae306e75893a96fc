#include "display/table/verdict.h"

#include "common/base/units.h"
#include "display/analysis/row-names.h"
#include "display/analysis/warmup/advice.h"
#include "display/analysis/warmup/late.h"
#include "display/analysis/warmup/steady.h"
#include "display/query/sides.h"
#include "display/table/format.h"
#include "display/table/history.h"
#include "display/table/runs.h"

#define DEFAULT_ROWS 5
#define TEXT_WIDTH 100
#define CAUSE_INDENT 11

#define ADD_LINE(lines, ...) g_ptr_array_add(lines, g_strdup_printf(__VA_ARGS__))

static char *state_outcome(const MxVerdict *verdict)
{
	if (!verdict->speed.name && !verdict->compiled && !verdict->compiling)
		return g_strdup("No method was compiled, so there was no warm-up.");
	if (!verdict->speed.name && verdict->java < MX_LEAST_PLATEAU)
		return g_strdup_printf("Only %.3f s went to the program's code, too little to show "
				       "a steady state.",
				       mx_seconds(verdict->java));
	if (verdict->steady.start == MX_NEVER)
		return g_strdup_printf("No steady state was reached in %.3f s of CPU time.",
				       mx_seconds(verdict->total));
	if (!verdict->before && !verdict->speed.name)
		return g_strdup_printf("Steady from the first sample, at %.3f s.",
				       mx_seconds(verdict->steady.start));
	return g_strdup_printf("Steady from %.3f s, after %.3f s of CPU time.",
			       mx_seconds(verdict->steady.start), mx_seconds(verdict->before));
}

static void add_speed_remarks(GPtrArray *lines, const MxVerdict *verdict)
{
	const MxSpeed *speed = &verdict->speed;

	ADD_LINE(lines, "That is by %zu spans '%s': the first took %s, and one %s %s.",
		 speed->count, speed->name, mx_format_duration(speed->first).text,
		 verdict->steady.start == MX_NEVER ? "at the end" : "since",
		 mx_format_duration(speed->final.duration).text);
	if (verdict->class == MX_SLOWDOWN)
		ADD_LINE(lines, "It is a slowdown: from %.3f s until %.3f s one took only %s.",
			 mx_seconds(speed->faster.start), mx_seconds(speed->faster.end),
			 mx_format_duration(speed->faster.duration).text);
	if (verdict->steady.end != MX_NEVER)
		ADD_LINE(lines, "From %.3f s one took %s, and the run ended soon after.",
			 mx_seconds(speed->after.start),
			 mx_format_duration(speed->after.duration).text);
	if (verdict->compiled && verdict->code_steady != MX_NEVER)
		ADD_LINE(lines, "Its code has been steady from %.3f s.",
			 mx_seconds(verdict->code_steady));
}

static void add_code_remarks(GPtrArray *lines, const MxVerdict *verdict)
{
	const MxPlateau *steady = &verdict->steady, *earlier = &verdict->earlier;

	if (steady->end != MX_NEVER)
		ADD_LINE(lines, "At %.3f s warm-up set in again, and the run ended before it did.",
			 mx_seconds(steady->end));
	if (verdict->class == MX_SLOWDOWN)
		ADD_LINE(lines,
			 "It was steady from %.3f s until a slowdown at %.3f s: %.0f%% of its time "
			 "since is a trap's effect.",
			 mx_seconds(earlier->start), mx_seconds(earlier->end),
			 100 * (double)steady->times.regressed / (double)steady->times.java);
	else if (earlier->start != MX_NEVER)
		ADD_LINE(lines,
			 "It had been steady before, from %.3f s until other code came at %.3f s.",
			 mx_seconds(earlier->start), mx_seconds(earlier->end));
}

static void add_remarks(GPtrArray *lines, const MxVerdict *verdict)
{
	const MxPlateau *steady = &verdict->steady;
	double percent = 100.0 / (double)MAX(verdict->total, 1);

	if (verdict->speed.name)
		add_speed_remarks(lines, verdict);
	else
		add_code_remarks(lines, verdict);
	if (verdict->class == MX_STUCK && verdict->compiled)
		ADD_LINE(lines,
			 "But it is stuck: %.0f%% of its Java time since stays below the top tier.",
			 100 * (double)steady->times.staying / (double)steady->times.java);
	if (verdict->compiled || verdict->compiling)
		ADD_LINE(
			lines,
			"Compiling took %.3f s of CPU time (%.1f%%), and code below its final tier "
			"%.3f s (%.1f%%).",
			mx_seconds(verdict->compiling), (double)verdict->compiling * percent,
			mx_seconds(verdict->below_final), (double)verdict->below_final * percent);
}

/* Of several runs, only the middle one is told in full. */
static bool is_told(const GArray *runs, const MxProcess *process)
{
	const MxRuns *own = mx_runs_of_group(runs, process->experiment->group);

	return !own || own->typical == process->experiment;
}

static void add_verdict(MxTable *table, const MxVerdict *verdict, const char *whose, bool in_full)
{
	g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *outcome = state_outcome(verdict);

	ADD_LINE(lines, "%s%s", whose, outcome);
	if (in_full)
		add_remarks(lines, verdict);
	mx_table_add_row(table, NULL);
	mx_history_add_process(table, verdict->process);
	mx_table_add_number(table, verdict->steady.start);
	mx_table_add_number(table, verdict->steady.end);
	mx_table_add_number(table, verdict->before);
	mx_table_add_number(table, verdict->compiling);
	mx_table_add_number(table, verdict->below_final);
	mx_table_add_lines(table, lines);
	mx_table_add_text(table, mx_verdict_class_names[verdict->class]);
	mx_table_add_number(table, verdict->earlier.start);
	mx_table_add_number(table, verdict->earlier.end);
	mx_table_add_number(table, verdict->steady.start == MX_NEVER
					   ? MX_NO_NUMBER
					   : verdict->steady.times.staying);
	mx_table_add_text(table, verdict->speed.name);
	mx_table_add_number(table,
			    verdict->speed.name ? verdict->speed.final.duration : MX_NO_NUMBER);
}

static void add_verdicts(MxTable *table, const MxProfile *profile, const GArray *verdicts,
			 const GArray *runs)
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
		{ .key = "class" },
		{ .key = "earlier", .type = MX_COLUMN_SECONDS },
		{ .key = "lost", .type = MX_COLUMN_SECONDS },
		{ .key = "below_top_cpu", .type = MX_COLUMN_SECONDS },
		{ .key = "span" },
		{ .key = "span_time", .type = MX_COLUMN_SECONDS },
	};

	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < verdicts->len; i++) {
		const MxVerdict *verdict = &g_array_index(verdicts, MxVerdict, i);
		g_autofree char *process = mx_process_row_name(profile, verdict->process);
		g_autofree char *whose = g_strconcat(process, ": ", NULL);

		add_verdict(table, verdict, verdicts->len > 1 ? whose : "",
			    is_told(runs, verdict->process));
	}
}

static void add_late(MxTable *table, const MxAnalysis *analysis, const GArray *late,
		     const GArray *runs)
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
	for (guint i = 0;
	     i < late->len && mx_table_has_room(table, analysis->limit ?: DEFAULT_ROWS); i++) {
		const MxLateMethod *method = &g_array_index(late, MxLateMethod, i);

		if (!is_told(runs, method->process))
			continue;
		mx_table_add_row(table, NULL);
		mx_history_add_process(table, method->process);
		mx_table_add_number(table, method->interpreted);
		mx_table_add_number(table, method->compiled);
		mx_table_add_number(table, method->final_tier);
		mx_table_add_number(table, method->reached);
		mx_history_add_method(table, analysis, method->method);
	}
}

/* The time, and beside it the words in lines that fit. It lasts as long as @table. */
static const char *lay_out_cause(MxTable *table, int64_t cpu, const char *words)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_auto(GStrv) parts = g_strsplit_set(words, " \n", -1);
	size_t line = 0;

	g_string_printf(text, "%*.3f s ", CAUSE_INDENT - 4, mx_seconds(cpu));
	for (char **word = parts; *word; word++) {
		if (word != parts && text->len - line + strlen(*word) >= TEXT_WIDTH) {
			line = text->len + 1;
			g_string_append_printf(text, "\n%*s", CAUSE_INDENT - 1, "");
		}
		g_string_append(g_string_append_c(text, ' '), *word);
	}
	return g_string_chunk_insert(table->strings, text->str);
}

static void add_cause(MxTable *table, const MxAnalysis *analysis, const MxJitHistory *history,
		      const MxCause *cause, bool names_process)
{
	g_autofree char *text = mx_cause_explain(analysis->profile, history, cause);
	g_autofree char *whose =
		names_process ? g_strdup_printf("PID %d: ", (int)cause->process->info.pid) : NULL;
	g_autofree char *words = g_strconcat(whose ?: "", text, NULL);

	mx_table_add_row(
		table, &(MxRowStyle){ .captions_above = lay_out_cause(table, cause->cpu, words) });
	mx_history_add_process(table, cause->process);
	mx_table_add_text(table, mx_cause_names[cause->kind]);
	mx_table_add_number(table, cause->time);
	mx_table_add_number(table, cause->cpu);
	mx_history_add_method(table, analysis, cause->method);
	mx_table_add_number(table, cause->line ?: MX_NO_NUMBER);
	mx_table_add_text(table, text);
}

static void add_causes(MxTable *table, const MxAnalysis *analysis, const MxJitHistory *history,
		       const GArray *causes, const GArray *runs, bool names_processes)
{
	static const MxColumn columns[] = {
		{ .key = "cause", .heading = "Cause" },
		{ .key = "time", .type = MX_COLUMN_SECONDS },
		{ .key = "cpu", .heading = "CPU", .type = MX_COLUMN_SECONDS },
		{ .key = "name" },
		{ .key = "line", .type = MX_COLUMN_INTEGER },
		{ .key = "text", .heading = "" },
	};

	mx_table_set_title(table, "Causes, by the CPU time that they cost");
	mx_history_add_process_columns(table, analysis->profile);
	mx_table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0;
	     i < causes->len && mx_table_has_room(table, analysis->limit ?: DEFAULT_ROWS); i++)
		if (is_told(runs, g_array_index(causes, MxCause, i).process))
			add_cause(table, analysis, history, &g_array_index(causes, MxCause, i),
				  names_processes);
}

/* The first group is the baseline, also while another is shown alone. */
static bool add_runs(MxTable *table, MxAnalysis *analysis, const MxJitHistory *history,
		     const GArray *runs, GError **error)
{
	g_autoptr(GArray) all = g_array_ref((GArray *)runs);

	if (!mx_runs_of_group(runs, 1)) {
		g_autoptr(GPtrArray) selection = mx_selection_across_groups(analysis);
		g_autoptr(GArray) verdicts =
			mx_verdicts_find_under(analysis, selection, history, error);

		if (!verdicts)
			return false;
		g_array_unref(all);
		all = mx_runs_find(analysis->profile, verdicts);
	}
	mx_runs_add_section(table, analysis->profile, runs, mx_runs_of_group(all, 1));
	return true;
}

static bool add_reasons(MxTable *table, MxAnalysis *analysis, MxJitHistory *history,
			const GArray *runs, bool names_processes, GError **error)
{
	g_autoptr(GArray) late = mx_late_methods(analysis, history, error);
	g_autoptr(GArray) causes = late ? mx_causes_find(analysis, history, error) : NULL;

	if (!causes)
		return false;
	add_late(mx_table_add_section(table, "late", MX_LAYOUT_LIST), analysis, late, runs);
	add_causes(mx_table_add_section(table, "causes", MX_LAYOUT_CAPTIONS), analysis, history,
		   causes, runs, names_processes);
	return true;
}

bool mx_verdict_add_sections(MxTable *table, MxAnalysis *analysis, MxJitHistory *history,
			     GError **error)
{
	g_autoptr(GArray) verdicts = mx_verdicts_find(analysis, history, error);

	if (!verdicts)
		return false;
	if (!history && !verdicts->len)
		return mx_fail(
			error, MX_ERROR_USAGE,
			"no HotSpot JVM was recorded, and too few spans are selected to judge by");

	g_autoptr(GArray) runs = mx_runs_find(analysis->profile, verdicts);

	add_verdicts(mx_table_add_section(table, "verdict", MX_LAYOUT_RECORDS), analysis->profile,
		     verdicts, runs);
	return (!runs->len || add_runs(table, analysis, history, runs, error)) &&
	       (!history || add_reasons(table, analysis, history, runs, verdicts->len > 1, error));
}
