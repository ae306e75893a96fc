/*
 * The stored index of a long stream of samples, which spares a reader the headers of its chunks. It
 * is derived data: without it, or with one that does not fit, the reader lists those headers.
 */
#pragma once

#include <sys/stat.h>

#include "common/format/reader.h"

/** An experiment with no more samples is listed in no time, and so is a stream of fewer chunks. */
#define MX_FEW_SAMPLES (1 << 20)
#define MX_FEW_CHUNKS 64
#define MX_SEGMENT_RECORDS 128

/** Whether a segment of that @size and so many @records takes in the next chunk. */
static inline bool mx_segment_has_room(uint64_t size, uint64_t records, uint64_t wanted_records)
{
	return records < wanted_records && size < (64 << 10);
}

/** The checksum of the headers of a segment, up to @header. */
static inline uint32_t mx_segment_checksum(uint32_t before, const MxChunkHeader *header)
{
	return before * 31 + header->header_crc;
}

/** Indexes the streams of at least so many @chunks in the finished experiment, if it can. */
void mx_index_store(const char *directory, size_t chunks);

/**
 * The segments (MxSegmentRecord) that make up the stream at @path from end to end, with sizes and
 * counts that are possible; or NULL. Fills @status with the stream's.
 */
GArray *mx_index_read(MxReader *reader, const char *path, struct stat *status);
