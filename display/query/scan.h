/*
 * The only reader of samples and switches. A scan decodes the chunks that its threads and times
 * touch, so it costs what it holds. What it finds damaged is added to the experiment's `damage`.
 */
#pragma once

#include "display/query/analysis.h"

/**
 * Is given the samples in batches, which last until it returns: thread by thread in the profile's
 * order, and each thread's in order of time. It ends the scan by setting *@failure.
 */
typedef void (*MxVisit)(const MxThread *thread, const MxSample *samples, size_t count,
			void *context, GError **failure);

typedef struct {
	MxAnalysis *analysis;
	GPtrArray *thread_tests; /* MxCondition */
	GPtrArray *sample_tests;
	int64_t first, last;
	MxReach reach; /* within those */
	/** If set, gains the weight of each event in the scanned threads and window. */
	int64_t *frame;
	bool expects_more; /* its samples will be scanned again, so they are worth caching */
} MxScan;

/** Makes @scan, which starts as zeros, ready for @selection (MxCondition). Clear it even if this
 * fails. */
bool mx_scan_prepare(MxScan *scan, MxAnalysis *analysis, const GPtrArray *selection,
		     GError **error);

bool mx_scan_run(const MxScan *scan, MxVisit visit, void *context, GError **error);

/** Whether @sample meets all of @tests, which are a scan's. */
bool mx_scan_meets(const GPtrArray *tests, const MxThread *thread, const MxSample *sample,
		   GError **failure);

void mx_scan_clear(MxScan *scan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MxScan, mx_scan_clear)

/** Visits the samples that meet the selection of @analysis, from @first to @last. */
bool mx_scan_selected(MxAnalysis *analysis, int64_t first, int64_t last, MxVisit visit,
		      void *context, GError **error);

/** Caches the selected threads and times in one go, if they fit. Many thin slices would cost more.
 */
bool mx_scan_ahead(MxAnalysis *analysis, GError **error);

/* The rest ignores the selection. */

/** Visits every sample of @experiment, or of all if that is NULL. This costs the whole. */
bool mx_scan_all(const MxAnalysis *analysis, const MxExperiment *experiment, MxVisit visit,
		 void *context, GError **error);

/** Visits the samples of @thread from @first to @last. */
bool mx_scan_thread(const MxAnalysis *analysis, const MxThread *thread, int64_t first, int64_t last,
		    MxVisit visit, void *context, GError **error);

/** Reads what no scan has read yet, so that totals, counts of samples and damage are final. */
bool mx_scan_rest(const MxAnalysis *analysis, GError **error);

/** About how many samples @thread has from @first to @last, by the index alone. */
size_t mx_scan_estimate(const MxThread *thread, int64_t first, int64_t last);

/** All switches (MxSwitch) of @thread, which belong to the profile; or NULL if it has none. */
const GArray *mx_scan_switches(const MxAnalysis *analysis, const MxThread *thread);

/** Whether any thread has switches. */
bool mx_scan_has_switches(const MxAnalysis *analysis);
