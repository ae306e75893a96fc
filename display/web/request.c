/* Answers a request under the selection that it states, by the commands that a user would type. */
#include <string.h>

#include "display/query/visibility.h"
#include "display/web/request.h"

const char *mx_request_text(const MxRequest *request, const char *name)
{
	return g_hash_table_lookup(request->parameters, name);
}

bool mx_request_number(const MxRequest *request, const char *name, int64_t most, int64_t *number,
		       GError **error)
{
	return (most >= 0 && g_ascii_string_to_signed(mx_request_text(request, name) ?: "", 10, 0,
						      most, number, NULL)) ||
	       mx_fail(error, MX_ERROR_USAGE, "'%s' must be a number from 0 to %" G_GINT64_FORMAT,
		       name, most);
}

void mx_web_range(const MxWeb *web, int64_t *from, int64_t *to)
{
	const MxAnalysis *analysis = mx_web_analysis(web);
	const MxCondition *window = mx_analysis_selected(analysis, "time_select");
	int64_t last = MIN(mx_profile_duration(analysis->profile), INT64_MAX - 1);

	/* A baseline may lie outside the selected time. */
	if (analysis->baseline->len)
		window = NULL;
	*from = window ? MIN(window->first, last) : 0;
	*to = (window ? MIN(window->last, last) : last) + 1;
}

bool mx_request_window(const MxRequest *request, int64_t *from, int64_t *to, GError **error)
{
	mx_web_range(request->web, from, to);
	return request->for_file || (mx_request_number(request, "to", INT64_MAX, to, error) &&
				     mx_request_number(request, "from", *to - 1, from, error));
}

void mx_web_set_view(MxWeb *web, MxViewMode mode, bool only_mine)
{
	MxAnalysis *analysis = mx_web_analysis(web);

	analysis->mode = mode;
	/* Setting it empties the views. */
	if (mx_visibility_is_only_mine(analysis) != only_mine)
		mx_visibility_set_only_mine(analysis, only_mine);
}

static bool has_sample_test(const GPtrArray *conditions)
{
	for (guint i = 0; i < conditions->len; i++) {
		const MxCondition *condition = conditions->pdata[i];

		if (condition->test && !condition->by_thread)
			return true;
	}
	return false;
}

bool mx_web_selection_varies(const MxWeb *web)
{
	return has_sample_test(mx_web_analysis(web)->selection) ||
	       has_sample_test(mx_web_analysis(web)->baseline);
}

static bool apply_settings(MxRequest *request, GError **error)
{
	MxWeb *web = request->web;
	const char *mode_name = mx_request_text(request, "mode");
	const char *mine = mx_request_text(request, "mine");
	const char *metric = mx_request_text(request, "metric");
	int mode =
		mode_name ? mx_choice_find(mx_view_mode_names, mode_name, error) : (int)web->mode;

	if (mode < 0)
		return false;
	request->event =
		metric ? mx_profile_find_event(request->analysis->profile, metric) : web->event;
	if (request->event == MX_MAX_EVENTS)
		return mx_fail(error, MX_ERROR_USAGE, "no metric is called '%.80s'", metric);
	request->analysis->sort =
		(MxMetric){ .kind = MX_METRIC_EVENT, .event = request->event, .value = true };
	/* A request that says nothing of it should not cost the next one its views. */
	mx_web_set_view(web, mode,
			mine ? g_str_equal(mine, "1")
			     : mx_visibility_is_only_mine(request->analysis));
	return true;
}

/* Each parameter that selects, and its command. */
static const char *const selectors[][2] = {
	{ "time", "time_select" },
	{ "threads", "thread_select" },
	{ "filter", "filters" },
};

static bool apply_selection(const MxRequest *request, long *fault, GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(selectors); i++) {
		const char *text = mx_request_text(request, selectors[i][0]);
		MxCall call = { .command = mx_command_find(mx_commands, selectors[i][1], NULL),
				.frontend = &request->web->shell->frontend,
				.analysis = request->analysis,
				.arguments = { text } };

		if (!text || !*text || call.command->run(&call, error))
			continue;
		if (call.command->completion == MX_COMPLETE_EXPRESSION && call.fault >= text &&
		    call.fault <= text + strlen(text))
			*fault = g_utf8_strlen(text, call.fault - text);
		return false;
	}
	return true;
}

typedef struct {
	const char *name;
	MxAnswerFunc *answer;
	bool numbers_stacks;
} RequestKind;

static const RequestKind kinds[] = {
	{ "about", mx_answer_about, false },
	{ "charts", mx_answer_charts, false },
	{ "listing", mx_answer_listing, true },
	{ "listing-store", mx_answer_listing_store, false },
	{ "listings", mx_answer_listings, false },
	{ "markers", mx_answer_markers, false },
	{ "names", mx_answer_names, false },
	{ "resources", mx_answer_resources, false },
	{ "significance", mx_answer_significance, false },
	{ "summary", mx_answer_summary, false },
	{ "sums", mx_answer_sums, false },
	{ "tracks", mx_answer_tracks, false },
	{ "tree", mx_answer_tree, true },
	{ "warmup", mx_answer_warmup, false },
	{ "weights", mx_answer_weights, true },
};

static bool wants_all_stacks(const MxRequest *request)
{
	bool selects = false;

	for (size_t i = 0; i < G_N_ELEMENTS(selectors); i++)
		selects |= *(mx_request_text(request, selectors[i][0]) ?: "");
	return !selects || !g_strcmp0(mx_request_text(request, "stacks"), "all");
}

static json_t *run_request(const RequestKind *kind, MxRequest *request, long *fault, GError **error)
{
	MxWeb *web = request->web;
	bool wants_all = request->for_file || (kind->numbers_stacks && wants_all_stacks(request));
	g_autoptr(MxStackList) selected = NULL;

	if (wants_all && !web->stacks && !(web->stacks = mx_stack_list_select(web, true, error)))
		return NULL;
	if (!apply_settings(request, error) || !apply_selection(request, fault, error))
		return NULL;
	if (kind->numbers_stacks && !wants_all &&
	    !(selected = mx_stack_list_select(web, false, error)))
		return NULL;
	request->stacks = selected ?: web->stacks;
	return kind->answer(request, error);
}

static void *share(const void *condition, G_GNUC_UNUSED void *context)
{
	return mx_condition_share((MxCondition *)condition);
}

json_t *mx_web_run(MxWeb *web, const char *name, GHashTable *parameters, bool for_file, long *fault,
		   GError **error)
{
	MxAnalysis *analysis = mx_web_analysis(web);
	MxRequest request = { web, analysis, parameters, .for_file = for_file };
	const RequestKind *kind = kinds;
	GPtrArray *selection = analysis->selection;
	MxMetric sort = analysis->sort;

	for (; !g_str_equal(kind->name, name); kind++)
		if (kind == kinds + G_N_ELEMENTS(kinds) - 1) {
			mx_fail(error, MX_ERROR_USAGE, "there is no request called '%.80s'", name);
			return NULL;
		}
	analysis->selection = g_ptr_array_copy(selection, share, NULL);

	json_t *answer = run_request(kind, &request, fault, error);

	g_ptr_array_unref(analysis->selection);
	analysis->selection = selection;
	analysis->sort = sort;
	return answer;
}
