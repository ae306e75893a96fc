#include "display/model/events.h"
#include "display/query/query.h"
#include "display/table/summary/sections.h"

static uint32_t no_path(G_GNUC_UNUSED const MxThread *thread, G_GNUC_UNUSED const MxSample *sample,
			G_GNUC_UNUSED MxTree *paths, G_GNUC_UNUSED void *context,
			G_GNUC_UNUSED GError **error)
{
	return 0;
}

bool mx_summary_add_waiting(MxTable *summary, MxAnalysis *analysis, GError **error)
{
	static const char *const headings[MX_WAIT_CAUSES] = {
		[MX_WAIT_LOCK] = "For locks and conditions",
		[MX_WAIT_IO] = "For I/O",
		[MX_WAIT_SLEEP] = "Asleep",
		[MX_WAIT_CPU] = "For a CPU",
		[MX_WAIT_OTHER] = "Other",
	};
	unsigned wait = mx_profile_wait_event(analysis->profile);

	if (wait == MX_MAX_EVENTS)
		return true;

	g_autoptr(MxTally) tally = mx_query_paths(analysis, no_path, NULL, error);

	if (!tally)
		return false;

	MxTable *table = mx_table_add_section(summary, "waiting", MX_LAYOUT_RECORDS);
	const int64_t *times = mx_tally_total(tally, 0);

	mx_table_set_title(table, "Waiting, summed over threads; 'waits' shows where");
	mx_table_add_columns(
		table, &(MxColumn){ "wait", "Wait time (sec.)", .type = MX_COLUMN_SECONDS }, 1);
	for (MxWaitCause cause = 0; cause < MX_WAIT_CAUSES; cause++)
		mx_table_add_columns(table,
				     &(MxColumn){ mx_wait_events[cause].name, headings[cause],
						  MX_COLUMN_SECONDS, true, .total = times[wait] },
				     1);
	mx_table_add_row(table, NULL);
	mx_table_add_number(table, times[wait]);
	for (MxWaitCause cause = 0; cause < MX_WAIT_CAUSES; cause++) {
		unsigned event = mx_profile_cause_event(analysis->profile, cause);

		mx_table_add_number(table, event < MX_MAX_EVENTS ? times[event] : 0);
	}
	return true;
}
