/* Turns the chunks of some segments into samples. Any thread can do it. */
#pragma once

#include "display/load/index.h"

/** Unsigned 64 bits could overflow. */
typedef unsigned __int128 MxWideSum;

/** Neighbouring segments of one stream, and what has been found in them. */
typedef struct {
	MxSampleStream *stream;
	MxSegment *segments;
	guint count;
	size_t records;

	MxSample *samples; /* of all the segments, each one's in order of time; owned */
	size_t sample_count;
	uint64_t sample_records, nonsense, dangling, damaged_bytes;
	int64_t duration;
	int16_t last_cpu;
	MxWideSum totals[MX_MAX_EVENTS];
} MxDecodeJob;

/**
 * Fills the second half of @job, and the `count` and `switches` of segments that were not read
 * before. @buffer is scratch space. Fails if the file is no longer as it was indexed.
 */
bool mx_decode_job_run(MxDecodeJob *job, MxReader *reader, GByteArray *buffer, GError **error);
