/* Gives the page the table of a report. */
#include "display/query/sides.h"
#include "display/table/json.h"
#include "display/web/request.h"

bool mx_is_on_last_side(const MxAnalysis *analysis, const MxExperiment *experiment)
{
	return !mx_sides_are_groups(analysis) || experiment->group == mx_side_count(analysis);
}

static MxTable *run_on_last_side(MxCall *call, uint32_t limit, GError **error)
{
	MxAnalysis *analysis = call->analysis;
	g_autoptr(GPtrArray) own = mx_side_selection(analysis, mx_side_count(analysis) - 1);
	MxAnalysis before = *analysis;
	MxRenderer render = call->frontend->render;

	call->frontend->render = mx_render_json;
	analysis->selection = own;
	analysis->compare = MX_COMPARE_OFF;
	analysis->limit = limit;

	MxTable *table = call->command->report(call, error);

	call->frontend->render = render;
	analysis->selection = before.selection;
	analysis->compare = before.compare;
	analysis->limit = before.limit;
	return table;
}

json_t *mx_request_report(const MxRequest *request, const char *command, const char *argument,
			  uint32_t limit, GError **error)
{
	MxCall call = { mx_command_find(mx_commands, command, NULL), &request->web->shell->frontend,
			request->analysis, .arguments = { argument } };
	g_autoptr(MxTable) table = run_on_last_side(&call, limit, error);

	return table ? mx_json_of_table(table) : NULL;
}
