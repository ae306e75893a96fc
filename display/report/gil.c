#include "display/report/gil.h"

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

int64_t *mx_gil_query(MxLevel *level, GError **error)
{
	g_autoptr(MxTally) tally = mx_query_paths(level->analysis, path_of_holder, level, error);
	unsigned event = mx_profile_cpu_event(level->analysis->profile);

	if (!tally)
		return NULL;

	size_t sides = tally->sides.count;
	int64_t *times = g_new0(int64_t, (level->groups->len + 1) * sides);

	for (uint32_t node = 1; node < tally->count; node++) {
		for (unsigned side = 0; tally->nodes[node].item && side < sides; side++) {
			int64_t time =
				mx_tally_own(tally, node)[mx_tally_index(tally, side, event)];

			times[tally->nodes[node].item * sides + side] = time;
			times[side] += time;
		}
	}
	return times;
}

void mx_gil_add_columns(MxListing *listing, const int64_t *times)
{
	const GPtrArray *sides = listing->table->sides;

	for (unsigned side = 0; side < listing->tally->sides.count; side++) {
		g_autofree char *key = sides->len ? g_strdup_printf("gil.%u", side + 1) : NULL;
		MxColumn column = {
			.key = key ?: "gil",
			.heading = "GIL Held",
			.type = MX_COLUMN_SECONDS,
			.percent = true,
			.total = times[side],
			.side = sides->len ? sides->pdata[side] : NULL,
		};

		mx_listing_insert_column(listing, &column);
	}
}

void mx_gil_add_cells(MxListing *listing, const int64_t *times, const MxGroup *group)
{
	size_t sides = listing->tally->sides.count;

	for (size_t side = 0; side < sides; side++)
		mx_table_add_number(listing->table,
				    times[(group ? group->item + 1 : 0) * sides + side]);
}
