/* The commands that choose samples. Each replaces only its own earlier choice. */
#include "display/analysis/group/indexes.h"
#include "display/analysis/phases.h"
#include "display/analysis/select/ranges.h"
#include "display/analysis/select/spans.h"
#include "display/analysis/select/times.h"
#include "display/commands/command.h"
#include "display/filter/pattern.h"
#include "display/query/marks.h"

typedef struct {
	MxCondition *(*parse)(MxCall *call, const char *text, GError **error);
	const MxSelectable *numbered;
} Selector;

static bool refuse(MxCondition *condition, G_GNUC_UNUSED MxAnalysis *analysis, GError **error)
{
	return mx_fail(error, MX_ERROR_USAGE,
		       "the last '%s' failed; give it again, or lift it with '%s all'",
		       condition->owner, condition->owner);
}

static bool run_select(MxCall *call, GError **error)
{
	const Selector *selector = call->command->data;
	const char *text = call->arguments[0];
	bool lifted = !g_ascii_strcasecmp(text, "all");
	MxCondition *condition = lifted ? NULL : selector->parse(call, text, error);
	bool done = lifted || condition;

	/* At the prompt, a report that follows must not pass for one under the failed selection. */
	if (!done) {
		condition = mx_condition_new(sizeof(*condition), "(failed)");
		condition->prepare = refuse;
	}
	if (condition)
		condition->chooses_times = call->command->flags & MX_COMMAND_OF_TIME;
	mx_analysis_select(call->analysis, call->command->name, condition);
	return done;
}

static MxCondition *parse_filter(MxCall *call, const char *text, GError **error)
{
	return mx_filter_parse(mx_indexes(call->analysis), text, &call->fault, error);
}

static MxCondition *parse_times(MxCall *call, const char *text, GError **error)
{
	return mx_time_range_parse(call->analysis, text, &call->fault, error);
}

static MxCondition *parse_stacks(G_GNUC_UNUSED MxCall *call, const char *text, GError **error)
{
	return mx_filter_search_stacks(text, error);
}

static MxCondition *parse_numbers(MxCall *call, const char *text, GError **error)
{
	const Selector *selector = call->command->data;

	return mx_ranges_parse(call->analysis, selector->numbered, text, &call->fault, error);
}

static MxCondition *parse_threads(MxCall *call, const char *text, GError **error)
{
	if (*text != '/')
		return parse_numbers(call, text, error);

	g_autofree char *regex = mx_pattern_between_slashes(text, &call->fault, error);
	MxCondition *condition = regex ? mx_filter_search_threads(regex, error) : NULL;

	if (condition) {
		g_free(condition->text);
		condition->text = g_strdup(text);
	}
	return condition;
}

static MxCondition *parse_cpus(MxCall *call, const char *text, GError **error)
{
	MxCondition *condition = parse_numbers(call, text, error);

	if (condition)
		mx_analysis_warn(call->analysis,
				 "cpu_select leaves out <Unsampled> time, whose CPU is not known");
	return condition;
}

static MxCondition *parse_phases(MxCall *call, const char *text, GError **error)
{
	return mx_phases_find(call->analysis, error) ? parse_numbers(call, text, error) : NULL;
}

static MxCondition *parse_mark(MxCall *call, const char *text, GError **error)
{
	return mx_mark_condition(call->analysis, text, error);
}

static MxCondition *parse_spans(MxCall *call, const char *text, GError **error)
{
	return mx_span_selection_parse(call->analysis, text, &call->fault, error);
}

#define SELECTION(traits)                                                                          \
	.flags = MX_COMMAND_REST | MX_COMMAND_SELECTS | (traits), .run = run_select

const MxCommand mx_command_filters = {
	.section = "Selections",
	.name = "filters",
	.usage = "EXPRESSION|all",
	.help = "Select the samples for which an expression is true",
	.completion = MX_COMPLETE_EXPRESSION,
	.data = &(const Selector){ .parse = parse_filter },
	SELECTION(0),
};

const MxCommand mx_command_time_select = {
	.name = "time_select",
	.usage = "FROM-TO|all",
	.help = "Select a span of time, such as 2s-3.5s or 2s-; a JVM's steady- or -steady",
	.data = &(const Selector){ .parse = parse_times },
	SELECTION(MX_COMMAND_OF_TIME),
};

const MxCommand mx_command_stack_select = {
	.name = "stack_select",
	.usage = "REGEX|all",
	.help = "Select the stacks with a match in some function's name",
	.completion = MX_COMPLETE_FUNCTION,
	.data = &(const Selector){ .parse = parse_stacks },
	SELECTION(0),
};

const MxCommand mx_command_thread_select = {
	.name = "thread_select",
	.usage = "LIST|/REGEX/",
	.help = "Select threads by number, as in all, 2-3, 1,4 or 1:1+2:1, or by name",
	.data = &(const Selector){ parse_threads, &mx_selectable_threads },
	SELECTION(MX_COMMAND_NUMBERED),
};

const MxCommand mx_command_lwp_select = {
	.name = "lwp_select",
	.usage = "LIST",
	.help = "Select kernel threads, which have the numbers of their threads",
	.data = &(const Selector){ parse_numbers, &mx_selectable_lwps },
	SELECTION(MX_COMMAND_NUMBERED),
};

const MxCommand mx_command_cpu_select = {
	.name = "cpu_select",
	.usage = "LIST",
	.help = "Select CPUs",
	.data = &(const Selector){ parse_cpus, &mx_selectable_cpus },
	SELECTION(MX_COMMAND_NUMBERED),
};

const MxCommand mx_command_sample_select = {
	.name = "sample_select",
	.usage = "LIST",
	.help = "Select the periods that 'samples' shows",
	.data = &(const Selector){ parse_numbers, &mx_selectable_periods },
	SELECTION(MX_COMMAND_NUMBERED | MX_COMMAND_OF_TIME),
};

const MxCommand mx_command_phase_select = {
	.name = "phase_select",
	.usage = "LIST",
	.help = "Select the phases that 'phases' shows",
	.data = &(const Selector){ parse_phases, &mx_selectable_phases },
	SELECTION(MX_COMMAND_NUMBERED | MX_COMMAND_OF_TIME),
};

const MxCommand mx_command_mark_select = {
	.name = "mark_select",
	.usage = "NAME|all",
	.help = "Select the time from each mark with a name to the next mark",
	.data = &(const Selector){ .parse = parse_mark },
	SELECTION(MX_COMMAND_OF_TIME),
};

const MxCommand mx_command_span_select = {
	.name = "span_select",
	.usage = "SPANS|all",
	.help = "Select what threads did in some spans: NAME, NAME > 50ms or NAME < 1ms",
	.data = &(const Selector){ .parse = parse_spans },
	SELECTION(0),
};
