/* The selected samples of each thread in order of time, for formats that show time. */
#pragma once

#include "display/query/query.h"

typedef struct {
	int64_t time;
	int64_t weight; /* above 0 */
	uint32_t stack;
} MxTrackSample;

typedef struct {
	const MxThread *thread;
	GArray *samples; /* MxTrackSample; at least one */
	int64_t total;
} MxTrack;

typedef struct {
	GArray *tracks;    /* MxTrack, in the order of the profile's threads */
	MxTree *stacks;    /* only those of the samples; an item is an index into @functions */
	GArray *functions; /* uint32_t */
} MxTracks;

/** The samples of the exported event, with stacks as the current view mode shows them. */
MxTracks *mx_tracks_new(MxAnalysis *analysis, GError **error);

static inline const MxTrack *mx_track(const MxTracks *tracks, size_t index)
{
	return &g_array_index(tracks->tracks, MxTrack, index);
}

static inline const MxTrackSample *mx_track_sample(const MxTrack *track, size_t index)
{
	return &g_array_index(track->samples, MxTrackSample, index);
}

/** The index of the track with the largest total. */
guint mx_tracks_busiest(const MxTracks *tracks);

void mx_tracks_free(MxTracks *tracks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MxTracks, mx_tracks_free)
