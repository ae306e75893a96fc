#include "display/table/export/arguments.h"

#include "common/base/text.h"

static void *create_flag(G_GNUC_UNUSED MxAnalysis *analysis)
{
	return g_new0(bool, 1);
}

bool *mx_keeps_arguments(MxAnalysis *analysis)
{
	static const MxAttachment attachment = { create_flag, g_free, .is_setting = true };

	return mx_analysis_attached(analysis, &attachment);
}

/* Those of `sh -c` or `env` are the children's, so the program's own are left out too. */
char *mx_shared_command_line(MxAnalysis *analysis)
{
	const MxExperiment *first = analysis->profile->experiments->pdata[0];
	const char *const *command = (const char *const *)first->manifest->command;
	g_auto(GStrv) bare = mx_text_without_arguments(command);

	return mx_text_command_line(*mx_keeps_arguments(analysis) ? command
								  : (const char *const *)bare);
}

void mx_forget_arguments(MxAnalysis *analysis)
{
	const GPtrArray *experiments = analysis->profile->experiments;

	for (guint i = 0; !*mx_keeps_arguments(analysis) && i < experiments->len; i++) {
		MxManifest *manifest = ((MxExperiment *)experiments->pdata[i])->manifest;
		g_auto(GStrv) command = manifest->command;

		manifest->command = mx_text_without_arguments((const char *const *)command);
	}
}
