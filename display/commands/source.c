/* The reports `source` and `disasm`. */
#include <string.h>

#include "display/commands/lookup.h"
#include "display/commands/object.h"
#include "display/table/code/code.h"

/* The functions or else the files that the arguments name, whatever is selected. */
static MxCodeChoice *find_choice(MxCall *call, GError **error)
{
	const char *name = call->arguments[0];
	g_autoptr(MxCodeChoice) choice = mx_code_choice_new();
	g_autoptr(GError) unknown = NULL;
	g_autoptr(GArray) functions =
		mx_call_find_functions(call, name, call->arguments[1], &unknown);

	for (guint i = 0; functions && i < functions->len; i++)
		mx_code_choice_add(choice, g_array_index(functions, uint32_t, i));
	if (functions)
		return g_steal_pointer(&choice);
	if (call->fault == name && !mx_code_choice_add_file(choice, call->analysis, name, error))
		return NULL;
	if (!choice->functions->len) {
		if (call->fault == name && strchr(name, '.'))
			g_prefix_error(&unknown,
				       "no samples are in a source file of that name, and ");
		g_propagate_error(error, g_steal_pointer(&unknown));
		return NULL;
	}
	return g_steal_pointer(&choice);
}

static MxTable *report_source(MxCall *call, GError **error)
{
	g_autoptr(MxCodeChoice) choice = find_choice(call, error);

	return choice ? mx_annotate_source(call->analysis, choice, error) : NULL;
}

static MxTable *report_disasm(MxCall *call, GError **error)
{
	g_autoptr(MxCodeChoice) choice = find_choice(call, error);

	return choice ? mx_annotate_instructions(call->analysis, choice, error) : NULL;
}

const MxCommand mx_command_source = {
	.name = "source",
	.alias = "src",
	.usage = "FUNCTION|FILE [N]",
	.help = "Show the source with the metrics of each line",
	.completion = MX_COMPLETE_FUNCTION,
	.in_src = &mx_src_source,
	.report = report_source,
};

const MxCommand mx_command_disasm = {
	.name = "disasm",
	.usage = "FUNCTION|FILE [N]",
	.help = "Show the instructions with their metrics, between their source lines",
	.completion = MX_COMPLETE_FUNCTION,
	.in_src = &mx_src_disasm,
	.report = report_disasm,
};
