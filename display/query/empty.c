#include "display/query/empty.h"

#include "common/base/error.h"
#include "common/base/units.h"
#include "display/query/scan.h"

static void stop_at_first(G_GNUC_UNUSED const MxThread *thread,
			  G_GNUC_UNUSED const MxSample *samples, size_t count,
			  G_GNUC_UNUSED void *context, GError **failure)
{
	if (count && !*failure)
		mx_fail(failure, MX_ERROR_INTERRUPTED, "there is a sample");
}

static bool selects_nothing(MxAnalysis *analysis)
{
	g_auto(MxScan) scan = { 0 };

	return mx_scan_prepare(&scan, analysis, analysis->selection, NULL) &&
	       mx_scan_run(&scan, stop_at_first, NULL, NULL);
}

void mx_warn_of_empty_selection(MxAnalysis *analysis)
{
	int64_t first = 0, duration = mx_profile_duration(analysis->profile);

	mx_analysis_clip(analysis, &first, &(int64_t){ INT64_MAX });
	if (analysis->is_selection_checked || !analysis->selection->len ||
	    (first <= duration && !analysis->was_scanned))
		return;
	analysis->is_selection_checked = true;
	if (first > duration)
		mx_analysis_warn(
			analysis,
			"the selected time starts at %.3f s, after the recording's end at %.3f s",
			mx_seconds(first), mx_seconds(duration));
	else if (analysis->profile->sample_count && selects_nothing(analysis))
		mx_analysis_warn(analysis, "the selection leaves no samples");
}
