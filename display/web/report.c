#include "display/web/report.h"

#include <math.h>

#include "display/query/sides.h"
#include "display/table/json.h"

static json_t *describe_lines(char **lines)
{
	json_t *texts = json_array();

	for (; *lines; lines++)
		json_array_append_new(texts, mx_json_text(*lines));
	return texts;
}

static json_t *describe_cell(MxColumnType type, MxCell cell)
{
	switch (type) {
	case MX_COLUMN_TEXT:
		return cell.text ? mx_json_text(cell.text) : json_null();
	case MX_COLUMN_LINES:
		return describe_lines(cell.lines);
	case MX_COLUMN_FLAG:
		return json_boolean(cell.number);
	case MX_COLUMN_REAL:
		return isfinite(cell.real) ? json_real(cell.real) : json_null();
	default:
		return cell.number == MX_NO_NUMBER ? json_null() : json_integer(cell.number);
	}
}

static json_t *describe_rows(const MxTable *table)
{
	json_t *rows = json_array();

	for (size_t row = 0; row < table->rows->len; row++) {
		json_t *cells = json_object();

		for (size_t i = 0; i < table->columns->len; i++) {
			const MxColumn *column = mx_table_column(table, i);

			json_object_set_new(cells, column->key,
					    mx_table_is_blank(table, row, i)
						    ? json_null()
						    : describe_cell(column->type,
								    mx_table_cell(table, row, i)));
		}
		json_array_append_new(rows, cells);
	}
	return rows;
}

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
	MxCall call = { mx_command_find(mx_commands, command, NULL), &request->shell->frontend,
			request->analysis, .arguments = { argument } };
	g_autoptr(MxTable) table = run_on_last_side(&call, limit, error);
	json_t *answer = table ? json_object() : NULL;

	for (const MxTable *section = table; section; section = section->next)
		json_object_set_new(answer, section == table ? "rows" : section->report,
				    describe_rows(section));
	return answer;
}
