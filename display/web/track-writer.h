/* Packs entries that are in order of time for each thread, as page/tracks.js reads them. */
#pragma once

#include <jansson.h>

#include "display/model/profile.h"

enum {
	MX_TRACK_GAPS,
	MX_TRACK_WEIGHTS,
	MX_TRACK_CLASSES, /* the event and the work */
	MX_TRACK_STACKS,  /* which the caller fills, or leaves empty */
	MX_TRACK_COLUMNS,
};

typedef struct {
	GString *columns[MX_TRACK_COLUMNS];
	json_t *tracks;
	/* Of the track that is being written. */
	size_t count;
	int64_t time;
} MxTrackWriter;

MxTrackWriter mx_track_writer_new(void);

void mx_track_writer_add(MxTrackWriter *writer, int64_t time, int64_t weight, unsigned class);

/** Makes a track of the entries since the last, if there are any. A NULL @thread is all. */
void mx_track_writer_end(MxTrackWriter *writer, const MxThread *thread, unsigned side);

/** @grain is the length of the spans that entries are sums of, or 0. */
json_t *mx_track_writer_pack(const MxTrackWriter *writer, int64_t grain, bool thorough);

void mx_track_writer_clear(MxTrackWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxTrackWriter, mx_track_writer_clear)
