/* The commands that say how sides are compared. */
#include "common/base/units.h"
#include "display/commands/command.h"

static const char *const modes[] = { [MX_COMPARE_OFF] = "off",
				     [MX_COMPARE_ON] = "on",
				     [MX_COMPARE_DELTA] = "delta",
				     [MX_COMPARE_RATIO] = "ratio",
				     NULL };

static void warn_of_unequal_groups(MxAnalysis *analysis)
{
	const MxProfile *profile = analysis->profile;
	g_autofree unsigned *sizes = g_new0(unsigned, profile->group_count + 1);

	for (guint i = 0; i < profile->experiments->len; i++)
		sizes[((MxExperiment *)profile->experiments->pdata[i])->group - 1]++;
	for (uint32_t i = 1; i < profile->group_count; i++)
		if (sizes[i] != sizes[0])
			mx_analysis_warn(analysis, "%s is the sum of %u experiments, and %s of %u",
					 (char *)profile->group_names->pdata[0], sizes[0],
					 (char *)profile->group_names->pdata[i], sizes[i]);
}

static bool set_compare(MxCall *call, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	int mode = mx_choice_find(modes, call->arguments[0], error);

	if (mode < 0)
		return false;
	if (mode != MX_COMPARE_OFF && analysis->compare == MX_COMPARE_OFF)
		warn_of_unequal_groups(analysis);
	analysis->compare = mode;
	return true;
}

const MxCommand mx_command_compare = {
	.name = "compare",
	.usage = "on|off|delta|ratio",
	.help = "Show experiments side by side, or how each differs from the first",
	.flags = MX_COMMAND_SETTING,
	.choices = modes,
	.run = set_compare,
};

static bool set_noise(MxCall *call, GError **error)
{
	static const MxUnit percent[] = { { "%", 10000 }, { NULL, 0 } };
	int64_t millionths = 0;

	if (!g_str_equal(call->arguments[0], "0") &&
	    !mx_parse_quantity(call->arguments[0], percent, &millionths))
		return mx_fail(error, MX_ERROR_USAGE, "expected a percentage, such as 5%%");
	call->analysis->noise = (double)millionths / 1e6;
	return true;
}

const MxCommand mx_command_noise = {
	.name = "noise",
	.usage = "PERCENT",
	.help = "Say by how much the machine's speed varies from run to run",
	.flags = MX_COMMAND_SETTING,
	.run = set_noise,
};
