#include "display/commands/gil.h"

bool mx_gil_applies(const MxProfile *profile)
{
	for (guint i = 0; i < profile->processes->len; i++)
		if (((MxProcess *)profile->processes->pdata[i])->is_python)
			return mx_profile_cpu_event(profile) < MX_MAX_EVENTS;
	return false;
}

static uint32_t path_of_holder(const MxThread *thread, const MxSample *sample, MxTree *paths,
			       void *level, GError **failure)
{
	const MxGroup *group = sample->gil ? mx_level_find(level, thread, sample, failure) : NULL;

	return mx_tree_child(paths, 0, group ? group->item + 1 : 0);
}

bool mx_gil_query(MxLevel *level, GArray *extras, GError **error)
{
	g_autoptr(MxTally) tally = mx_query_paths(level->analysis, path_of_holder, level, error);
	unsigned event = mx_profile_cpu_event(level->analysis->profile);
	MxExtra gil = mx_extra_append(
		extras, level, (MxColumn){ "gil", "GIL Held", MX_COLUMN_SECONDS, .percent = true });

	for (uint32_t node = 1; tally && node < tally->count; node++)
		for (unsigned side = 0; tally->nodes[node].item && side < gil.sides; side++)
			mx_extra_add(&gil, tally->nodes[node].item - 1, side,
				     mx_tally_own(tally, node)[mx_tally_index(tally, side, event)]);
	return tally;
}
