/* Adds up equal calls over a span, and writes the sums as samples. */
#pragma once

#include "collect/preload/buffer.h"
#include "collect/recorder/thread.h"
#include "common/format/traces.h"

/** What makes calls equal. */
typedef struct {
	MxLiveThread *thread;
	uint64_t stack;  /* its hash */
	uint64_t object; /* a lock or the hash of a file's name */
	uint32_t kind;   /* MxMessageKind */
	uint32_t size_class;
} MxTraceSiteKey;

typedef struct {
	int64_t time; /* of the first */
	uint64_t count, bytes, least, most;
	uint64_t duration, longest;
} MxSums;

typedef struct {
	MxTraceSiteKey key; /* holds a reference to the thread */
	uint32_t stack, label;
	bool is_left_out;
	bool is_listed;
	MxSums sums;

	/* Of the heap. A site stays while a leak or the peak may need it. */
	uint64_t live_count, live_bytes;
	uint64_t peak, bytes_at_peak; /* what it had at that peak, by number */
} MxTraceSite;

typedef struct {
	const int *events; /* the manifest's number of each MxTraceEvent */
	GHashTable *all;
	MxTraceSite **recent; /* by hash, in front of @all, where it can be fetched ahead */
	size_t recent_size;
	GPtrArray *listed; /* those that have changed in this span */
	uint64_t peak;     /* the number of the heap's latest */
} MxTraceSites;

/** @events must outlive it. */
void mx_trace_sites_init(MxTraceSites *sites, const int *events);
void mx_trace_sites_clear(MxTraceSites *sites);

/** The caller gives a site that @is_new its stack and label. */
MxTraceSite *mx_trace_sites_find(MxTraceSites *sites, const MxTraceSiteKey *key, bool *is_new);

/** Where the site of @key is likely to be. */
MxTraceSite **mx_trace_sites_hint(const MxTraceSites *sites, const MxTraceSiteKey *key);

/** Has the next flush look at @site. */
static inline void mx_trace_sites_list(MxTraceSites *sites, MxTraceSite *site)
{
	if (!site->is_listed)
		g_ptr_array_add(sites->listed, site);
	site->is_listed = true;
}

void mx_sums_add(MxSums *sums, int64_t time, uint64_t bytes, uint64_t duration);

/** Writes a sample of @site, unless @weight is 0. */
void mx_trace_sites_write(const MxTraceSites *sites, const MxTraceSite *site, MxTraceEvent event,
			  int64_t time, uint64_t weight);

/** Writes @sums of blocks of @site as leaks. */
void mx_trace_sites_write_leaks(const MxTraceSites *sites, const MxTraceSite *site,
				const MxSums *sums);

/** Ends the span. */
void mx_trace_sites_flush(MxTraceSites *sites);
