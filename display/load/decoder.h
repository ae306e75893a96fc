/*
 * Gives the samples of segments, for display/query/scan.h. It decodes them on all CPUs, a few
 * megabytes at a time, and keeps in the profile those that are likely to be needed again.
 */
#pragma once

#include "common/base/worker_pool.h"
#include "display/load/index.h"

#define MX_MAX_CACHED_SAMPLES (1 << 24)

/** Is given the @samples of @segment, in order of time. They last until it returns. */
typedef void (*MxSegmentVisit)(const MxThread *thread, const MxSegment *segment,
			       const MxSample *samples, void *context, GError **failure);

/** Start with the first members. A visit may use another decoder. */
typedef struct {
	MxProfile *profile;
	const MxInterrupt *interrupt; /* or NULL */
	MxSegmentVisit visit;         /* or NULL */
	void *context;
	bool expects_more; /* the same samples will be scanned again */

	GArray *jobs; /* that are queued */
	size_t records;
	struct {
		const MxSchema *schema;
		MxReader *reader;
		GByteArray *buffer;
	} workers[MX_MAX_WORKERS];
} MxDecoder;

/*
 * These fail if a visit does, if they are interrupted, or if a file has changed since it was
 * opened. Damage is no failure: it is added to the experiment.
 */

/** Visits @segment of @thread after those that were added before, at the latest in the finish. */
bool mx_decoder_add(MxDecoder *decoder, const MxThread *thread, MxSegment *segment, GError **error);

bool mx_decoder_finish(MxDecoder *decoder, GError **error);

/** Also puts the damage that it has met into words. */
void mx_decoder_clear(MxDecoder *decoder);

/** Reads the segments of @streams (MxSampleStream), all of @loader, that have not been read. */
bool mx_decode_streams(MxLoader *loader, const GPtrArray *streams, const MxInterrupt *interrupt,
		       GError **error);

/** The switches (MxSwitch) of @thread, or NULL if it has none or they can no longer be read. */
const GArray *mx_decode_switches(const MxThread *thread);
