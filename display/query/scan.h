/* Walks over the samples that meet a list of conditions. It serves query.h. */
#pragma once

#include "display/query/analysis.h"

/** Is given the samples in batches. It ends the scan by setting *@failure. */
typedef void (*MxVisit)(const MxThread *thread, const MxSample *samples, size_t count,
			void *context, GError **failure);

typedef struct {
	MxAnalysis *analysis;
	GPtrArray *thread_tests; /* MxCondition */
	GPtrArray *sample_tests;
	int64_t first, last;
	MxReach reach; /* within those */
	/** If set, gains the weight of each event in the threads and the window that are scanned.
	 */
	int64_t *frame;
} MxScan;

/** Makes the zeroed @scan ready for @selection (MxCondition). Clear it even if this fails. */
bool mx_scan_prepare(MxScan *scan, MxAnalysis *analysis, const GPtrArray *selection,
		     GError **error);

bool mx_scan_run(const MxScan *scan, MxVisit visit, void *context, GError **error);

/** How many samples of @thread are not after @last. */
size_t mx_samples_count_until(const MxThread *thread, int64_t last);

/** Whether @sample meets all of @tests, which are a scan's. */
bool mx_scan_meets(const GPtrArray *tests, const MxThread *thread, const MxSample *sample,
		   GError **failure);

void mx_scan_clear(MxScan *scan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxScan, mx_scan_clear)
