/*
 * Where each thread's samples are, and of what times. It is made on opening, from a stream's stored
 * index or else from the checksummed headers of its chunks.
 */
#pragma once

#include "common/format/index.h"
#include "display/load/loader.h"

/** Consecutive chunks of a stream, which are decoded together. Segments may overlap in time. */
typedef struct {
	int64_t latest;      /* time in this one or any before */
	int64_t first, last; /* of its own records */
	int64_t horizon;     /* the earliest time in any after it */
	uint64_t offset;
	uint32_t size;
	uint32_t records;
	uint32_t checksum; /* of its headers, which tells if the file has been replaced */

	/* The rest is the decoder's. */
	uint32_t count; /* of its samples, once it is read */
	bool is_read;
	const MxSample *cached; /* or NULL */
	GArray *switches;       /* MxSwitch, until the stream has them; or NULL */
} MxSegment;

/** One thread's file. */
struct MxSampleStream {
	MxLoader *loader;
	MxThread *thread;
	const MxProcessIds *ids;
	char *file;     /* relative to the experiment */
	bool declared;  /* the process has a record of the thread */
	bool has_index; /* beside it */

	GArray *segments; /* MxSegment */
	/* For the next of many slices: the segment of the last, and the gap in samples after it. */
	guint resume;
	int64_t quiet_after, quiet_before;
	GByteArray *copy; /* of the whole file, or empty */
	GArray *switches; /* MxSwitch, once they are asked for; or NULL */
	/* When the file had last been changed, if its index is a stored one. Otherwise zeros. */
	struct timespec changed;
	MxStreamHealth health;
	uint64_t dropped_records; /* in chunks from before the cut of a size limit */
	int64_t duration;
	bool has_odd_times; /* a header's range is empty or impossible */
	GError *problem;    /* why the file can't be read */
};

/** Adds the stream @file, which it takes, of @thread to those of @loader. */
void mx_sample_stream_add(MxLoader *loader, MxThread *thread, const MxProcessIds *ids, char *file,
			  bool declared);

/** Lists the segments. It changes nothing but @stream, so several can be indexed at once. */
void mx_sample_stream_index(MxSampleStream *stream, MxReader *reader);

/** Adds what the index tells to the experiment's counts, duration and losses. */
void mx_sample_stream_count(const MxSampleStream *stream);

/** The next segment of @thread that has times from @first to @last, or NULL. @after may be too. */
MxSegment *mx_segment_next(const MxThread *thread, const MxSegment *after, int64_t first,
			   int64_t last);

void mx_sample_stream_free(MxSampleStream *stream);
