#include "display/table/export/tracks.h"

#include "display/table/export/metadata.h"

typedef struct {
	const MxProfile *profile;
	MxView *view;
	unsigned event;
	GArray *tracks;
} Gathering;

static uint32_t gather(const MxThread *thread, const MxSample *sample, MxTree *paths, void *context,
		       GError **error)
{
	const Gathering *self = context;
	GArray *tracks = self->tracks;

	if (!mx_event_includes(self->profile, self->event, sample) || sample->weight <= 0)
		return mx_tree_child(paths, 0, 0);

	MxTrackSample kept = { sample->time, sample->weight,
			       mx_view_map(self->view, sample->stack, error) };

	if (!kept.stack)
		return 0;
	if (!tracks->len || g_array_index(tracks, MxTrack, tracks->len - 1).thread != thread) {
		MxTrack track = { thread, g_array_new(FALSE, FALSE, sizeof(MxTrackSample)), 0 };

		g_array_append_val(tracks, track);
	}
	MxTrack *track = &g_array_index(tracks, MxTrack, tracks->len - 1);

	g_array_append_val(track->samples, kept);
	track->total += kept.weight;
	return mx_tree_child(paths, 0, 0);
}

/* A view also holds the stacks of earlier selections, which an export must not give away. */
static void keep_used_stacks(MxTracks *self, const MxTree *shown, guint function_count)
{
	g_autofree uint32_t *stacks = g_new0(uint32_t, shown->count);
	g_autofree uint32_t *items = g_new0(uint32_t, function_count); /* each one more */

	for (guint i = 0; i < self->tracks->len; i++)
		for (guint j = 0; j < mx_track(self, i)->samples->len; j++)
			for (uint32_t at = mx_track_sample(mx_track(self, i), j)->stack;
			     at && !stacks[at]; at = shown->nodes[at].parent)
				stacks[at] = true;
	for (uint32_t at = 1; at < shown->count; at++) {
		MxNode node = shown->nodes[at];

		if (!stacks[at])
			continue;
		if (!items[node.item])
			items[node.item] = g_array_append_val(self->functions, node.item)->len;
		stacks[at] = mx_tree_child(self->stacks, stacks[node.parent], items[node.item] - 1);
	}
	for (guint i = 0; i < self->tracks->len; i++) {
		GArray *samples = mx_track(self, i)->samples;

		for (guint j = 0; j < samples->len; j++) {
			MxTrackSample *sample = &g_array_index(samples, MxTrackSample, j);

			sample->stack = stacks[sample->stack];
		}
	}
}

MxTracks *mx_tracks_new(MxAnalysis *analysis, GError **error)
{
	g_autoptr(MxTracks) self = g_new(MxTracks, 1);

	*self = (MxTracks){ g_array_new(FALSE, FALSE, sizeof(MxTrack)), mx_tree_new(),
			    g_array_new(FALSE, FALSE, sizeof(uint32_t)) };

	Gathering gathering = { analysis->profile, mx_analysis_view(analysis, analysis->mode),
				mx_export_event(analysis), self->tracks };
	g_autoptr(MxTally) totals = mx_query_paths(analysis, gather, &gathering, error);

	if (!totals)
		return NULL;
	if (!self->tracks->len) {
		mx_fail(error, MX_ERROR_USAGE,
			"the selection has no %s, and a file without threads would not open",
			mx_export_event_type(analysis)->title);
		return NULL;
	}
	keep_used_stacks(self, mx_view_tree(gathering.view),
			 analysis->profile->catalog->functions->len);
	return g_steal_pointer(&self);
}

guint mx_tracks_busiest(const MxTracks *tracks)
{
	guint busiest = 0;

	for (guint i = 1; i < tracks->tracks->len; i++)
		if (mx_track(tracks, i)->total > mx_track(tracks, busiest)->total)
			busiest = i;
	return busiest;
}

void mx_tracks_free(MxTracks *tracks)
{
	for (guint i = 0; i < tracks->tracks->len; i++)
		g_array_unref(mx_track(tracks, i)->samples);
	g_array_unref(tracks->tracks);
	g_array_unref(tracks->functions);
	mx_tree_free(tracks->stacks);
	g_free(tracks);
}
